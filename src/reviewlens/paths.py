"""Where a study and its outputs go, and what they must never be written over."""

import re
from collections.abc import Iterable
from pathlib import Path

from reviewlens.errors import OutputError
from reviewlens.sources.formats import SUFFIXES
from reviewlens.sources.identity import product_in_name
from reviewlens.store import sources as stored
from reviewlens.store.database import is_study, reading


def default_path(source: Path | str, suffix: str) -> Path:
    """In the current folder, named after the source: a path, or a URL's host."""
    if isinstance(source, str):
        return Path(re.sub(r"[^\w.-]", "_", source.split("/")[2].rpartition("@")[2][:80]) + suffix)
    name = "reviews" if str(source) == "-" else source.resolve().name or "reviews"
    if not source.is_dir():
        name = product_in_name(Path(name.removesuffix(".gz")).stem)
    return Path(name + suffix)


def default_report(source: Path | str) -> Path:
    """It may replace an earlier report, but not some other page that happens to have its name."""
    path = default_path(source, ".html")
    if path.is_file() and not _is_report(path):
        raise OutputError(f"{path} exists and is not a report. Name another file for it.")
    return path


def _is_report(path: Path) -> bool:
    with path.open("rb") as page:
        return b'<meta name="generator" content="reviewlens">' in page.read(500)


def check_output(path: Path, study: Path | None, sources: Iterable[Path] = ()) -> None:
    inputs = [*sources, *filter(None, [study]), *_sources_of(study)]
    if path.is_dir() or not path.resolve().parent.is_dir():
        raise OutputError(f"Cannot write {path}. Name a file, in a folder that exists.")
    if is_study(path) or any(_is_within(path, source) for source in inputs):
        raise OutputError(f"{path} is a study or one of its sources. Choose another name.")


def _is_within(path: Path, source: Path) -> bool:
    if path.exists() and source.exists():
        is_member = (
            path.resolve().is_relative_to(source.resolve())
            and path.suffix.lower() in SUFFIXES
            and not _is_report(path)
        )
        return is_member or path.samefile(source)
    return path.resolve() == source.resolve()


def _sources_of(study: Path | None) -> list[Path]:
    if study is None or not study.exists():
        return []
    with reading(study) as database:
        return [Path(location) for location in stored.locations(database)]
