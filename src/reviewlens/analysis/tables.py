"""The summary, the opinions and the reviews, as data frames."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import polars as pl

from reviewlens.extraction.rows import explanation_of, opinion_row
from reviewlens.records import FIELDS, OTHER, POLARITIES
from reviewlens.store import counts, queries
from reviewlens.store import sources as stored_sources
from reviewlens.store.counts import Count
from reviewlens.store.database import Connection
from reviewlens.store.queries import ALL_ROWS, Page, ShownOpinion
from reviewlens.store.shown import Selection
from reviewlens.store.term_counts import commonest_said
from reviewlens.text.phrases import gist_of, phrase_of

Schema = Mapping[str, type]

COUNTED: Schema = {
    **dict.fromkeys((*POLARITIES, "reviews", "analysed"), int),
    **dict.fromkeys(("positive_share", "negative_share"), float),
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


def counted_columns(count: Count, analysed: int, selection: Selection) -> list[float | None]:
    wanted = selection.polarities_of(count.aspect)
    shown = [getattr(count, polarity) if polarity in wanted else None for polarity in POLARITIES]
    return [*shown, count.reviews, analysed, *(n and round(n / analysed, 4) for n in shown[:2])]


def summary(database: Connection, selection: Selection) -> pl.DataFrame:
    """Counts of reviews. A polarity that was not asked for is null.

    The most reviewed product comes first, and within each, the aspects most judged in the study.
    """
    analysed = counts.analysed_counts(database, selection)
    whole = replace(selection, aspects=dict.fromkeys(selection.aspects, ()), polarities=POLARITIES)
    rows: list[tuple[Any, ...]] = []
    totals: Counter[str] = Counter()
    for count in counts.aspect_counts(database, whole):
        rows.append(
            (
                count.product,
                count.aspect,
                *counted_columns(count, analysed[count.product], selection),
            )
        )
        totals[count.aspect] += count.reviews
    rows.sort(key=lambda row: (-analysed[row[0]], row[0], row[1] == OTHER, -totals[row[1]], row[1]))
    return frame_of(rows, {"product": str, "aspect": str, **COUNTED})


def opinions(
    database: Connection, selection: Selection, explain: bool = False, page: Page = ALL_ROWS
) -> pl.DataFrame:
    schema = {**_OPINIONS, "explanation": str} if explain else _OPINIONS
    rows = (
        shown._asdict()
        | opinion_row(shown.field, shown.text, shown.opinion)
        | {"explanation": explain and _explanation(database, shown)}
        for shown in queries.shown_opinions(database, selection, page)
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


def reviews(database: Connection, selection: Selection, page: Page = ALL_ROWS) -> pl.DataFrame:
    return frame_of(queries.review_rows(database, selection, page), _REVIEWS)


def phrases(
    database: Connection, selection: Selection, most: int = 10, by_product: bool = False
) -> pl.DataFrame:
    """What exactly is said under each aspect and polarity, and by how many reviews."""
    rows = []
    for example, total in commonest_said(database, selection, most, by_product):
        words = (example.opinion.words or example.opinion.extent).of(example.text)
        phrase = gist_of(phrase_of(words)).text[:80] or words[:80]
        rows.append((example.product, example.aspect, example.opinion.polarity, phrase, total))
    table = frame_of(
        rows, {**dict.fromkeys(("product", "aspect", "polarity", "phrase"), str), "reviews": int}
    )
    return (table if by_product else table.drop("product")).sort(
        "aspect", "polarity", maintain_order=True
    )


def sources(database: Connection) -> pl.DataFrame:
    schema = {"source": str, "location": str, "reviews": int, "skipped": int, "rating_scale": float}
    return frame_of((row[1:] for row in stored_sources.source_rows(database)), schema)


def skipped(database: Connection) -> pl.DataFrame:
    return frame_of(
        stored_sources.skipped_rows(database), {"source": str, "line": int, "reason": str}
    )
