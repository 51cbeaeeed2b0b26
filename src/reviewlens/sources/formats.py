"""Files, folders, archives, addresses and Python objects to tables."""

import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from reviewlens.errors import SourceError, require_extra
from reviewlens.sources.decoding import MAX_BYTES, check_size
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.readers import READERS, NoReviewsError
from reviewlens.sources.table import Table, table_of_records

Source = str | os.PathLike[str] | Iterable[str] | Iterable[Mapping[str, Any]] | Any
"""A path, "-", a URL, an `Upload`, a record, a list of texts or records, or a data frame."""

SUFFIXES = (*READERS, ".gz", ".zip")
_UNNAMED = "reviews"


@dataclass(frozen=True, slots=True)
class Upload:
    """A file that exists only in memory. Its name is never opened."""

    name: str
    content: bytes


def is_url(source: Source) -> bool:
    return (
        isinstance(source, str) and re.fullmatch(r"https?://\S+", source, re.IGNORECASE) is not None
    )


def tables_of(source: Source, options: SourceOptions) -> Iterator[Table]:
    if is_url(source):
        require_extra("web", "httpx", "protego")
        from reviewlens.sources.web import crawl

        yield crawl(str(source), options)
    elif isinstance(source, Upload):
        yield from _tables_in(
            source.name, PurePath(source.name), io.BytesIO(source.content), options
        )
    elif isinstance(source, str | os.PathLike):
        yield from _tables_at(Path(source), options)
    else:
        yield table_of_records("the reviews given", _UNNAMED, enumerate(_records_of(source), 1))


def _records_of(source: Any) -> Iterable[object]:
    if hasattr(source, "iter_rows"):
        return source.iter_rows(named=True)
    if hasattr(source, "itertuples"):
        return source.to_dict("records")
    if isinstance(source, Mapping):
        return [source]
    if isinstance(source, Iterable) and not isinstance(source, bytes):
        return source
    raise SourceError(
        f"Cannot read reviews from {type(source).__name__}. "
        "Give a path, a list of texts or dicts, or a data frame."
    )


def files_at(path: Path) -> list[Path]:
    if not os.path.isdir(path):
        return [path]
    return _readable(str(path), filter(Path.is_file, path.rglob("*")), path)


def _tables_at(path: Path, options: SourceOptions) -> Iterator[Table]:
    if str(path) == "-":
        yield from _tables_in("standard input", PurePath(_UNNAMED), sys.stdin.buffer, options)
        return
    try:
        is_folder = path.is_dir()
        for file in files_at(path):
            # A saved page comes with a folder of other pages, and a report may lie among them.
            with file.open("rb") as stream, suppress(*[NoReviewsError] * is_folder):
                check_size(str(file), os.fstat(stream.fileno()).st_size)
                yield from _tables_in(str(file), file, stream, options)
    except OSError as error:
        raise SourceError(
            f"Cannot read {error.filename or path}: {error.strerror}. "
            "Give the path of a review export, or of a folder of them."
        ) from error


def _readable(label: str, paths: Iterable[Path], root: Path) -> list[Path]:
    """The files of a folder or archive that may hold reviews, less what systems leave there."""
    found = sorted(
        path
        for path in paths
        if path.suffix.lower() in SUFFIXES
        and not path.name.lower().startswith(("readme", "license", "licence"))
        and not any(
            part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(root).parts
        )
    )
    if not found:
        raise SourceError(f"{label} holds no review files. Supported: {', '.join(READERS)}.")
    return found


def _tables_in(
    label: str, path: PurePath, stream: IO[bytes], options: SourceOptions, packed: bool = False
) -> Iterator[Table]:
    suffix = path.suffix.lower()
    if suffix in (".gz", ".zip"):
        if packed:
            raise SourceError(f"{label} is an archive inside an archive. Unpack it first.")
        yield from _unpacked(label, path, stream, options)
        return
    content = stream.read(MAX_BYTES + 1)
    check_size(label, len(content))
    if not content:
        raise SourceError(f"{label} is empty. Export the reviews again.")
    yield from READERS.get(suffix, READERS[".txt"])(label, path, content, options)


def _unpacked(
    label: str, path: PurePath, stream: IO[bytes], options: SourceOptions
) -> Iterator[Table]:
    try:
        if path.suffix.lower() == ".gz":
            inner: Any = gzip.GzipFile(fileobj=stream)
            yield from _tables_in(label, path.with_suffix(""), inner, options, packed=True)
            return
        archive = zipfile.ZipFile(stream)
        check_size(label, sum(member.file_size for member in archive.infolist()))
        members = {Path(name.lstrip("/")): name for name in archive.namelist()}
        for member in _readable(label, members, Path()):
            inner = archive.open(members[member])
            yield from _tables_in(f"{label}/{member}", member, inner, options, packed=True)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise SourceError(f"Cannot unpack {label}: {error}. Unpack it yourself first.") from error
