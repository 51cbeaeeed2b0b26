"""A study's aspects themselves: what is in each, and which opinion words are tied to it."""

from collections import defaultdict

import polars as pl

from reviewlens.analysis.tables import frame_of
from reviewlens.aspects.mentions import phrase_of
from reviewlens.extraction.rows import sentence_of
from reviewlens.records import POLARITY_OF_SIGN, Opinion, Span
from reviewlens.store import aspect_queries
from reviewlens.store.database import Connection

_SHOWN_FEATURES = 8


def features_by_aspect(database: Connection) -> dict[str, list[str]]:
    """The most judged first."""
    features = defaultdict(list)
    for aspect, typed, _ in aspect_queries.feature_counts(database):
        features[aspect].append(phrase_of(typed).text)
    return features


def aspects(database: Connection) -> pl.DataFrame:
    features = features_by_aspect(database)
    rows = (
        (aspect, reviews, opinions, bool(is_hidden), ", ".join(features[aspect][:_SHOWN_FEATURES]))
        for aspect, reviews, opinions, is_hidden in aspect_queries.aspect_totals(database)
    )
    return frame_of(
        rows, {"aspect": str, "reviews": int, "opinions": int, "hidden": bool, "features": str}
    )


def associations(database: Connection) -> pl.DataFrame:
    return frame_of(
        aspect_queries.association_rows(database),
        {"opinion": str, "aspect": str, "strength": float},
    )


def context_polarities(database: Connection) -> pl.DataFrame:
    rows = []
    for word, sign, rule, agreeing, against, *quotes in aspect_queries.context_rows(database):
        text, start, end, example, *words = quotes
        feature = None if start is None else phrase_of(text[start:end]).text
        sentence = sentence_of(example, Opinion(None, Span(*words), "neutral")).of(example)
        rows.append((feature, word, POLARITY_OF_SIGN[sign], rule, agreeing, against, sentence))
    texts = dict.fromkeys(("feature", "word", "polarity", "rule"), str)
    return frame_of(rows, {**texts, "agreeing": int, "against": int, "example": str})
