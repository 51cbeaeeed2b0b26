"""Tables as files. Reviewers' words stay text: never a formula, a link or an escape code."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from reviewlens.errors import OutputError

if TYPE_CHECKING:
    import polars as pl

MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
    "png": "image/png",
    "svg": "image/svg+xml",
}

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767
_ROWS_AT_ONCE = 50_000
_encode = json.JSONEncoder(ensure_ascii=False).encode


def without_controls(text: str) -> str:
    """Safe to print on a terminal."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def json_line(value: object) -> str:
    return _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", _encode(value))


def write_table(table: "pl.DataFrame", form: str, stream: IO[bytes], is_file: bool) -> None:
    if form == "parquet":
        table.write_parquet(stream)
    elif form == "xlsx":
        _write_workbook(table, stream)
    elif form == "csv":
        _write_csv(table, stream, is_file)
    else:
        stream.writelines(piece.encode() for piece in _json_pieces(table, form))


def _json_pieces(table: "pl.DataFrame", form: str) -> Iterator[str]:
    rows = map(json_line, table.iter_rows(named=True))
    if form == "jsonl":
        yield from (f"{row}\n" for row in rows)
        return
    yield "["
    yield from (f"{',' * bool(place)}\n{row}" for place, row in enumerate(rows))
    yield "\n]\n"


def _write_csv(table: "pl.DataFrame", stream: IO[bytes], is_file: bool) -> None:
    """A cell that a spreadsheet would run gets a leading apostrophe."""
    import polars as pl

    # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
    cells = (table[name] for name, kind in table.schema.items() if kind == pl.String)
    if is_file and any(own.str.contains(r"[^\x00-\x7f]").any() for own in cells):
        stream.write(codecs.BOM_UTF8)
    for start in range(0, max(table.height, 1), _ROWS_AT_ONCE):
        rows = table.slice(start, _ROWS_AT_ONCE)
        rows = rows.with_columns(pl.col(pl.String).str.replace(_FORMULA, "'$1"))
        text = rows.write_csv(include_header=not start)
        stream.write((without_controls(text) if stream.isatty() else text).encode())


def _write_workbook(table: "pl.DataFrame", stream: IO[bytes]) -> None:
    import xlsxwriter

    if table.height > _SHEET_ROWS:
        raise OutputError(
            f"{table.height:,} rows do not fit an Excel sheet. Filter them, or use csv or parquet."
        )
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, table.height, table.width - 1)
        for row, values in enumerate(table.iter_rows(), 1):
            for column, value in enumerate(values):
                if isinstance(value, str) and len(value) > _CELL_CHARACTERS:
                    raise OutputError(
                        f"Row {row} has a text of {len(value):,} characters, more than an Excel "
                        "cell holds. Use csv or parquet."
                    )
                (sheet.write_string if isinstance(value, str) else sheet.write)(row, column, value)
        sheet.autofit(400)
