"""Layer 2: the evidence on context words, and the polarities learned from it."""

from collections.abc import Iterable, Mapping

from reviewlens.aspects.context_polarity import Evidence, Learned, Pair
from reviewlens.aspects.grouping import IN_OTHER
from reviewlens.store.database import Connection
from reviewlens.store.grouping import aspect_ids


def save_context_words(
    database: Connection,
    words: Iterable[tuple[int, str, str, bool]],
    links: Iterable[tuple[int, int, int, str]],
) -> None:
    """`words`: opinion, feature key, word, is it negated. `links`: opinion, other, turn, rule."""
    database.executemany("INSERT OR IGNORE INTO context_words VALUES (?, ?, ?, 1 - 2 * ?)", words)
    database.executemany("INSERT OR IGNORE INTO context_links VALUES (?, ?, ?, ?)", links)


def evidence(database: Connection) -> list[Evidence]:
    query = """
        SELECT own.feature, own.word, other.feature, other.word,
            link.turn * own.turn * coalesce(other.turn, iif(polarity = 'positive', 1, -1)) AS vote,
            rule, count(*), min(link.opinion)
        FROM context_links AS link
        JOIN context_words AS own USING (opinion)
        JOIN opinions ON opinions.id = link.other
        LEFT JOIN context_words AS other ON other.opinion = link.other
        GROUP BY 1, 2, 3, 4, vote, rule"""
    return [
        Evidence(
            Pair(feature, word), Pair(other_feature, other_word) if other_word else None, *rest
        )
        for feature, word, other_feature, other_word, *rest in database.execute(query)
    ]


def pair_aspects(database: Connection) -> dict[Pair, int | None]:
    """An implicit opinion's word has no one aspect."""
    query = """
        SELECT words.feature, word, iif(min(aspect) > ? AND words.feature != '', min(aspect), NULL)
        FROM context_words AS words JOIN placements USING (opinion) GROUP BY 1, 2"""
    rows = database.execute(query, [aspect_ids(database)[IN_OTHER]])
    return {Pair(feature, word): aspect for feature, word, aspect in rows}


def save_learned(database: Connection, learned: Mapping[Pair, Learned]) -> None:
    """An opinion whose pair is not learned goes back to the polarity that it was read with."""
    database.execute("DELETE FROM context_polarities")
    database.executemany(
        "INSERT INTO context_polarities VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((*pair, *own) for pair, own in learned.items()),
    )
    database.execute(
        """
        UPDATE placements SET polarity = settled.polarity FROM (
            SELECT opinion, CASE sign * turn WHEN 1 THEN 'positive' WHEN -1 THEN 'negative'
                ELSE opinions.polarity END AS polarity
            FROM context_words JOIN opinions ON id = opinion
            LEFT JOIN context_polarities USING (feature, word)
        ) AS settled
        WHERE settled.opinion = placements.opinion AND settled.polarity != placements.polarity"""
    )
