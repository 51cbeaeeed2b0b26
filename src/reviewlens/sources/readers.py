"""One file's bytes to tables, by its format."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

from reviewlens.errors import SourceError
from reviewlens.sources.decoding import decoded, lines_of
from reviewlens.sources.grid import delimited_rows, names_review_text, separator_of, table_of_rows
from reviewlens.sources.json_records import json_records
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.table import Table, cell_of, table_of_records


class NoReviewsError(SourceError):
    """A web page that holds no reviews."""


def _text_tables(label: str, path: PurePath, content: bytes, options: SourceOptions) -> list[Table]:
    text, suffix = decoded(label, content, options.encoding), path.suffix.lower()
    if text.count("\0", 0, 1000) > 2 or text.startswith("%PDF"):
        raise SourceError(
            f"{label} is not text. Give a review export ({', '.join(READERS)}), or --encoding."
        )
    declared = suffix in (".csv", ".tsv")
    opening = "".join(text[:1000].split())[:2]
    if suffix in (".json", ".jsonl", ".ndjson") or (not declared and opening in ('{"', "[{", '["')):
        return [table_of_records(label, path.stem, json_records(label, text))]
    if suffix in (".html", ".htm") or text[:1000].lstrip().lower().startswith(
        ("<!doctype", "<html", "<?xml")
    ):
        return [_page_table(label, path, text, options)]
    separator, roles_named = separator_of(text)
    filled = ((n, line.rstrip("\r\n")) for n, line in enumerate(lines_of(text), 1) if line.strip())
    if declared or roles_named > 1 or _is_header(text.lstrip().partition("\n")[0], separator):
        return [table_of_rows(label, path.stem, delimited_rows(label, text, separator))]
    return [table_of_records(label, path.stem, filled)]


def _page_table(label: str, path: PurePath, text: str, options: SourceOptions) -> Table:
    from reviewlens.sources.pages import Page

    if records := Page(text, options.site).reviews():
        return table_of_records(label, path.stem, enumerate(records, 1))
    raise NoReviewsError(
        f"{label} is a page with no schema.org reviews. Select them with --site FILE."
    )


def _is_header(line: str, separator: str) -> bool:
    return separator_of(line)[1] > 0 and all(
        len(cell.split()) < 3 for cell in line.split(separator)
    )


def _sheet_tables(label: str, path: PurePath, content: bytes, _: SourceOptions) -> Iterator[Table]:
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


def _parquet_tables(
    label: str, path: PurePath, content: bytes, _: SourceOptions
) -> Iterator[Table]:
    import polars as pl

    try:
        frame = pl.read_parquet(content)
    except pl.exceptions.PolarsError as error:
        raise SourceError(f"{label} is not readable Parquet ({error}). Export it again.") from error
    yield table_of_records(label, path.stem, enumerate(frame.iter_rows(named=True), 1))


READERS: dict[str, Callable[[str, PurePath, bytes, SourceOptions], Iterable[Table]]] = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"), _text_tables),
    **dict.fromkeys((".html", ".htm"), _text_tables),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), _sheet_tables),
    ".parquet": _parquet_tables,
}
