"""The user's corrections to single opinions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reviewlens.analysis import tables
from reviewlens.analysis.selection import aspect_named
from reviewlens.aspects.mentions import mentions_of
from reviewlens.aspects.placement import place
from reviewlens.aspects.settings import AspectSettings
from reviewlens.errors import StudyError
from reviewlens.extraction.rows import Label, opinion_of_label
from reviewlens.records import FIELDS, Field, Opinion, Reading, Review
from reviewlens.store import aspect_queries, corrections, queries
from reviewlens.store.corrections import Correction
from reviewlens.store.database import Connection
from reviewlens.store.grouping import aspect_ids, load_grouping
from reviewlens.store.readings import columns_of
from reviewlens.store.shown import Selection


def correcting(
    database: Connection, review_id: str, old: Label | None, new: Label | None
) -> Correction:
    """`old` alone is deleted, and `new` alone is added."""
    row = (
        next(queries.review_rows(database, Selection(review_id=review_id)), None)
        if review_id
        else None
    )
    if row is None or row[-1] is None:
        raise StudyError(
            f"The study has no analysed review {review_id!r}. `reviews STUDY` lists them."
        )
    review, language = Review(*row[:-2]), row[-2]
    field: Field = (old or new or {}).get("field", "text")
    if (text := dict(review.fields()).get(field)) is None or not (old or new):
        raise StudyError(
            f"Give an opinion in one of this review's fields: {', '.join(dict(review.fields()))}."
        )
    try:
        removed = (
            columns_of(opinion_of_label({**old, "polarity": "neutral"}, text))[:4] if old else ()
        )
        added = opinion_of_label(new, text) if new else None
    except ValueError as error:
        raise StudyError(f"That opinion does not fit review {review_id!r}: {error}.") from error
    shown = queries.shown_opinions(database, Selection(review_id=review_id))
    if removed and not any((s.field, columns_of(s.opinion)[:4]) == (field, removed) for s in shown):
        raise StudyError(
            f"Review {review_id!r} has no such opinion. It may have been corrected already."
        )
    verb = "changed" if old and new else "deleted" if old else "added"
    correction = Correction(
        f"{verb} an opinion in review {review_id!r}", text=[review_id, field, text], removed=removed
    )
    if added and new:
        return _adding(database, correction, review, language, field, added, new.get("aspect"))
    return correction


def _adding(
    database: Connection,
    correction: Correction,
    review: Review,
    language: str,
    field: Field,
    opinion: Opinion,
    aspect: str | None,
) -> Correction:
    (mention,) = mentions_of([(review, Reading(language, [(field, opinion)]))])
    found = aspect_ids(database)[
        place([mention], load_grouping(database, False), AspectSettings())[0]
    ]
    ids = (
        corrections.aspects_by_label(database)[aspect_named(database, aspect)]
        if aspect
        else [found]
    )
    # With no key, it stays where the user has put it, wherever its feature is moved.
    is_moved = aspect and aspect_queries.label_of_feature(database, mention.feature.key) != aspect
    key = None if is_moved else mention.feature.key or None
    return replace(
        correction,
        aspects=[found if found in ids else ids[0]],
        added=[*columns_of(opinion), key, mention.said.key],
    )


def corrected_reviews(database: Connection) -> Iterator[dict[str, Any]]:
    """The reviews whose opinions were corrected, as labelled data for `train` and `evaluate`."""
    for review_id in dict.fromkeys(c.text[0] for c in corrections.corrections(database) if c.text):
        own = Selection(review_id=review_id)
        for review in (
            tables.reviews(database, own).select("review_id", *FIELDS).iter_rows(named=True)
        ):
            opinions = tables.opinions(database, own).drop(
                "review_id", "product", "date", "confidence", "sentence"
            )
            yield review | {"opinions": opinions.to_dicts()}
