"""Layer 1: the reviews to read, and what was read in them."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from reviewlens.records import FIELDS, Field, Notes, Opinion, Reading, Review, Span
from reviewlens.store.database import Connection

_CHARACTERS = " + ".join(f"coalesce(length({field}), 0)" for field in FIELDS)
_SAME_TEXTS = f"({', '.join(FIELDS)}) IS (?, ?, ?, ?)"
_LISTED = "(SELECT value FROM json_each(?))"


class StoredReading(NamedTuple):
    review: Review
    reading: Reading
    opinion_ids: list[int]


def to_read(database: Connection, current_models: Collection[str] | None) -> dict[int, int]:
    """The length of each unread review; given `current_models`, of those read by another too."""
    query = f"""
        SELECT id, {_CHARACTERS} FROM reviews WHERE id NOT IN (
            SELECT review FROM readings WHERE ? OR model IN {_LISTED}
        ) ORDER BY id"""
    return dict(
        database.execute(query, [current_models is None, json.dumps(list(current_models or ()))])
    )


def load_reviews(database: Connection, ids: Sequence[int]) -> list[Review]:
    """In the order of `ids`."""
    query = """
        SELECT review_id, name, date, rating, title, text, pros, cons
        FROM json_each(?) AS wanted
        JOIN reviews ON reviews.id = wanted.value JOIN products ON products.id = product
        ORDER BY wanted.key"""
    return [Review(*row) for row in database.execute(query, [json.dumps(list(ids))])]


def save_readings(database: Connection, read: Iterable[tuple[Review, Reading, str | None]]) -> None:
    """Each in place of any earlier one, with the model that made it."""
    # Nothing is found if another command has edited the review in the meantime.
    find = f"SELECT id FROM reviews WHERE review_id = ? AND {_SAME_TEXTS}"
    for review, reading, model in read:
        for (row,) in database.execute(find, [review.review_id, *_texts(review)]).fetchall():
            database.execute("DELETE FROM readings WHERE review = ?", [row])
            _insert(database, row, reading, model)


def adopt_readings(
    database: Connection, read: Iterable[tuple[bytes, Review, Reading, str | None]]
) -> None:
    """Those made elsewhere, for the unread reviews that have their digests."""
    find = f"""
        SELECT reviews.id FROM products JOIN reviews ON product = products.id
        WHERE name = ? AND content = ? AND {_SAME_TEXTS}
            AND reviews.id NOT IN (SELECT review FROM readings)"""
    asked = set()
    for content, review, reading, model in read:
        if (key := (review.product, content, *_texts(review))) not in asked:
            asked.add(key)
            for (row,) in database.execute(find, key).fetchall():
                _insert(database, row, reading, model)


def _texts(review: Review) -> list[str | None]:
    return [getattr(review, field) for field in FIELDS]


def _insert(database: Connection, row: int, reading: Reading, model: str | None) -> None:
    database.execute("INSERT INTO readings VALUES (?, ?, ?, 0)", [row, reading.language, model])
    database.executemany(
        "INSERT INTO opinions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (row, field, *columns_of(own), own.topic, own.notes and own.notes.to_json())
            for field, own in reading.opinions
        ),
    )


def columns_of(opinion: Opinion) -> tuple[Any, ...]:
    """Its four offsets, polarity and confidence."""
    feature, words = opinion.feature or (None, None), opinion.words or (None, None)
    return *feature, *words, opinion.polarity, opinion.confidence


def opinion_of(columns: Sequence[Any], topic: bytes = b"", notes: str | None = None) -> Opinion:
    feature = None if columns[0] is None else Span(columns[0], columns[1])
    words = None if columns[2] is None else Span(columns[2], columns[3])
    own = Notes.from_json(notes) if notes else None
    return Opinion(feature, words, columns[4], columns[5], topic, own)


def load_readings(database: Connection, ids: Sequence[int]) -> list[StoredReading]:
    listed = [json.dumps(list(ids))]
    languages = dict(
        database.execute(f"SELECT review, language FROM readings WHERE review IN {_LISTED}", listed)
    )
    opinions: dict[int, list[tuple[Field, Opinion]]] = defaultdict(list)
    opinion_ids = defaultdict(list)
    query = f"SELECT * FROM opinions WHERE review IN {_LISTED} ORDER BY id"
    for opinion_id, review, field, *columns, topic, notes in database.execute(query, listed):
        opinions[review].append((field, opinion_of(columns, topic, notes)))
        opinion_ids[review].append(opinion_id)
    return [
        StoredReading(review, Reading(languages[row], opinions[row]), opinion_ids[row])
        for row, review in zip(ids, load_reviews(database, ids), strict=True)
    ]


def sample_ids(database: Connection, size: int, is_placed: bool) -> list[int]:
    """Reviews with opinions, chosen and ordered by their digests: the same in any row order."""
    query = """
        SELECT id FROM reviews INDEXED BY reviews_by_content
        WHERE EXISTS (SELECT 1 FROM readings WHERE review = reviews.id AND is_placed = ?)
          AND EXISTS (SELECT 1 FROM opinions WHERE review = reviews.id)
        ORDER BY content LIMIT ?"""
    return [row for (row,) in database.execute(query, [is_placed, size])]


def unplaced_ids(database: Connection) -> list[int]:
    return [row for (row,) in database.execute("SELECT review FROM readings WHERE NOT is_placed")]


def reading_count(database: Connection) -> int:
    return int(database.execute("SELECT count(*) FROM readings").fetchone()[0])
