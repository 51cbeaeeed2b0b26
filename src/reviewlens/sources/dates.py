"""Dates in their usual spellings. Day and month order is decided once for a whole column."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from dateutil import parser

DateOrder = Literal["day-first", "month-first"]

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})\s?[-/.年]\s?(\d{1,2})(?:\s?[-/.月]\s?(\d{1,2}))?(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)")
_SPACED = re.compile(r"(\d{2}) (\d{1,2}), (\d{4})")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_WITH_MONTH_NAME = re.compile(
    rf"\b(?:{_DAY}(?: of|\.)?[ /-]?{_MONTH},?[ /-]?(?:\d{{4}}|\d\d)"
    rf"|{_MONTH}[ -](?:{_DAY},?[ -](?:[\d:]{{8}} (?:\S+ )?)?)?\d{{4}})\b",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"(?<![\d:+-])(\d{1,2}):(\d\d)(?::[\d.]+)?\s?(?:([ap])\.?m)?", re.IGNORECASE)
_NUMBER = re.compile(r"\d{5,13}(?:\.\d+)?")
_YEARS = range(1980, 2101)


def date_orders(cells: Iterable[str]) -> set[DateOrder]:
    """The orders that a column could be in: two if it is ambiguous, none if it mixes them."""
    dates = [
        match for cell in cells if (match := _YEAR_LAST.search(unicodedata.normalize("NFKC", cell)))
    ]
    orders: set[DateOrder] = {"day-first", "month-first"}
    if any(int(date[1]) > 12 >= int(date[3]) for date in dates):
        orders.remove("month-first")
    if any(int(date[3]) > 12 >= int(date[1]) for date in dates):
        orders.remove("day-first")
    # No country writes month.day.year, and with 3/3 the order does not matter.
    if len(orders) == 2 and all(date[2] == "." or int(date[1]) == int(date[3]) for date in dates):
        return {"day-first"}
    return orders


def parse_date(cell: str, order: DateOrder) -> datetime | None:
    """The moment to the minute, as written: time zones are not converted."""
    try:
        if _NUMBER.fullmatch(cell.strip()):
            moment: datetime | None = _numeric(float(cell))
        else:
            moment = _written(unicodedata.normalize("NFKC", cell[:200]), order)
    except (ValueError, OverflowError):
        return None
    return moment.replace(second=0, microsecond=0) if moment and moment.year in _YEARS else None


def _numeric(number: float) -> datetime:
    if number < 80_000:
        return datetime(1899, 12, 30) + timedelta(days=number, seconds=0.5)  # a spreadsheet's
    if number < 100_000_000:
        return datetime.strptime(str(int(number)), "%Y%m%d")
    return datetime(1970, 1, 1) + timedelta(seconds=number / 1000 if number > 1e11 else number)


def _written(cell: str, order: DateOrder) -> datetime | None:
    if match := _YEAR_LAST.search(cell):
        day, month = int(match[1]), int(match[3])
        if order == "month-first":
            day, month = month, day
        date = datetime(parser.parserinfo().convertyear(int(match[4])), month, day)
    elif match := _WITH_MONTH_NAME.search(cell):
        date = parser.parse(match[0], default=datetime(2000, 1, 1), dayfirst=True, ignoretz=True)
    elif match := _YEAR_FIRST.search(cell):
        date = datetime(int(match[1]), int(match[2]), int(match[3] or 1))
    elif match := _SPACED.search(cell):
        date = datetime(int(match[3]), int(match[1]), int(match[2]))
    else:
        return None
    if clock := _CLOCK.search(cell, match.end()):
        hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
        return date.replace(hour=hour % 24, minute=int(clock[2]))
    return date
