"""Turns the arguments that `analyze` and `extract` share into exports of reviews."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict, get_args

from reviewlens.engines import EngineOptions
from reviewlens.errors import SourceError
from reviewlens.files import PathLike
from reviewlens.progress import Progress, counted
from reviewlens.sources.dates import DateOrder
from reviewlens.sources.decoding import text_lines
from reviewlens.sources.formats import SUFFIXES, Source, files_at, is_url
from reviewlens.sources.names import ROLES
from reviewlens.sources.options import SourceOptions, parse_site
from reviewlens.sources.reviews import Export, read_exports

_PROSE = re.compile(r"[\s!,，。！]")


class ReadOptions(TypedDict, total=False):
    id_column: str | None
    product_column: str | None
    date_column: str | None
    rating_column: str | None
    title_column: str | None
    text_column: str | None
    pros_column: str | None
    cons_column: str | None
    product_name: str | None
    encoding: str | None
    date_order: DateOrder | None
    site: PathLike | None


class Options(ReadOptions, EngineOptions, total=False):
    """The keywords of `analyze` and `extract`."""


def source_options(options: Options) -> SourceOptions:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {unknown.pop()!r}")
    order = options.get("date_order")
    if order not in (None, *get_args(DateOrder)):
        raise SourceError(f"--date-order {order!r} is not known. Use day-first or month-first.")
    names = {role: options.get(f"{role}_column") for role in ROLES}
    columns = {role: str(name) for role, name in names.items() if name is not None}
    file = options.get("site")
    site = parse_site("\n".join(text_lines(Path(file))), str(file)) if file else {}
    return SourceOptions(columns, options.get("product_name"), options.get("encoding"), order, site)


def each_source(sources: Sequence[Source]) -> Iterator[Source]:
    """Paths come out as `Path`. A string is a review if it reads as one and names no file."""
    for source in sources:
        if is_url(source):
            yield source
        elif isinstance(source, list | tuple) and source and all(map(_is_file_name, source)):
            yield from map(Path, source)
        elif isinstance(source, str) and _PROSE.search(source) and not _is_path(source):
            yield [source]
        else:
            yield Path(source) if isinstance(source, str | os.PathLike) else source


def _is_file_name(item: object) -> bool:
    if isinstance(item, str):
        return item.lower().endswith(SUFFIXES) and (os.path.exists(item) or not _PROSE.search(item))
    return isinstance(item, os.PathLike)


def _is_path(text: str) -> bool:
    return os.path.exists(text) or text.lower().endswith(SUFFIXES) or text.startswith(("/", "./"))


def read_sources(
    sources: Sequence[Source], options: SourceOptions, progress: Progress
) -> list[tuple[Source, Export]]:
    """All of them, before anything is done with any: bad input then leaves nothing half done."""
    if not sources:
        raise SourceError("No source was given. Give a file or a folder of reviews.")
    exports = [
        (source, export)
        for source in each_source(sources)
        for export in _exports_of(source, options)
    ]
    if not exports:
        raise SourceError(
            f"{sources[0]} holds no reviews. Give a review export, or a folder of them."
        )
    for _, export in exports:
        for note in notes_on(export):
            progress.note(note)
    return exports


def _exports_of(source: Source, options: SourceOptions) -> Iterator[Export]:
    if not (parts := extracted_parts(source)):
        return read_exports(source, options)
    if options.columns or options.product_name:
        raise SourceError(
            f"{source} was written by `extract`, so its columns and products are chosen already. "
            "Give those options to `extract` instead."
        )
    from reviewlens.extraction.parquet import exports_in

    return exports_in(parts)


def extracted_parts(source: Source) -> list[Path]:
    """Its files, if `extract --output` wrote it."""
    if not isinstance(source, Path) or not (os.path.isdir(source) or source.suffix == ".parquet"):
        return []
    from reviewlens.extraction.parquet import is_part  # Polars is slow to import

    files = files_at(source)
    return files if all(map(is_part, files)) else []


def notes_on(export: Export) -> list[str]:
    problems = [f"Not all was read. {export.problem}"] if export.problem else []
    unreadable = (
        f"{export.label}: {counted(count, role)} in {export.columns[role]!r} "
        "could not be read, and will be left empty."
        for role, count in export.unreadable.items()
    )
    return [_described(export), *problems, *unreadable]


def note_left_out(skipped: int, unread: int, progress: Progress) -> None:
    if skipped:
        progress.note(f"Skipped {counted(skipped, 'row')} with no text.")
    if unread:
        progress.note(f"Did not analyse {counted(unread, 'review')} in other languages.")


def _described(export: Export) -> str:
    uses = [f"{role}: {column}" for role, column in export.columns.items()]
    if export.product_from_name:
        uses.append(f"product: {export.product_from_name!r} (no column names one)")
    rows = len(export.rows) + len(export.skipped)
    return f"{export.label}: {counted(rows, 'row')}. Columns used: {'; '.join(uses)}."
