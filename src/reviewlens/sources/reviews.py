"""Tables to reviews, with every row accounted for."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from unicodedata import normalize

from reviewlens.errors import SourceError
from reviewlens.records import FIELDS, Field, Review
from reviewlens.sources.columns import find_columns
from reviewlens.sources.dates import DateOrder, date_orders, parse_date
from reviewlens.sources.formats import Source, tables_of
from reviewlens.sources.identity import Entry, Row, identified, product_in_name
from reviewlens.sources.names import Role
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.ratings import parse_rating, scale_of
from reviewlens.sources.table import Table, cell_of, is_missing

MAX_TEXT_LENGTH = 200_000
_LONGEST_PRODUCT_NAME = 1000

_PLACEHOLDER = re.compile(
    r"\s*(?:此用[户戶](?:没有|沒有|未).{0,6}评.{0,12}|.{0,12}系统默认好?评.{0,3}|评价方未及时做出评价.{0,12}"
    r"|(?:this|the) (?:user|guest|customer) (?:didn't|did not) (?:write|leave) a \w+.{0,40}"
    r"|there are no comments available for this review\.?)\s*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Export:
    """One file, sheet or frame of reviews."""

    label: str
    columns: dict[Role, str]
    product_from_name: str | None
    rating_scale: float | None
    rows: list[Row]
    skipped: dict[int, str]
    """The rows with no review in them, by line, and why."""
    unreadable: Counter[Role]
    """Dates and ratings that were given but could not be read, and are left empty."""
    problem: str | None


def read_exports(source: Source, options: SourceOptions) -> Iterator[Export]:
    for table in tables_of(source, options):
        if not table.lines:
            raise SourceError(f"{table.label} has no rows of reviews. Export them again.")
        yield export_of(table, options)


def export_of(table: Table, options: SourceOptions) -> Export:
    columns = find_columns(table, options.columns)
    if options.product_name:
        columns.pop("product", None)
    cells = {
        role: [None if is_missing(cell) else cell for cell in table.columns[name]]
        for role, name in columns.items()
    }
    nothing: list[str | None] = [None] * len(table.lines)
    moments = _moments(table, columns.get("date"), cells.get("date", nothing), options.date_order)
    rating_of = cache(parse_rating)
    ratings = [rating_of(cell) if cell else None for cell in cells.get("rating", nothing)]
    fallback = cell_of(options.product_name or product_in_name(table.name))
    if any(len(name or "") > _LONGEST_PRODUCT_NAME for name in cells.get("product", ())):
        raise SourceError(
            f"{table.label}: {columns['product']!r} has a cell of over {_LONGEST_PRODUCT_NAME:,} "
            "characters, too long to name a product. Give --product-column or --product-name."
        )
    entries, skipped = [], {}
    for at, line in enumerate(table.lines):
        texts = _texts(table.label, line, {name: cells.get(name, nothing)[at] for name in FIELDS})
        if not texts:
            is_empty = not any(cells.get(name, nothing)[at] for name in FIELDS)
            skipped[line] = "no text" if is_empty else "a placeholder from the shop"
            continue
        moment, rating = moments[at], ratings[at]
        review = Review(
            review_id=(cells.get("id", nothing)[at] or "").strip(),
            product=" ".join(
                normalize("NFC", cells.get("product", nothing)[at] or fallback).split()
            ),
            date=moment.date().isoformat() if moment else None,
            rating=float(rating[0]) if rating else None,
            **{str(name): text for name, text in texts.items()},
        )
        entries.append(Entry(at, review, moment, cells.get("author", nothing)[at]))
    unreadable: Counter[Role] = Counter()
    unreadable["date"] = sum(map(bool, cells.get("date", ()))) - sum(map(bool, moments))
    unreadable["rating"] = sum(map(bool, cells.get("rating", ()))) - sum(map(bool, ratings))
    return Export(
        label=cell_of(table.label),
        columns={role: name for role, name in columns.items() if role != "author"},
        product_from_name=None if "product" in columns or options.product_name else fallback,
        rating_scale=scale_of(filter(None, ratings)),
        rows=identified(table, columns.get("id"), entries),
        skipped=skipped,
        problem=table.problem,
        unreadable=+unreadable,
    )


def _texts(label: str, line: int, cells: dict[Field, str | None]) -> dict[Field, str]:
    for cell in cells.values():
        if cell and len(cell) > MAX_TEXT_LENGTH:
            raise SourceError(
                f"{label}, line {line}: a text of {len(cell):,} characters, where a review may "
                f"have {MAX_TEXT_LENGTH:,}. Look for a quote that is never closed, or shorten it."
            )
    return {name: cell for name, cell in cells.items() if cell and not _PLACEHOLDER.fullmatch(cell)}


def _moments(
    table: Table, column: str | None, cells: list[str | None], order: DateOrder | None
) -> list[datetime | None]:
    distinct = dict.fromkeys(filter(None, cells))
    orders = {order} if order else date_orders(distinct)
    if len(orders) != 1:
        cause = "could be day-first or month-first" if orders else "mix day-first and month-first"
        raise SourceError(
            f"{table.label}: the dates in {column!r}, such as {next(iter(distinct))!r}, {cause}. "
            "Give --date-order day-first or --date-order month-first."
        )
    (order,) = orders
    moments = {cell: parse_date(cell, order) for cell in distinct}
    return [moments[cell] if cell else None for cell in cells]
