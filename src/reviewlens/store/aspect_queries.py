"""What is in a study's aspects, and what it has learned of opinion words."""

from typing import Any

import numpy as np

from reviewlens.store import shown
from reviewlens.store.blocks import mark, records
from reviewlens.store.counts import judgements
from reviewlens.store.database import Connection
from reviewlens.store.queries import FIELD_TEXT


def aspect_totals(database: Connection) -> list[tuple[str, int, int, bool]]:
    """Aspect, the reviews that judge it, its opinions, and whether it is hidden."""
    (names, places), hidden = shown.aspects(database), shown.hidden_labels(database)
    reviews = np.bincount(judgements(database, np.ones(len(places), bool)).aspect)
    opinions = np.bincount(places)
    return [
        (names[at], int(reviews[at]), int(opinions[at]), names[at] in hidden)
        for at in np.argsort(-reviews, stable=True)
        if reviews[at]
    ]


def label_of_feature(database: Connection, key: str) -> str | None:
    """The aspect that a feature's opinions are mostly shown under."""
    names, places = shown.aspects(database)
    if key and len(own := places[records(database, "features")["key"] == mark(key)]):
        return names[np.bincount(own).argmax()]
    query = "SELECT max(label) FROM features JOIN aspects ON id = aspect WHERE key = ?"
    return database.execute(query, [key]).fetchone()[0]


def association_rows(database: Connection) -> list[tuple[str, str, float]]:
    query = """
        SELECT words, label, max(strength) AS strongest FROM associations JOIN aspects ON
            id = aspect
        WHERE NOT is_hidden GROUP BY words, label ORDER BY label, strongest DESC, words"""
    return database.execute(query).fetchall()


def context_rows(database: Connection) -> list[tuple[Any, ...]]:
    """Word, sign, rule, votes for and against; then a text with the feature in it and one that
    shows the rule, each with its offsets."""
    query = f"""
        WITH quoted AS NOT MATERIALIZED (
            SELECT placements.*, {FIELD_TEXT} AS whole FROM placements JOIN reviews ON
                reviews.id = review
        )
        SELECT word, sign, rule, agreeing, against, own.whole, own.feature_start, own.feature_end,
            shows.whole, shows.opinion_start, shows.opinion_end
        FROM context_polarities AS learned
        JOIN (SELECT feature, word, min(opinion) AS first FROM context_words GROUP BY 1, 2)
            USING (feature, word)
        JOIN quoted AS own ON own.opinion = first
        JOIN quoted AS shows ON shows.opinion = example
        ORDER BY agreeing DESC, learned.feature, word"""
    return database.execute(query).fetchall()
