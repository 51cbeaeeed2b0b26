"""The study again as arrays, so that a million reviews can be counted or searched at once.

Each part of each block of reviews is kept until a trigger in blocks.sql drops it. One that is
missing is worked out when it is asked for, so answers never wait on `fill` to be right.
"""

import hashlib
import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewlens.extraction.rows import sentence_of
from reviewlens.records import FIELDS, POLARITIES
from reviewlens.store.database import Connection, remembered, writing
from reviewlens.store.readings import opinion_of
from reviewlens.text.languages import folded

Records = NDArray[Any]

SIZE = 1024
ABSENT, UNFINISHED, NOT_ANALYSED, ANALYSED = range(4)
"""The states of a review id."""

_POLARITY = "CASE polarity " + "".join(f"WHEN '{p}' THEN {n} " for n, p in enumerate(POLARITIES))
_STATE = f"iif(is_placed, iif(model NOT NULL, {ANALYSED}, {NOT_ANALYSED}), {UNFINISHED})"
_DAY = "coalesce(CAST(julianday(date) - julianday('0000-12-31') AS INTEGER), 0)"

_OF_REVIEWS = {
    "reviews": {"product": ("product", "<u4"), "day": (_DAY, "<u4"), "state": (_STATE, "u1")},
    "ratings": {"rating": ("rating", "<f8"), "source": ("source", "<u4")},
}
"""Parts with a record for every id, used or not. A day is a date's ordinal, or 0 for none."""
_OF_OPINIONS = {
    "verdicts": {
        "review": ("review", "<u4"),
        "aspect": ("aspect", "<u2"),
        "polarity": (f"{_POLARITY} END", "u1"),
        "sureness": ("min(round(confidence * 5), 4)", "u1"),
    },
    "ids": {"id": ("id", "<i8")},
    "features": {"key": ("mark(feature)", "<i8"), "is_named": ("feature_start NOT NULL", "?")},
    "said": {
        "key": ("mark(said)", "<i8"),
        "length": ("coalesce(opinion_end - opinion_start, 0)", "<u4"),
    },
}
"""Parts with a record for every opinion that stands, all in order of review and place."""
_COLUMNS = _OF_REVIEWS | _OF_OPINIONS
_IN_BLOCK = f"BETWEEN :block * {SIZE} AND :block * {SIZE} + {SIZE - 1}"
_OPINIONS = f"""
    FROM placements WHERE review {_IN_BLOCK} AND NOT is_removed
    ORDER BY review, field != 'title', field DESC,
        min(coalesce(feature_start, opinion_start), coalesce(opinion_start, feature_start)), id"""


@lru_cache(maxsize=50_000)
def mark(key: str | None) -> int:
    """A term's key as a number, or 0 for none."""
    digest = hashlib.blake2b(key.encode(), digest_size=8).digest() if key else b""
    return int.from_bytes(digest, signed=True)


@contextmanager
def updating(path: Path) -> Iterator[Connection]:
    """A transaction that leaves the study quick to ask."""
    with writing(path) as database:
        yield database
        fill(database)


def fill(database: Connection) -> None:
    kept = set(database.execute("SELECT block, part FROM blocks"))
    for block in range(_block_count(database)):
        for part in (*_COLUMNS, "text"):
            if (block, part) not in kept:
                content = _made(database, part, block)
                database.execute("INSERT INTO blocks VALUES (?, ?, ?)", [block, part, content])


@remembered
def records(database: Connection, part: str) -> Records:
    return np.frombuffer(b"".join(_contents(database, part)), _record_type(part))


def texts(database: Connection) -> Iterator[tuple[bytes, Records, Records]]:
    """For each block: its folded text in UTF-8; then, in code points, where each review starts,
    and each opinion's sentence as (start, end)."""
    for content in _contents(database, "text"):
        opinions = int.from_bytes(content[:4], "little")
        places = np.frombuffer(content, "<u4", SIZE + 2 * opinions, 4)
        yield content[4 + places.nbytes :], places[:SIZE], places[SIZE:].reshape(-1, 2)


def _block_count(database: Connection) -> int:
    return int(database.execute("SELECT max(id) FROM reviews").fetchone()[0] or 0) // SIZE + 1


def _contents(database: Connection, part: str) -> Iterator[bytes]:
    query = "SELECT content FROM blocks WHERE block = ? AND part = ?"
    for block in range(_block_count(database)):
        kept = database.execute(query, [block, part]).fetchone()
        yield kept[0] if kept else _made(database, part, block)


def _record_type(part: str) -> np.dtype[Any]:
    return np.dtype([(name, kind) for name, (_, kind) in _COLUMNS[part].items()])


def _made(database: Connection, part: str, block: int) -> bytes:
    if part == "text":
        return _searchable(database, block)
    values, kind = ", ".join(value for value, _ in _COLUMNS[part].values()), _record_type(part)
    if part in _OF_OPINIONS:
        database.create_function("mark", 1, mark)
        rows = database.execute(f"SELECT {values} {_OPINIONS}", {"block": block})
        return np.fromiter(rows, kind).tobytes()
    query = f"""
        SELECT id % {SIZE}, {values} FROM reviews LEFT JOIN readings ON review = id
        WHERE id {_IN_BLOCK}"""
    made = np.zeros(SIZE, kind)
    for place, *own in database.execute(query, {"block": block}):
        made[place] = tuple(own)
    return made.tobytes()


def _searchable(database: Connection, block: int) -> bytes:
    """Folding changes lengths, so each text is folded in pieces, cut at its opinions' sentences."""
    query = f"SELECT id, {', '.join(FIELDS)} FROM reviews WHERE id {_IN_BLOCK}"
    reviews = {row: own for row, *own in database.execute(query, {"block": block})}
    query = "SELECT review, field, feature_start, feature_end, opinion_start, opinion_end"
    opinions = defaultdict(list)
    for review, field, *offsets in database.execute(query + _OPINIONS, {"block": block}):
        opinions[review, field].append(opinion_of([*offsets, "neutral", 1]))
    whole, starts, sentences = io.StringIO(newline=""), [], []
    for review in range(block * SIZE, (block + 1) * SIZE):
        starts.append(whole.tell())
        for field, text in zip(FIELDS, reviews.get(review, ()), strict=False):
            if text:
                spans = [sentence_of(text, opinion) for opinion in opinions[review, field]]
                cuts = sorted({0, len(text), *(edge for span in spans for edge in span)})
                places = {0: whole.tell()}
                for start, end in pairwise(cuts):
                    whole.write(folded(text[start:end]))
                    places[end] = whole.tell()
                sentences += [places[edge] for span in spans for edge in span]
                whole.write("\n")
    header = np.array([len(sentences) // 2, *starts, *sentences], "<u4")
    return header.tobytes() + whole.getvalue().encode()
