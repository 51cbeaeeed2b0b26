"""What is in a study's aspects, and what it has learned of opinion words."""

from typing import Any

from reviewlens.store.database import Connection
from reviewlens.store.queries import FIELD_TEXT


def feature_counts(database: Connection) -> list[tuple[str, str, int]]:
    """Aspect, a feature as one review typed it, and how many reviews judge that feature there.

    A pruned feature is listed only under `overall`, wherever its opinions went.
    """
    query = f"""
        SELECT aspect, {FIELD_TEXT}, feature_start, feature_end, total FROM (
            SELECT aspect, feature, min(id), review, field, feature_start, feature_end,
                count(DISTINCT review) AS total
            FROM shown WHERE feature NOT NULL AND feature_start NOT NULL AND (
                aspect = (SELECT label FROM aspects ORDER BY id) OR feature IN (SELECT
                    feature FROM moves)
                OR feature NOT IN (SELECT key FROM features WHERE aspect = (SELECT min(id)
                    FROM aspects))
            ) GROUP BY aspect, feature
        ) JOIN reviews ON reviews.id = review ORDER BY total DESC, feature"""
    rows = database.execute(query)
    return [(aspect, text[start:end], total) for aspect, text, start, end, total in rows]


def aspect_totals(database: Connection) -> list[tuple[str, int, int, bool]]:
    """Aspect, the reviews that judge it, its opinions, and whether it is hidden."""
    query = """
        SELECT aspect, count(DISTINCT review) AS total, count(*), max(is_hidden) FROM shown
        GROUP BY aspect ORDER BY total DESC, aspect"""
    return database.execute(query).fetchall()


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
