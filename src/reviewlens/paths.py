"""Where a study and its outputs go, and what they must never be written over."""

from collections.abc import Iterable
from pathlib import Path

from reviewlens.errors import OutputError
from reviewlens.sources.formats import SUFFIXES
from reviewlens.sources.identity import product_in_name
from reviewlens.store import intake
from reviewlens.store.database import is_study, reading


def default_path(source: Path, suffix: str) -> Path:
    """In the current folder, named after the source."""
    name = "reviews" if str(source) == "-" else source.resolve().name or "reviews"
    if not source.is_dir():
        name = product_in_name(Path(name.removesuffix(".gz")).stem)
    return Path(name + suffix)


def default_report(source: Path) -> Path:
    """It may replace an earlier report, but not some other page that happens to have its name."""
    path = default_path(source, ".html")
    if path.is_file():
        with path.open("rb") as page:
            if b'<meta name="generator" content="reviewlens">' not in page.read(500):
                raise OutputError(f"{path} exists and is not a report. Name another file for it.")
    return path


def check_output(path: Path, study: Path | None, sources: Iterable[Path] = ()) -> None:
    inputs = [*sources, *filter(None, [study]), *_sources_of(study)]
    if path.is_dir() or not path.resolve().parent.is_dir():
        raise OutputError(f"Cannot write {path}. Name a file, in a folder that exists.")
    if is_study(path) or any(_is_within(path, source) for source in inputs):
        raise OutputError(f"{path} is a study or one of its sources. Choose another name.")


def _is_within(path: Path, source: Path) -> bool:
    if path.exists() and source.exists():
        is_member = (
            path.resolve().is_relative_to(source.resolve()) and path.suffix.lower() in SUFFIXES
        )
        return is_member or path.samefile(source)
    return path.resolve() == source.resolve()


def _sources_of(study: Path | None) -> list[Path]:
    if study is None or not study.exists():
        return []
    with reading(study) as database:
        return intake.source_paths(database)
