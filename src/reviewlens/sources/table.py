"""The shape that every format is read into."""

import datetime
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from reviewlens.errors import SourceError

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_MISSING = frozenset({"", "na", "n/a", "#n/a", "null", "nan", "nat", "<na>", "\\n"})


@dataclass(frozen=True, slots=True)
class Table:
    label: str
    """What to call it in a message."""
    name: str
    """The product's name, if no column gives one."""
    columns: dict[str, list[str]]
    lines: Sequence[int]
    """Each row's line in the file, or its number where there are no lines."""
    problem: str | None = None
    """Why there may be more rows than these."""


def is_missing(cell: str) -> bool:
    cell = cell.strip()
    return len(cell) < 5 and cell.lower() in _MISSING


def cell_of(value: object) -> str:
    """A typed value as a spreadsheet would show it."""
    if isinstance(value, str):
        return _LONE_SURROGATE.sub("\ufffd", value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return "\n".join(map(cell_of, value))
    return "" if value is None else str(value)


def table_of_records(label: str, name: str, records: Iterable[tuple[int, object]]) -> Table:
    """From (line, record): a record is a review's text, or a mapping, nested or not."""
    columns: dict[str, list[str]] = {}
    lines: list[int] = []
    for line, record in records:
        if record is None or isinstance(record, str):
            record = {"text": record}
        if not isinstance(record, Mapping):
            raise SourceError(
                f"{label}, record {line}: found {type(record).__name__} where a review was needed. "
                'Give each review as text, or as an object such as {"text": "..."}.'
            )
        for column, cell in dict(_flattened(record, "")).items():
            cells = columns.setdefault(column, [])
            cells += [""] * (len(lines) - len(cells)) + [cell]
        lines.append(line)
    for cells in columns.values():
        cells += [""] * (len(lines) - len(cells))
    return Table(label, name, columns, lines)


def _flattened(record: Mapping[object, object], prefix: str) -> Iterable[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield cell_of(f"{prefix}{key}"), cell_of(value)
