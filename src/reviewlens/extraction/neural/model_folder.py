"""A model folder: a subfolder per language, each with a manifest that vouches for its files."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from reviewlens.errors import ModelError

SHIPPED = Path(__file__).parent / "models"
FORMAT = 1
MANIFEST, ENCODER, JUDGE, TOKENIZER = "model.json", "encoder.onnx", "judge.onnx", "tokenizer.json"
_FILES = (ENCODER, JUDGE, TOKENIZER)
_REMEDY = "Give a folder written by `reviewlens train`, or leave out --model."


@dataclass(frozen=True, slots=True)
class Manifest:
    language: str
    window: int
    """The most tokens that are read at once."""
    calibration: list[float]
    """Weights that turn a choice's evidence into the chance that it is right."""
    cut_off: float
    """Opinions of lower confidence are dropped."""
    checksums: dict[str, str]
    format: int = FORMAT

    @property
    def name(self) -> str:
        """Changes whenever the model would read differently."""
        contents = json.dumps(asdict(self), sort_keys=True).encode()
        return f"neural-{self.language}-{hashlib.sha256(contents).hexdigest()[:8]}"

    def save(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")


def checksums_in(folder: Path) -> dict[str, str]:
    return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in _FILES}


def language_folders(model: Path | None) -> dict[str, Path]:
    """Where each language's model is. A user's folder need not cover every language."""
    folders = {path.parent.name: path.parent for path in SHIPPED.glob(f"*/{MANIFEST}")}
    if model is None:
        return folders
    own = {language: model / language for language in folders if (model / language).is_dir()}
    if not own:
        needed = " or ".join(f"{language}/{MANIFEST}" for language in sorted(folders))
        raise ModelError(f"{model} is not a model folder: it has no {needed}. {_REMEDY}")
    for folder in own.values():
        verified_manifest(folder)
    return folders | own


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if fields["format"] != FORMAT:
            raise ModelError(
                f"{folder} is in model format {fields['format']}; this version reads {FORMAT}. "
                "Train it again with this version."
            )
        manifest = Manifest(**fields)
        sound = len([float(weight) for weight in manifest.calibration]) == 4
        sound &= 0 <= manifest.cut_off <= 1 and manifest.window in range(16, 511)
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise ModelError(f"{folder / MANIFEST} cannot be read ({error}). {_REMEDY}") from error
    if not sound or manifest.language != folder.name:
        raise ModelError(f"{folder / MANIFEST} is not that of a {folder.name} model. {_REMEDY}")
    return manifest


def verified_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    try:
        found = checksums_in(folder)
    except OSError as error:
        raise ModelError(f"{error.filename} cannot be read. {_REMEDY}") from error
    if found != manifest.checksums:
        wrong = [name for name in found if found[name] not in str(manifest.checksums)]
        raise ModelError(
            f"{folder}: {' and '.join(wrong)} is damaged, or belongs to another model. {_REMEDY}"
        )
    return manifest
