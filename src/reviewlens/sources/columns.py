"""Decides which column holds what: by its name's words, checked against its cells."""

import re
from collections.abc import Callable, Mapping
from itertools import islice
from statistics import fmean

from reviewlens.errors import SourceError
from reviewlens.records import FIELDS
from reviewlens.sources.dates import parse_date
from reviewlens.sources.names import ROLES, Role, fit_of, is_about_reply
from reviewlens.sources.ratings import parse_rating
from reviewlens.sources.table import Table, is_missing

_SAMPLE = 500
_NOT_WORDS = re.compile(r"[\d\s.,:/+-]+[a-z]{0,8}|true|false|yes|no|https?://\S+", re.IGNORECASE)
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\d_]{2,}")


def _share(cells: list[str], test: Callable[[str], object]) -> float:
    return fmean(bool(test(cell)) for cell in cells)


def _is_writing(cells: list[str]) -> bool:
    return _share(cells, _NOT_WORDS.fullmatch) <= 0.5


def _is_dates(cells: list[str]) -> bool:
    def is_date(cell: str) -> bool:
        return bool(parse_date(cell, "day-first") or parse_date(cell, "month-first"))

    return _share(cells, is_date) >= 0.5


def _is_varied(cells: list[str]) -> bool:
    return len(set(cells)) > 0.1 * len(cells)


def _is_prose(cells: list[str]) -> bool:
    words = fmean(len(_WORD.findall(cell)) for cell in cells)
    return words >= 3 and _is_varied(cells) and (words > 10 or not _is_dates(cells))


_HOLDS: dict[Role, Callable[[list[str]], bool]] = {
    "date": _is_dates,
    "rating": lambda cells: _share(cells, parse_rating) >= 0.5,
    "id": _is_varied,
    "product": lambda cells: True,
    "author": _is_varied,
    **dict.fromkeys(FIELDS, _is_writing),
}


def find_columns(table: Table, chosen: Mapping[Role, str]) -> dict[Role, str]:
    """The column of each role that the table has. `chosen` holds the user's own choices."""
    found = {role: _named(table, role, name) for role, name in chosen.items() if name}
    samples = {name: _sample(cells) for name, cells in table.columns.items()}
    for role in ROLES:
        if role not in chosen:
            free = {name: cells for name, cells in samples.items() if name not in found.values()}
            if column := _best(table, role, {name: cells for name, cells in free.items() if cells}):
                found[role] = column
    free = {name: cells for name, cells in samples.items() if cells and name not in found.values()}
    if found.keys().isdisjoint({"text", "pros", "cons"}):
        found |= _text_by_content(table, free, has_title="title" in found)
    if "date" not in found and "date" not in chosen:
        found |= _date_by_content(free)
    return found


def _named(table: Table, role: Role, wanted: str) -> str:
    matches = [name for name in table.columns if name.casefold() == wanted.strip().casefold()]
    if wanted in table.columns or matches:
        return wanted if wanted in table.columns else matches[0]
    raise SourceError(
        f"{table.label} has no column {wanted!r}. Give --{role}-column one of {_listed(table)}."
    )


def _sample(cells: list[str]) -> list[str]:
    """Cells from the whole length of a column, as an export is often sorted."""
    filled = [cell for cell in cells if not is_missing(cell)]
    return [cell.strip() for cell in islice(filled, 0, None, len(filled) // _SAMPLE + 1)]


def _best(table: Table, role: Role, samples: dict[str, list[str]]) -> str | None:
    fits = {name: fit for name in samples if (fit := fit_of(name, role)) > 0}
    fits = {name: fit for name, fit in fits.items() if _HOLDS[role](samples[name])}
    if role == "text" and (prose := [name for name in fits if _is_prose(samples[name])]):
        fits = {name: fits[name] for name in prose}
    best = [name for name, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1 and role == "text":
        raise _ambiguous(table, best)
    if role in ("id", "rating") and best and fits[best[0]] < 3 and (role == "id" or len(best) > 1):
        return None  # some other thing's id, or stars for single aspects
    return min(best, default=None)


def _text_by_content(
    table: Table, samples: dict[str, list[str]], has_title: bool
) -> dict[Role, str]:
    unclaimed = [name for name in samples if not is_about_reply(name)]
    prose = [name for name in unclaimed if _is_prose(samples[name])]
    if len(prose) > 1:
        raise _ambiguous(table, prose)
    if prose or has_title:
        return {"text": prose[0]} if prose else {}
    if empty := [name for name in table.columns if fit_of(name, "text") and name not in samples]:
        raise SourceError(
            f"{table.label}: the column {empty[0]!r} is empty in every row. "
            "Export the reviews with their text, or name another column with --text-column."
        )
    raise SourceError(
        f"{table.label} has no column of review text. Its columns are {_listed(table)}. "
        "Name the one to read with --text-column."
    )


def _date_by_content(samples: dict[str, list[str]]) -> dict[Role, str]:
    dates = [
        name
        for name, cells in samples.items()
        if not is_about_reply(name)
        and all(len(cell) < 30 and not cell.replace(".", "", 1).isdigit() for cell in cells)
        and _is_dates(cells)
    ]
    return {"date": dates[0]} if len(dates) == 1 else {}


def _ambiguous(table: Table, names: list[str]) -> SourceError:
    return SourceError(
        f"{table.label}: {' and '.join(map(repr, names))} could each be the review's text. "
        "Name the one to read with --text-column."
    )


def _listed(table: Table) -> str:
    return ", ".join(repr(name[:40]) for name in islice(table.columns, 30))
