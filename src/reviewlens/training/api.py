"""`reviewlens train`. Importing this needs no PyTorch, so that its absence can be explained."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from reviewlens.engines import choice_of
from reviewlens.errors import ModelError, OutputError, SourceError, require_extra
from reviewlens.evaluation.labelled import Labelled, by_language, read_labels
from reviewlens.files import PathLike
from reviewlens.text.languages import LANGUAGES

_NEEDED = ("torch", "transformers", "onnx", "onnxscript", "safetensors", "sklearn", "textblob")


def train(
    output: PathLike,
    *,
    labels: PathLike | None = None,
    data: PathLike | None = None,
    engine: str | None = None,
    languages: Sequence[str] | None = None,
    seed: int = 0,
) -> Path:
    """Write models to `output`, for `model=`.

    With `labels` alone, the shipped models are tuned on them. With `data`, the folder of the public
    data, they are rebuilt from the start, on `labels` too. A stopped run goes on where it was.
    """
    if not labels and not data:
        raise SourceError("Nothing to train on. Give --labels FILE, --data DIR, or both.")
    if unknown := set(languages or ()) - LANGUAGES.keys():
        raise ModelError(f"There is no model for {unknown.pop()!r}. Use {' or '.join(LANGUAGES)}.")
    own = by_language(read_labels(Path(labels))) if labels else {}
    codes = [code for code in languages or LANGUAGES if data or code in own]
    if not codes:
        raise SourceError(f"{labels} has no review in {' or '.join(languages or LANGUAGES)}.")
    if data and not Path(data, "en", "dmaste").is_dir():
        raise SourceError(f"{data} is not the folder of the public data: it has no en/dmaste.")
    is_rules = choice_of({"engine": engine})["engine"] == "rules"
    if data or not is_rules:
        require_extra("train", *_NEEDED)
    _claim(Path(output), [is_rules, bool(data), seed, own])
    for code in codes:
        if is_rules:
            _train_rules(own.get(code, []), data, Path(output), code)
        else:
            _train_neural(own.get(code, []), data, Path(output), code, seed)
    return Path(output)


def _train_rules(own: list[Labelled], data: PathLike | None, output: Path, code: str) -> None:
    from reviewlens.training.rules import rebuild_rules, tune_rules

    if data:
        rebuild_rules(Path(data), output, code, own)
    else:
        tune_rules(own, code, output)


def _train_neural(
    own: list[Labelled], data: PathLike | None, output: Path, code: str, seed: int
) -> None:
    from reviewlens.training.rebuild import rebuild_reader, rebuild_tables
    from reviewlens.training.tune import tune

    if data:
        rebuild_tables(Path(data), output, seed)
        rebuild_reader(Path(data), output, code, own, seed)
    else:
        tune(own, code, output, seed)


def _claim(output: Path, arguments: object) -> None:
    """Checkpoints may only be taken up by the run that they belong to."""
    run = hashlib.sha256(repr(arguments).encode()).hexdigest()
    mark = output / "checkpoints" / "run.txt"
    try:
        if mark.read_text() != run if mark.exists() else output.exists() and any(output.iterdir()):
            raise OutputError(f"{output} holds other files, or another run. Give a new folder.")
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.write_text(run)
    except OSError as error:
        raise OutputError(
            f"Cannot write to {output}: {error.strerror}. Give another folder."
        ) from error
