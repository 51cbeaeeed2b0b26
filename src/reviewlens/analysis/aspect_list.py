"""A study's aspects themselves: what is in each, and which opinion words are tied to it."""

from collections import defaultdict
from typing import Any

import polars as pl

from reviewlens.analysis.tables import frame_of
from reviewlens.extraction.rows import sentence_of
from reviewlens.records import POLARITY_OF_SIGN, Opinion, Span
from reviewlens.store import aspect_queries, counts
from reviewlens.store.database import Connection
from reviewlens.store.shown import Selection
from reviewlens.store.term_counts import commonest_features
from reviewlens.text.phrases import phrase_of

_SHOWN_FEATURES, _LISTED_FEATURES = 8, 40


def features_by_aspect(database: Connection) -> dict[str, dict[str, int]]:
    """The most judged of each aspect, with their reviews."""
    features: dict[str, dict[str, int]] = defaultdict(dict)
    for example, reviews in commonest_features(database, _LISTED_FEATURES):
        typed = (example.opinion.feature or example.opinion.extent).of(example.text)
        features[example.aspect].setdefault(phrase_of(typed).text, reviews)
    return features


def outline(database: Connection) -> dict[str, Any]:
    features = features_by_aspect(database)
    return {
        "totals": counts.overview(database)._asdict(),
        "products": [
            {"name": name, "reviews": count}
            for name, count in counts.analysed_counts(database, Selection()).items()
        ],
        "aspects": [
            {
                "name": name,
                "reviews": reviews,
                "hidden": is_hidden,
                "features": list(features[name].items()),
            }
            for name, reviews, _, is_hidden in aspect_queries.aspect_totals(database)
        ],
    }


def aspects(database: Connection) -> pl.DataFrame:
    features = features_by_aspect(database)
    rows = (
        (
            aspect,
            reviews,
            opinions,
            is_hidden,
            ", ".join(list(features[aspect])[:_SHOWN_FEATURES]),
        )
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
