"""Counts of reviews. One that praises an aspect three times counts once."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from reviewlens.store.database import Connection
from reviewlens.store.queries import FIELD_TEXT, OFFSETS, Selection, of_opinions, of_reviews

Period = Literal["day", "week", "month", "quarter"]

# Each gives the first day of the period that `date` is in. Weeks start on Monday.
_FIRST_DAY: dict[Period, str] = {
    "day": "date",
    "week": "date(date, '-6 days', 'weekday 1')",
    "month": "date(date, 'start of month')",
    "quarter": "date(date, 'start of month', -((substr(date, 6, 2) - 1) % 3) || ' months')",
}


class Count(NamedTuple):
    product: str
    aspect: str
    period: str | None
    positive: int
    negative: int
    neutral: int
    both: int
    """Reviews that praise and fault it."""
    reviews: int


def _judgements(where: str) -> str:
    return f"""
        SELECT review, product, date, aspect, max(polarity = 'positive') AS praises,
            max(polarity = 'negative') AS faults, max(polarity = 'neutral') AS is_neutral
        FROM shown WHERE {where} GROUP BY review, aspect"""


def aspect_counts(
    database: Connection, selection: Selection, by: Period | None = None
) -> list[Count]:
    where, values = of_opinions(database, selection)
    query = f"""
        SELECT product, aspect, {_FIRST_DAY[by] if by else "NULL"} AS period, sum(praises),
            sum(faults), sum(is_neutral), sum(praises AND faults), count(*)
        FROM ({_judgements(where)}) GROUP BY product, aspect, period"""
    return list(map(Count._make, database.execute(query, values)))


def analysed_by_period(
    database: Connection, selection: Selection, by: Period
) -> list[tuple[str, str, int]]:
    """Product, period and analysed reviews, in order of period. Undated reviews are left out."""
    where, values = of_reviews(selection)
    query = f"""
        SELECT product, {_FIRST_DAY[by]} AS period, count(*) FROM shown_reviews
        WHERE is_analysed AND date NOT NULL AND {where} GROUP BY period, product"""
    return database.execute(query, values).fetchall()


def ratings(database: Connection, selection: Selection) -> list[tuple[int, str, float]]:
    """Each analysed and rated review, its product, and its rating out of five."""
    where, values = of_reviews(selection)
    query = f"""
        SELECT shown_reviews.id, product, rating * 5 / rating_scale
        FROM shown_reviews JOIN sources ON sources.id = source
        WHERE is_analysed AND rating NOT NULL AND rating_scale > 0 AND {where} ORDER BY 1"""
    return database.execute(query, values).fetchall()


def judgements(database: Connection, selection: Selection) -> Iterator[tuple[int, str, bool, bool]]:
    """Review, aspect, whether it praises it, and whether it faults it."""
    where, values = of_opinions(database, selection)
    return database.execute(
        f"SELECT review, aspect, praises, faults FROM ({_judgements(where)})", values
    )


def said_counts(
    database: Connection, selection: Selection, most: int, by_product: bool
) -> list[tuple[Any, ...]]:
    """Product, aspect, polarity and reviews for the commonest things said; then the text and the
    offsets of an opinion that says it at the usual length."""
    where, values = of_opinions(database, selection)
    query = f"""
        SELECT own, aspect, polarity, total, {FIELD_TEXT}, {OFFSETS} FROM (
            SELECT *, row_number() OVER (
                PARTITION BY own, aspect, polarity ORDER BY total DESC, said
            ) AS place FROM (
                SELECT {"product" if by_product else "NULL"} AS own, aspect, polarity, said, review,
                    field, {OFFSETS}, count(DISTINCT review) AS total, max(alike)
                FROM (
                    SELECT *, count(*) OVER (
                        PARTITION BY aspect, polarity, said, opinion_end - opinion_start
                    ) AS alike FROM shown WHERE said != '' AND {where}
                ) GROUP BY own, aspect, polarity, said
            )
        ) JOIN reviews ON reviews.id = review WHERE place <= :most ORDER BY total DESC, said"""
    return database.execute(query, values | {"most": most}).fetchall()
