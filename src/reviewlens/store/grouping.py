"""Layer 2: the aspects, their features, and the place of each opinion."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from reviewlens.aspects.grouping import IN_OTHER, Aspect, Association, Grouping
from reviewlens.aspects.mentions import Mention
from reviewlens.records import TOPIC_SIZE, Opinion
from reviewlens.store.database import Connection
from reviewlens.store.readings import columns_of


def aspect_ids(database: Connection) -> list[int]:
    """In the order of a grouping's aspects."""
    return [row for (row,) in database.execute("SELECT id FROM aspects ORDER BY id")]


def load_grouping(database: Connection, is_closed: bool) -> Grouping:
    features = defaultdict(list)
    for key, aspect in database.execute("SELECT key, aspect FROM features ORDER BY key"):
        features[aspect].append(key)
    aspects = [
        Aspect(label, np.frombuffer(topics, "<f4").reshape(-1, TOPIC_SIZE), features[row], name)
        for row, name, label, topics in database.execute(
            "SELECT id, name, label, topics FROM aspects ORDER BY id"
        )
    ]
    ids = aspect_ids(database)
    associations = [
        Association(key, words, ids.index(aspect), strength)
        for key, words, aspect, strength in database.execute("SELECT * FROM associations")
    ]
    return Grouping(aspects, associations, is_closed)


def add_aspect(database: Connection, aspect: Aspect) -> int:
    insert = "INSERT INTO aspects (name, label, topics) VALUES (?, ?, ?) RETURNING id"
    (row,) = database.execute(
        insert, [aspect.name, aspect.name, aspect.topics.astype("<f4").tobytes()]
    ).fetchone()
    database.executemany(
        "REPLACE INTO features VALUES (?, ?)", ((key, row) for key in aspect.features)
    )
    return int(row)


def save_topics(database: Connection, grouping: Grouping) -> None:
    topics = (aspect.topics.astype("<f4").tobytes() for aspect in grouping.aspects)
    database.executemany(
        "UPDATE aspects SET topics = ? WHERE id = ?", zip(topics, aspect_ids(database), strict=True)
    )


def save_grouping(database: Connection, grouping: Grouping) -> None:
    """`grouping` extends the stored one. Earlier opinions follow a feature to its new aspect."""
    ids = aspect_ids(database)
    before = dict(database.execute("SELECT key, aspect FROM features"))
    ids += [add_aspect(database, aspect) for aspect in grouping.aspects[len(ids) :]]
    after = {
        key: row
        for row, aspect in zip(ids, grouping.aspects, strict=True)
        for key in aspect.features
    }
    database.execute("DELETE FROM features")
    database.executemany("INSERT INTO features VALUES (?, ?)", after.items())
    database.executemany(
        "UPDATE placements SET aspect = ? WHERE feature = ?",
        (
            (row, key)
            for key, row in after.items()
            if before.get(key) != row and row > ids[IN_OTHER]
        ),
    )
    database.execute("DELETE FROM associations")
    database.executemany(
        "INSERT INTO associations VALUES (?, ?, ?, ?)",
        ((tie.key, tie.words, ids[tie.aspect], tie.strength) for tie in grouping.associations),
    )


def forget_grouping(database: Connection, kept: Collection[int]) -> None:
    """Every aspect but `overall`, `other` and `kept`, and every opinion's place."""
    listed = json.dumps([*aspect_ids(database)[: IN_OTHER + 1], *kept])
    database.execute(
        "DELETE FROM aspects WHERE id NOT IN (SELECT value FROM json_each(?))", [listed]
    )
    database.execute("DELETE FROM features WHERE aspect = (SELECT min(id) FROM aspects)")
    database.execute("DELETE FROM placements")
    database.execute("DELETE FROM context_words")
    database.execute("UPDATE readings SET is_placed = 0")


def reviews_in_other(database: Connection) -> list[int]:
    query = "SELECT DISTINCT review FROM placements WHERE aspect = ?"
    return [row for (row,) in database.execute(query, [aspect_ids(database)[IN_OTHER]])]


def save_placements(
    database: Connection,
    reviews: Sequence[int],
    placed: Iterable[tuple[int, Opinion, Mention, int]],
) -> None:
    """`placed` has each opinion's id, itself, its mention and its place in the grouping. An opinion
    that has an aspect already keeps it, unless that is `other`."""
    ids = aspect_ids(database)
    database.executemany(
        f"""
        INSERT INTO placements
        SELECT NULL, id, review, field, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0
        FROM opinions WHERE id = ?
        ON CONFLICT DO UPDATE SET aspect = excluded.aspect WHERE aspect = {ids[IN_OTHER]:d}""",
        (
            (*columns_of(opinion), mention.feature.key or None, mention.said.key, ids[place], row)
            for row, opinion, mention, place in placed
        ),
    )
    database.executemany(
        "UPDATE readings SET is_placed = 1 WHERE review = ?", ((row,) for row in reviews)
    )
