"""`reviewlens train`. Importing this needs no PyTorch, so that its absence can be explained."""

import hashlib
import json
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from reviewlens.errors import ModelError, OutputError, SourceError
from reviewlens.evaluation.labelled import Labelled, by_language, read_labels
from reviewlens.inputs import PathLike
from reviewlens.text.languages import LANGUAGES

_NEEDED = ("torch", "transformers", "onnx", "onnxscript", "safetensors", "sklearn", "textblob")


def train(
    output: PathLike,
    *,
    labels: PathLike | None = None,
    data: PathLike | None = None,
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
    if not all(map(find_spec, _NEEDED)):
        raise ModelError('Training needs PyTorch. In the project\'s folder: pip install ".[train]"')
    _claim(Path(output), own, bool(data), seed)

    from reviewlens.training.rebuild import rebuild_reader, rebuild_tables
    from reviewlens.training.tune import tune

    if data:
        rebuild_tables(Path(data), Path(output), seed)
    for code in codes:
        if data:
            rebuild_reader(Path(data), Path(output), code, own.get(code, []), seed)
        else:
            tune(own[code], code, Path(output), seed)
    return Path(output)


def _claim(output: Path, own: dict[str, list[Labelled]], is_rebuild: bool, seed: int) -> None:
    """Checkpoints may only be taken up by the run that they belong to."""
    run = json.dumps(
        {
            "labels": hashlib.sha256(repr(own).encode()).hexdigest(),
            "rebuild": is_rebuild,
            "seed": seed,
        }
    )
    mark = output / "checkpoints" / "run.json"
    try:
        if mark.read_text() != run if mark.exists() else output.exists() and any(output.iterdir()):
            raise OutputError(f"{output} holds other files, or another run. Give a new folder.")
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.write_text(run)
    except OSError as error:
        raise OutputError(
            f"Cannot write to {output}: {error.strerror}. Give another folder."
        ) from error
