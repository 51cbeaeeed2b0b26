"""A study's aspects themselves: what is in each, and which opinion words are tied to it."""

from collections import defaultdict

import polars as pl

from reviewlens.analysis.tables import frame_of
from reviewlens.aspects.mentions import phrase_of
from reviewlens.store import queries
from reviewlens.store.database import Connection

_SHOWN_FEATURES = 8


def features_by_aspect(database: Connection) -> dict[str, list[str]]:
    """The most judged first."""
    features = defaultdict(list)
    for aspect, typed, _ in queries.feature_counts(database):
        features[aspect].append(phrase_of(typed).text)
    return features


def aspects(database: Connection) -> pl.DataFrame:
    features = features_by_aspect(database)
    rows = (
        (aspect, reviews, opinions, bool(is_hidden), ", ".join(features[aspect][:_SHOWN_FEATURES]))
        for aspect, reviews, opinions, is_hidden in queries.aspect_totals(database)
    )
    return frame_of(
        rows, {"aspect": str, "reviews": int, "opinions": int, "hidden": bool, "features": str}
    )


def associations(database: Connection) -> pl.DataFrame:
    return frame_of(
        queries.association_rows(database), {"opinion": str, "aspect": str, "strength": float}
    )
