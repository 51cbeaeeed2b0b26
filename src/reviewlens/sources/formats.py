"""Files, folders, archives and Python objects to tables."""

import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path, PurePath
from typing import IO, Any

from reviewlens.errors import SourceError
from reviewlens.sources.grid import delimited_rows, names_review_text, separator_of, table_of_rows
from reviewlens.sources.json_records import json_records
from reviewlens.sources.table import Table, cell_of, table_of_records

Source = str | os.PathLike[str] | Iterable[str] | Iterable[Mapping[str, Any]] | Any
"""A path, "-", a record, a list of texts or records, or a pandas or Polars frame."""

MAX_BYTES = 2**31
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
_UNNAMED = "reviews"


def tables_of(source: Source, encoding: str | None) -> Iterator[Table]:
    if isinstance(source, str | os.PathLike):
        yield from _tables_at(Path(source), encoding)
    else:
        yield table_of_records("the reviews given", _UNNAMED, enumerate(_records_of(source), 1))


def _records_of(source: Any) -> Iterable[object]:
    if hasattr(source, "iter_rows"):
        return source.iter_rows(named=True)  # type: ignore[no-any-return]
    if hasattr(source, "itertuples"):
        return source.to_dict("records")  # type: ignore[no-any-return]
    if isinstance(source, Mapping):
        return [source]
    if isinstance(source, Iterable) and not isinstance(source, bytes):
        return source
    raise SourceError(
        f"Cannot read reviews from {type(source).__name__}. "
        "Give a path, a list of texts or dicts, or a data frame."
    )


def _tables_at(path: Path, encoding: str | None) -> Iterator[Table]:
    if str(path) == "-":
        yield from _tables_in("standard input", PurePath(_UNNAMED), sys.stdin.buffer, encoding)
        return
    try:
        for file in (
            _readable(str(path), filter(Path.is_file, path.rglob("*")), path)
            if path.is_dir()
            else [path]
        ):
            with file.open("rb") as stream:
                _check_size(str(file), os.fstat(stream.fileno()).st_size)
                yield from _tables_in(str(file), file, stream, encoding)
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
        raise SourceError(f"{label} holds no review files. Supported: {', '.join(_READERS)}.")
    return found


def _check_size(label: str, size: int) -> None:
    if size > MAX_BYTES:
        raise SourceError(f"{label} is larger than 2 GB. Split it into smaller files.")


def _tables_in(
    label: str, path: PurePath, stream: IO[bytes], encoding: str | None, packed: bool = False
) -> Iterator[Table]:
    suffix = path.suffix.lower()
    if suffix in (".gz", ".zip"):
        if packed:
            raise SourceError(f"{label} is an archive inside an archive. Unpack it first.")
        yield from _unpacked(label, path, stream, encoding)
        return
    content = stream.read(MAX_BYTES + 1)
    _check_size(label, len(content))
    if not content:
        raise SourceError(f"{label} is empty. Export the reviews again.")
    yield from _READERS.get(suffix, _text_tables)(label, path, content, encoding)


def _unpacked(
    label: str, path: PurePath, stream: IO[bytes], encoding: str | None
) -> Iterator[Table]:
    try:
        if path.suffix.lower() == ".gz":
            inner: Any = gzip.GzipFile(fileobj=stream)
            yield from _tables_in(label, path.with_suffix(""), inner, encoding, packed=True)
            return
        archive = zipfile.ZipFile(stream)
        _check_size(label, sum(member.file_size for member in archive.infolist()))
        members = {Path(name.lstrip("/")): name for name in archive.namelist()}
        for member in _readable(label, members, Path()):
            inner = archive.open(members[member])
            yield from _tables_in(f"{label}/{member}", member, inner, encoding, packed=True)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise SourceError(f"Cannot unpack {label}: {error}. Unpack it yourself first.") from error


def decoded(label: str, content: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    try:
        guess = (
            None if encoding else from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
        )
        return content.decode(encoding or (guess.encoding if guess else "utf-8")).lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise SourceError(
            f"Cannot read {label} as text: {error}. Save it as UTF-8, or give --encoding."
        ) from error


def text_lines(path: Path) -> list[str]:
    """The lines of a small file that the user wrote, such as a list of features."""
    try:
        _check_size(str(path), path.stat().st_size)
        return re.split(r"\r\n?|\n", decoded(str(path), path.read_bytes(), None))
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _text_tables(
    label: str, path: PurePath, content: bytes, encoding: str | None
) -> Iterator[Table]:
    text, suffix = decoded(label, content, encoding), path.suffix.lower()
    if "\0" in text[:1000]:
        raise SourceError(
            f"{label} is not text. Give a review export ({', '.join(_READERS)}), or --encoding."
        )
    declared = suffix in (".csv", ".tsv")
    opening = "".join(text[:1000].split())[:2]
    if suffix in (".json", ".jsonl", ".ndjson") or (not declared and opening in ('{"', "[{", '["')):
        yield table_of_records(label, path.stem, json_records(label, text))
        return
    if not declared and opening[:1] == "<":
        raise SourceError(f"{label} is a web page or XML. Export the reviews as CSV or JSON.")
    separator, roles_named = separator_of(text)
    if declared or roles_named > 1 or _is_header(text.lstrip().partition("\n")[0], separator):
        yield table_of_rows(label, path.stem, delimited_rows(label, text, separator))
    else:
        lines = enumerate(io.StringIO(text, newline=None), 1)
        yield table_of_records(
            label, path.stem, ((n, t.rstrip("\n")) for n, t in lines if t.strip())
        )


def _is_header(line: str, separator: str) -> bool:
    return separator_of(line)[1] > 0 and all(
        len(cell.split()) < 3 for cell in line.split(separator)
    )


def _sheet_tables(label: str, path: PurePath, content: bytes, _: str | None) -> Iterator[Table]:
    """Every sheet that has a header. With several, each sheet's name is its product's."""
    import fastexcel

    try:
        book = fastexcel.read_excel(content)
        sheets = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except fastexcel.FastExcelError as error:
        raise SourceError(f"{label} is not a readable workbook. Save it again as .xlsx.") from error
    grids = {name: [list(map(cell_of, row)) for row in s.iter_rows()] for name, s in sheets.items()}
    kept = [name for name, grid in grids.items() if names_review_text(grid)] or list(grids)[:1]
    for name in kept:
        where = (f"{label}, sheet {name}", name) if len(kept) > 1 else (label, path.stem)
        yield table_of_rows(*where, enumerate(grids[name], 1))


def _parquet_tables(label: str, path: PurePath, content: bytes, _: str | None) -> Iterator[Table]:
    import polars as pl

    try:
        frame = pl.read_parquet(content)
    except pl.exceptions.PolarsError as error:
        raise SourceError(f"{label} is not readable Parquet ({error}). Export it again.") from error
    yield table_of_records(label, path.stem, enumerate(frame.iter_rows(named=True), 1))


_READERS: dict[str, Callable[[str, PurePath, bytes, str | None], Iterator[Table]]] = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"), _text_tables),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), _sheet_tables),
    ".parquet": _parquet_tables,
}
SUFFIXES = (*_READERS, ".gz", ".zip")
