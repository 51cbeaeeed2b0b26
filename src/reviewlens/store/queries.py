"""Counts and rows of a study as it is shown, corrections included."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reviewlens.records import FIELDS, POLARITIES, Field, Opinion, Polarity
from reviewlens.store.database import Connection
from reviewlens.store.readings import opinion_of

FIELD_TEXT = "CASE field " + " ".join(f"WHEN '{name}' THEN {name}" for name in FIELDS) + " END"
_START = "min(coalesce(feature_start, opinion_start), coalesce(opinion_start, feature_start))"


@dataclass(frozen=True, slots=True)
class Selection:
    """Names are exactly the study's. What is empty selects everything."""

    products: Sequence[str] = ()
    aspects: Mapping[str, Sequence[Polarity]] = field(default_factory=dict)
    polarities: Sequence[Polarity] = POLARITIES
    """For the aspects that have none of their own."""
    since: str | None = None
    until: str | None = None

    def polarities_of(self, aspect: str) -> Sequence[Polarity]:
        return self.aspects.get(aspect) or self.polarities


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


class Overview(NamedTuple):
    reviews: int
    analysed: int
    other_language: int
    with_opinions: int
    opinions: int
    unfinished: int
    """Reviews that are yet to be read, or to have their opinions placed."""
    first_date: str | None
    last_date: str | None


def _listed(parameter: str) -> str:
    return f"(SELECT value FROM json_each(:{parameter}))"


def where_of(selection: Selection, by_opinion: bool = True) -> tuple[str, dict[str, Any]]:
    """A condition on `product` and `date`, and if `by_opinion` on `aspect` and `polarity`."""
    conditions = {
        f"product IN (SELECT id FROM products WHERE name IN {_listed('products')})": selection.products,
        "date >= :since": selection.since,
        "date <= :until": selection.until,
        "NOT is_hidden": by_opinion,
        f"polarity IN {_listed('polarities')}": by_opinion and not selection.aspects,
        f"polarity || ' ' || aspect IN {_listed('picks')}": by_opinion and selection.aspects,
    }
    picks = [
        f"{polarity} {aspect}"
        for aspect in selection.aspects
        for polarity in selection.polarities_of(aspect)
    ]
    values = {
        "products": json.dumps(list(selection.products)),
        "polarities": json.dumps(list(selection.polarities)),
        "picks": json.dumps(picks),
        "since": selection.since,
        "until": selection.until,
    }
    return " AND ".join(["1", *(text for text, applies in conditions.items() if applies)]), values


def overview(database: Connection) -> Overview:
    query = """
        SELECT (SELECT count(*) FROM reviews), count(model), count(*) - count(model),
            (SELECT count(DISTINCT review) FROM placements), (SELECT count(*) FROM placements), 0,
            (SELECT min(date) FROM reviews), (SELECT max(date) FROM reviews)
        FROM readings WHERE is_placed"""
    return Overview(*database.execute(query).fetchone())._replace(unfinished=unfinished(database))


def unfinished(database: Connection) -> int:
    query = """
        SELECT (SELECT count(*) FROM reviews) - (SELECT count(*) FROM readings)
            + (SELECT count(*) FROM readings WHERE NOT is_placed)"""
    return int(database.execute(query).fetchone()[0])


def product_names(database: Connection) -> list[str]:
    return [name for (name,) in database.execute("SELECT name FROM products ORDER BY name")]


def analysed_counts(database: Connection, selection: Selection) -> dict[str, int]:
    """How many of each product's reviews were analysed, the most reviewed first."""
    where, values = where_of(selection, by_opinion=False)
    query = f"""
        SELECT name, total FROM (
            SELECT product, count(*) AS total FROM reviews JOIN readings ON review = id
            WHERE model NOT NULL AND is_placed AND {where} GROUP BY product
        ) JOIN products ON id = product ORDER BY total DESC, name"""
    return dict(database.execute(query, values))


def aspect_counts(
    database: Connection, selection: Selection
) -> list[tuple[str, str, int, int, int, int]]:
    """Product, aspect, then the reviews that judge it in each polarity, and at all."""
    where, values = where_of(selection)
    counts = ", ".join(
        f"count(DISTINCT review) FILTER (WHERE polarity = '{p}')" for p in POLARITIES
    )
    query = f"""
        SELECT name, counted.* FROM (
            SELECT aspect, {counts}, count(DISTINCT review), product FROM shown
            WHERE {where} GROUP BY product, aspect
        ) AS counted JOIN products ON id = product"""
    return [row[:-1] for row in database.execute(query, values)]


def shown_opinions(
    database: Connection, selection: Selection, most_per_bar: int | None = None
) -> Iterator[ShownOpinion]:
    """In order of review and place. With `most_per_bar`, only so many for each product, aspect and
    polarity: the surest first, and among about equally sure ones an even spread."""
    where, values = where_of(selection)
    chosen = f"SELECT * FROM shown WHERE {where}"
    order = f"chosen.review, field != 'title', field DESC, {_START}, chosen.id"
    if most_per_bar:
        ranked = f"""
            SELECT *, row_number() OVER (
                PARTITION BY product, aspect, polarity
                ORDER BY min(round(confidence * 5), 4) DESC, id * 2654435761 % 4294967296
            ) AS place FROM ({chosen})"""
        chosen, order = f"SELECT * FROM ({ranked}) WHERE place <= {most_per_bar:d}", "place"
    query = f"""
        SELECT chosen.id, review_id, name, chosen.date, rating, aspect, field, {FIELD_TEXT},
            feature_start, feature_end, opinion_start, opinion_end, polarity, confidence
        FROM ({chosen}) AS chosen
        JOIN reviews ON reviews.id = chosen.review
        JOIN products ON products.id = chosen.product
        ORDER BY {order}"""
    for row in database.execute(query, values):
        yield ShownOpinion._make((*row[:8], opinion_of(row[8:])))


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


def review_rows(database: Connection, selection: Selection) -> Iterator[tuple[Any, ...]]:
    """A review's fields, then its language and the model that read it."""
    where, values = where_of(selection, by_opinion=False)
    if selection.aspects or set(selection.polarities) != set(POLARITIES):
        where += f" AND reviews.id IN (SELECT review FROM shown WHERE {where_of(selection)[0]})"
    query = f"""
        SELECT review_id, name, date, rating, title, text, pros, cons, language, model
        FROM reviews JOIN products ON products.id = product LEFT JOIN readings ON review = reviews.id
        WHERE {where} ORDER BY reviews.id"""
    return database.execute(query, values)


def has_dates(database: Connection) -> bool:
    return database.execute("SELECT 1 FROM reviews WHERE date NOT NULL").fetchone() is not None
