"""Rows of cells, from delimited text or a spreadsheet, to a table with a header."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from reviewlens.errors import SourceError
from reviewlens.records import FIELDS
from reviewlens.sources.decoding import lines_of
from reviewlens.sources.names import fit_of, header_likeness
from reviewlens.sources.table import Table

Row = tuple[int, list[str]]

_SEPARATORS = ",\t;|"
_HEADER_WITHIN = 20

csv.field_size_limit(2**31 - 1)


def separator_of(text: str) -> tuple[str, int]:
    """The separator that gives the most telling header, and how many roles that header names."""

    def merit(separator: str) -> tuple[int, int]:
        lines = lines_of(text[:100_000])
        rows = list(islice(filter(any, csv.reader(lines, delimiter=separator)), _HEADER_WITHIN))
        header = max(rows, key=header_likeness, default=[])
        return header_likeness(header), len(header)

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best, merits[best][0]


def delimited_rows(label: str, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(
        lines_of(text),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if separator == "\t" and _is_bare_tsv(text) else csv.QUOTE_MINIMAL,
        skipinitialspace=f'{separator} "' in next(lines_of(text), ""),
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SourceError(
            f"{label}, line {line}: a quoted cell is not closed properly ({error}). "
            'Inside a quoted cell, write each " as "".'
        ) from error


def _is_bare_tsv(text: str) -> bool:
    """Spreadsheets quote their cells; in TSV from a script, a quote is just a character."""
    lines = [line for line in text.split("\n") if line.strip()]
    if len({line.count("\t") for line in lines}) > 1:
        return False
    cells = (cell for line in lines if '"' in line for cell in line.rstrip("\r").split("\t"))
    return any(
        cell[0] == '"' and (cell[1:][-1:] != '"' or '"' in cell[1:-1].replace('""', ""))
        for cell in cells
        if cell
    )


def names_review_text(rows: list[list[str]]) -> bool:
    """Whether a sheet has a header with a column of reviews, unlike a cover or a sheet of
    totals."""
    return len(rows) > 1 and any(
        fit_of(cell, field) > 2 and (header_likeness(cells) > 1 or (len(cells) == 1 and place == 0))
        for place, cells in enumerate(rows[:_HEADER_WITHIN])
        for cell in cells
        for field in FIELDS
    )


def table_of_rows(label: str, name: str, rows: Iterable[Row]) -> Table:
    """Titles above the header, empty rows and repeats of the header are passed over."""
    filled = (row for row in rows if any(map(str.strip, row[1])))
    top = list(islice(filled, _HEADER_WITHIN))
    if not top:
        return Table(label, name, {}, [])
    place = _header_place(label, [cells for _, cells in top])
    header = top[place][1]
    width = max(at for at, cell in enumerate(header) if cell.strip()) + 1
    body = [row for row in chain(top[place + 1 :], filled) if row[1] != header]
    for line, cells in body:
        if len(cells) < width or any(map(str.strip, cells[len(header) :])):
            raise SourceError(
                f"{label}, line {line}: found {len(cells)} cells where the header has "
                f"{len(header)}. Mend that line; a cell that holds the separator or a line break "
                "must be in double quotes."
            )
    columns: dict[str, list[str]] = {}
    for at, cell in enumerate(header):
        column = cell.strip() or f"column {at + 1}"
        column = f"{column} ({at + 1})" if column in columns else column
        columns[column] = [cells[at] if at < len(cells) else "" for _, cells in body]
    return Table(label, name, columns, [line for line, _ in body])


def _header_place(label: str, rows: list[list[str]]) -> int:
    sizes = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    wide = [place for place, size in enumerate(sizes) if 2 * size > max(sizes)]
    named = max(range(len(rows)), key=lambda at: (header_likeness(rows[at]), at in wide))
    # A lone cell that says "review" may as well be a title above the table, or one of its rows.
    if header_likeness(rows[named]) > 1 or (header_likeness(rows[named]) and named <= wide[0]):
        return named
    if any(len(cell) > 60 or len(cell.split()) > 6 for cell in rows[wide[0]] if "?" not in cell):
        raise SourceError(
            f"{label} seems to start with a review where a header was needed. "
            "Add a first row that names the columns, such as: product,rating,text"
        )
    return wide[0]
