"""The summary, the opinions and the reviews, as data frames."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import polars as pl

from reviewlens.extraction.rows import explanation_of, opinion_row
from reviewlens.records import FIELDS, OTHER, POLARITIES
from reviewlens.store import queries
from reviewlens.store.database import Connection
from reviewlens.store.queries import Selection, ShownOpinion

Schema = Mapping[str, type]

_SUMMARY: Schema = {
    "product": str,
    "aspect": str,
    **dict.fromkeys((*POLARITIES, "reviews", "analysed"), int),
    "positive_share": float,
    "negative_share": float,
}
_OPINIONS: Schema = {
    **dict.fromkeys(("review_id", "product", "date", "field", "aspect"), str),
    "feature": str,
    "feature_start": int,
    "feature_end": int,
    "opinion": str,
    "opinion_start": int,
    "opinion_end": int,
    "polarity": str,
    "confidence": float,
    "sentence": str,
}
_REVIEWS: Schema = {
    **dict.fromkeys(("review_id", "product", "date"), str),
    "rating": float,
    **dict.fromkeys((*FIELDS, "language", "model"), str),
}


def frame_of(rows: Iterable[Sequence[Any]], schema: Schema) -> pl.DataFrame:
    """Built in parts, so that a large table is never held as Python objects."""
    remaining = iter(rows)
    parts = iter(lambda: list(islice(remaining, 50_000)), [])
    frames = (pl.DataFrame(part, dict(schema), orient="row") for part in parts)
    return pl.concat([pl.DataFrame(schema=dict(schema)), *frames])


def summary(database: Connection, selection: Selection) -> pl.DataFrame:
    """Counts of reviews. A polarity that was not asked for is null.

    The most reviewed product comes first, and within each, the aspects most judged in the study.
    """
    analysed = queries.analysed_counts(database, selection)
    whole = replace(selection, aspects=dict.fromkeys(selection.aspects, ()), polarities=POLARITIES)
    rows, totals = [], Counter[str]()
    for product, aspect, *counts, reviews in queries.aspect_counts(database, whole):
        wanted = selection.polarities_of(aspect)
        shown = [
            count if p in wanted else None for p, count in zip(POLARITIES, counts, strict=True)
        ]
        shares = [count and round(count / analysed[product], 4) for count in shown[:2]]
        rows.append((product, aspect, *shown, reviews, analysed[product], *shares))
        totals[aspect] += reviews
    rows.sort(key=lambda row: (-analysed[row[0]], row[0], row[1] == OTHER, -totals[row[1]], row[1]))
    return frame_of(rows, _SUMMARY)


def opinions(database: Connection, selection: Selection, explain: bool = False) -> pl.DataFrame:
    schema = {**_OPINIONS, "explanation": str} if explain else _OPINIONS
    rows = (
        shown._asdict()
        | opinion_row(shown.field, shown.text, shown.opinion)
        | {"explanation": explain and _explanation(database, shown)}
        for shown in queries.shown_opinions(database, selection)
    )
    return frame_of(([row[name] for name in schema] for row in rows), schema)


def _explanation(database: Connection, shown: ShownOpinion) -> str:
    """What the engine said, and what the whole study then changed."""
    if (first := queries.first_reading(database, shown.id)) is None:
        return "the user's correction"
    read, rule = first
    parts = [explanation_of(read)]
    if read.feature and read.feature != shown.opinion.feature:
        parts.append(
            f"{read.feature.of(shown.text)!r} gave way to a feature commoner in this study"
        )
    if rule:
        parts.append(f"{shown.opinion.polarity} in this study, by the {rule} rule")
    return "; ".join(parts)


def reviews(database: Connection, selection: Selection) -> pl.DataFrame:
    return frame_of(queries.review_rows(database, selection), _REVIEWS)
