"""Counts and rows of a study as it is shown, corrections included."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from reviewlens.extraction.rows import sentence_of
from reviewlens.records import FIELDS, POLARITIES, Field, Opinion, Polarity
from reviewlens.store.database import Connection
from reviewlens.store.readings import opinion_of
from reviewlens.text.languages import folded

FIELD_TEXT = "CASE field " + " ".join(f"WHEN '{name}' THEN {name}" for name in FIELDS) + " END"
OFFSETS = "feature_start, feature_end, opinion_start, opinion_end"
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
    search: str | None = None
    """Words that an opinion's sentence must hold."""
    review_id: str | None = None

    def polarities_of(self, aspect: str) -> Sequence[Polarity]:
        return self.aspects.get(aspect) or self.polarities


class Page(NamedTuple):
    limit: int = -1
    offset: int = 0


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


class Overview(NamedTuple):
    reviews: int
    analysed: int
    other_language: int
    with_opinions: int
    opinions: int
    unfinished: int
    """Reviews that are yet to be read, or to have their opinions placed."""
    skipped: int
    """Rows that had no text, or repeated another."""
    first_date: str | None
    last_date: str | None


def _listed(parameter: str) -> str:
    return f"(SELECT value FROM json_each(:{parameter}))"


def of_reviews(selection: Selection) -> tuple[str, dict[str, Any]]:
    """A condition on the `product` and `date` of either view, and its values."""
    conditions = {
        f"product IN {_listed('products')}": selection.products,
        "date >= :since": selection.since,
        "date <= :until": selection.until,
    }
    products = json.dumps(list(selection.products))
    values = {"products": products, "since": selection.since, "until": selection.until}
    return " AND ".join(["1", *(text for text, applies in conditions.items() if applies)]), values


def of_opinions(database: Connection, selection: Selection) -> tuple[str, dict[str, Any]]:
    """A condition on the view `shown`, and its values."""
    where, values = of_reviews(selection)
    text = f"(SELECT {FIELD_TEXT} FROM reviews WHERE reviews.id = review)"
    conditions = {
        "NOT is_hidden": not selection.review_id,
        f"polarity IN {_listed('polarities')}": not selection.aspects,
        f"polarity || ' ' || aspect IN {_listed('picks')}": selection.aspects,
        "review = (SELECT id FROM reviews WHERE review_id = :review_id)": selection.review_id,
        f"in_sentence({text}, {OFFSETS})": selection.search,
    }
    if selection.search:
        database.create_function("in_sentence", 5, partial(_in_sentence, folded(selection.search)))
    picks = [
        f"{p} {aspect}" for aspect in selection.aspects for p in selection.polarities_of(aspect)
    ]
    values |= {
        "polarities": json.dumps(list(selection.polarities)),
        "picks": json.dumps(picks),
        "review_id": selection.review_id,
    }
    return " AND ".join([where, *(text for text, applies in conditions.items() if applies)]), values


def _in_sentence(wanted: str, text: str, *offsets: int | None) -> bool:
    opinion = opinion_of([*offsets, "neutral", 1])
    return wanted in folded(text) and wanted in folded(sentence_of(text, opinion).of(text))


def overview(database: Connection) -> Overview:
    query = """
        SELECT (SELECT count(*) FROM reviews), count(model), count(*) - count(model),
            (SELECT count(DISTINCT review) FROM placements WHERE NOT is_removed),
            (SELECT count(*) FROM placements WHERE NOT is_removed), ?, (SELECT count(*)
                FROM skipped),
            (SELECT min(date) FROM reviews), (SELECT max(date) FROM reviews)
        FROM readings WHERE is_placed"""
    return Overview(*database.execute(query, [unfinished(database)]).fetchone())


def unfinished(database: Connection) -> int:
    query = """
        SELECT (SELECT count(*) FROM reviews) - (SELECT count(*) FROM readings)
            + (SELECT count(*) FROM readings WHERE NOT is_placed)"""
    return int(database.execute(query).fetchone()[0])


def has_dates(database: Connection) -> bool:
    return database.execute("SELECT 1 FROM reviews WHERE date NOT NULL").fetchone() is not None


def product_names(database: Connection) -> list[str]:
    """As the sources gave them."""
    return [name for (name,) in database.execute("SELECT name FROM products ORDER BY name")]


def analysed_counts(database: Connection, selection: Selection) -> dict[str, int]:
    """How many of each product's reviews were analysed, the most reviewed first."""
    where, values = of_reviews(selection)
    query = f"""
        SELECT product, count(*) AS total FROM shown_reviews WHERE is_analysed AND {where}
        GROUP BY product ORDER BY total DESC, product"""
    return dict(database.execute(query, values))


def shown_opinions(
    database: Connection, selection: Selection, page: Page = ALL_ROWS, most_per_bar: int = 0
) -> Iterator[ShownOpinion]:
    """In order of review and place. With `most_per_bar`, only so many for each product, aspect and
    polarity: the surest first, and among about equally sure ones an even spread."""
    where, values = of_opinions(database, selection)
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
        SELECT chosen.id, review_id, chosen.product, chosen.date, rating, aspect, field,
            {FIELD_TEXT}, {OFFSETS}, polarity, confidence
        FROM ({chosen}) AS chosen JOIN reviews ON reviews.id = chosen.review
        ORDER BY {order} LIMIT :limit OFFSET :offset"""
    for row in database.execute(query, values | page._asdict()):
        yield ShownOpinion._make((*row[:8], opinion_of(row[8:])))


def opinion_count(database: Connection, selection: Selection) -> int:
    where, values = of_opinions(database, selection)
    return int(database.execute(f"SELECT count(*) FROM shown WHERE {where}", values).fetchone()[0])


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
    where, values = of_reviews(selection)
    if selection.aspects or set(selection.polarities) != set(POLARITIES):
        own, values = of_opinions(database, selection)
        where += f" AND id IN (SELECT review FROM shown WHERE {own})"
    elif wanted := folded(selection.search or ""):
        database.create_function(
            "holds", 4, lambda *texts: any(wanted in folded(t or "") for t in texts)
        )
        where += " AND holds(title, text, pros, cons)"
    where += " AND review_id = :review_id" * bool(selection.review_id)
    query = f"""
        SELECT review_id, product, date, rating, title, text, pros, cons, language, model
        FROM shown_reviews WHERE {where} ORDER BY id LIMIT :limit OFFSET :offset"""
    return database.execute(query, values | page._asdict() | {"review_id": selection.review_id})
