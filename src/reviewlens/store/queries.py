"""Counts and rows of a study as it is shown, corrections included."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reviewlens.records import FIELDS, POLARITIES, Field, Opinion, Polarity
from reviewlens.store.database import Connection
from reviewlens.store.readings import spans_of

_FIELD_TEXT = "CASE field " + " ".join(f"WHEN '{name}' THEN {name}" for name in FIELDS) + " END"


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


def _where(selection: Selection, by_opinion: bool = True) -> tuple[str, dict[str, Any]]:
    """A condition on `product` and `date`, and if `by_opinion` on `aspect` and `polarity`."""
    conditions = {
        "product IN (SELECT id FROM products WHERE name IN (SELECT value FROM json_each(:products)))": selection.products,
        "date >= :since": selection.since,
        "date <= :until": selection.until,
        "NOT is_hidden": by_opinion,
        "polarity IN (SELECT value FROM json_each(:polarities))": by_opinion
        and not selection.aspects,
        "(aspect, polarity) IN (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(:picks))": by_opinion
        and selection.aspects,
    }
    picks = [
        (aspect, polarity)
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
            (SELECT count(DISTINCT review) FROM opinions), (SELECT count(*) FROM placements), 0,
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
    where, values = _where(selection, by_opinion=False)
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
    where, values = _where(selection)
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
    where, values = _where(selection)
    chosen, order = f"SELECT * FROM shown WHERE {where}", "chosen.review, opinion"
    if most_per_bar:
        ranked = f"""
            SELECT picked.*, row_number() OVER (
                PARTITION BY product, aspect, picked.polarity
                ORDER BY min(round(confidence * 5), 4) DESC, opinion * 2654435761 % 4294967296
            ) AS place FROM ({chosen}) AS picked JOIN opinions ON id = opinion"""
        chosen, order = f"SELECT * FROM ({ranked}) WHERE place <= {most_per_bar:d}", "place"
    query = f"""
        SELECT review_id, name, chosen.date, rating, aspect, field, {_FIELD_TEXT}, feature_start,
            feature_end, opinion_start, opinion_end, chosen.polarity, confidence
        FROM ({chosen}) AS chosen
        JOIN opinions ON opinions.id = opinion
        JOIN reviews ON reviews.id = chosen.review
        JOIN products ON products.id = chosen.product
        ORDER BY {order}"""
    for row in database.execute(query, values):
        yield ShownOpinion._make((*row[:7], Opinion(*spans_of(row[7:11]), *row[11:])))


def review_rows(database: Connection, selection: Selection) -> Iterator[tuple[Any, ...]]:
    """A review's fields, then its language and the model that read it."""
    where, values = _where(selection, by_opinion=False)
    if selection.aspects or set(selection.polarities) != set(POLARITIES):
        where += f" AND reviews.id IN (SELECT review FROM shown WHERE {_where(selection)[0]})"
    query = f"""
        SELECT review_id, name, date, rating, title, text, pros, cons, language, model
        FROM reviews JOIN products ON products.id = product LEFT JOIN readings ON review = reviews.id
        WHERE {where} ORDER BY reviews.id"""
    return database.execute(query, values)


def feature_counts(database: Connection) -> list[tuple[str, str, int]]:
    """Aspect, a feature as one review typed it, and how many reviews judge that feature there."""
    query = f"""
        SELECT aspect, {_FIELD_TEXT}, feature_start, feature_end, total FROM (
            SELECT aspect, feature, min(opinion) AS opinion, count(DISTINCT review) AS total
            FROM shown WHERE feature NOT NULL GROUP BY aspect, feature
        ) JOIN opinions ON opinions.id = opinion JOIN reviews ON reviews.id = review
        ORDER BY total DESC, feature"""
    return [
        (aspect, text[start:end], total)
        for aspect, text, start, end, total in database.execute(query)
    ]


def aspect_totals(database: Connection) -> list[tuple[str, int, int, bool]]:
    """Aspect, the reviews that judge it, its opinions, and whether it is hidden."""
    query = """
        SELECT aspect, count(DISTINCT review) AS total, count(*), max(is_hidden) FROM shown
        GROUP BY aspect ORDER BY total DESC, aspect"""
    return database.execute(query).fetchall()


def association_rows(database: Connection) -> list[tuple[str, str, float]]:
    query = """
        SELECT words, label, max(strength) AS strongest FROM associations JOIN aspects ON id = aspect
        WHERE NOT is_hidden GROUP BY words, label ORDER BY label, strongest DESC, words"""
    return database.execute(query).fetchall()


def has_dates(database: Connection) -> bool:
    return database.execute("SELECT 1 FROM reviews WHERE date NOT NULL").fetchone() is not None
