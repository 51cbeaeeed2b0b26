"""Rows of a study as it is shown, corrections included."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from reviewlens.records import FIELDS, POLARITIES, Field, Opinion
from reviewlens.store import shown
from reviewlens.store.blocks import records
from reviewlens.store.database import Connection
from reviewlens.store.readings import opinion_of
from reviewlens.store.search import search
from reviewlens.store.shown import Flags, Selection, Whole

FIELD_TEXT = "CASE field " + " ".join(f"WHEN '{name}' THEN {name}" for name in FIELDS) + " END"
_ROWS_AT_ONCE = 10_000
_SCATTER = 2654435761
"""Knuth's multiplier: it puts neighbouring ids far apart."""


class Page(NamedTuple):
    limit: int = -1
    offset: int = 0

    def of(self, rows: Whole) -> Whole:
        return rows[max(self.offset, 0) :][: self.limit if self.limit >= 0 else None]


ALL_ROWS = Page()


class ShownOpinion(NamedTuple):
    id: int
    review_id: str
    product: str
    date: str | None
    rating: float | None
    aspect: str
    field: Field
    text: str
    opinion: Opinion


def product_names(database: Connection) -> list[str]:
    """As the sources gave them."""
    return [name for (name,) in database.execute("SELECT name FROM products ORDER BY name")]


def shown_opinions(
    database: Connection, selection: Selection, page: Page = ALL_ROWS
) -> Iterator[ShownOpinion]:
    """In order of review and place."""
    chosen = np.flatnonzero(shown.chosen_opinions(database, selection))
    return opinions_at(database, page.of(chosen))


def best_opinions(database: Connection, chosen: Flags, most_per_bar: int) -> Whole:
    """The places of only so many for each product, aspect and polarity: the surest first, and
    among about equally sure ones an even spread."""
    places, aspects = np.flatnonzero(chosen), shown.aspects(database)
    verdicts = records(database, "verdicts").take(places)
    bars = shown.products(database).places.take(verdicts["review"]).astype(np.int64)
    bars = (bars * len(aspects.names) + aspects.places[places]) * 4 + verdicts["polarity"]
    spread = records(database, "ids")["id"].take(places) * _SCATTER % 2**32 >> 8
    order = np.argsort((bars * 8 + 4 - verdicts["sureness"]) << 24 | spread)
    _, firsts, sizes = np.unique(bars.take(order), return_index=True, return_counts=True)
    ranks = np.arange(most_per_bar)[:, None]
    return places[order[(firsts + ranks)[ranks < sizes]]]


def opinions_at(database: Connection, places: Whole) -> Iterator[ShownOpinion]:
    """`places` count through the arrays of `blocks`."""
    query = f"""
        SELECT placements.id, review_id, label, reviews.date, rating, field, {FIELD_TEXT},
            feature_start, feature_end, opinion_start, opinion_end, polarity, confidence
        FROM json_each(?) AS wanted JOIN placements ON placements.id = wanted.value
        JOIN reviews ON reviews.id = review JOIN products ON products.id = reviews.product
        ORDER BY wanted.key"""
    names, aspects = shown.aspects(database)
    rows = _rows(database, query, records(database, "ids")["id"][places])
    for row, aspect in zip(rows, aspects[places].tolist(), strict=True):
        yield ShownOpinion._make((*row[:5], names[aspect], *row[5:7], opinion_of(row[7:])))


def _rows(database: Connection, query: str, ids: Whole) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        yield from database.execute(query, [json.dumps(ids[start:][:_ROWS_AT_ONCE].tolist())])


def first_reading(database: Connection, placement: int) -> tuple[Opinion, str | None] | None:
    """A shown opinion as its engine read it, and the rule that settled its context word, if any."""
    query = """
        SELECT opinions.*, rule FROM placements JOIN opinions ON opinions.id = placements.opinion
        LEFT JOIN context_words AS words ON words.opinion = opinions.id
        LEFT JOIN context_polarities AS learned
            ON (learned.feature, learned.word) = (words.feature, words.word)
        WHERE placements.id = ?"""
    row = database.execute(query, [placement]).fetchone()
    return row and (opinion_of(row[3:9], *row[9:11]), row[11])


def review_rows(
    database: Connection, selection: Selection, page: Page = ALL_ROWS
) -> Iterator[tuple[Any, ...]]:
    """A review's fields, then its language and the model that read it. With no aspect or polarity
    chosen, a search looks at the whole review, even one with no opinion."""
    chosen = shown.chosen_reviews(database, selection)
    if selection.aspects or set(selection.polarities) != set(POLARITIES):
        judging = records(database, "verdicts")["review"]
        chosen[:] = False
        chosen[judging[shown.chosen_opinions(database, selection)]] = True
    elif selection.search:
        chosen &= search(database, selection.search).reviews
    if selection.review_id:
        chosen &= shown.only_review(database, selection.review_id)
    query = """
        SELECT review_id, label, date, rating, title, text, pros, cons, language, model
        FROM json_each(?) AS wanted JOIN reviews ON reviews.id = wanted.value
        JOIN products ON products.id = product LEFT JOIN readings ON review = reviews.id
        ORDER BY wanted.key"""
    return _rows(database, query, page.of(np.flatnonzero(chosen)))
