"""Layer 3: the user's corrections. They are kept as a list and replayed, so any can be undone."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from reviewlens.records import FIELDS, OTHER, Opinion
from reviewlens.store.database import Connection
from reviewlens.store.readings import opinion_of

_SAME_OPINION = 2


@dataclass(frozen=True, slots=True)
class Correction:
    description: str
    aspects: Sequence[int] = ()
    """Those that it changes, or that `features` or `added` go to. A regrouping keeps them."""
    products: Sequence[int] = ()
    label: str | None = None
    hides: bool = False
    features: Sequence[str] = ()
    text: Sequence[str] = ()
    """The review's id, the field and its text, for a correction of an opinion. It lapses if the
    text is edited."""
    removed: Sequence[int | None] = ()
    """That opinion's four offsets."""
    added: Sequence[object] = ()
    """Its replacement's offsets, polarity, confidence, feature key, and the key of what it says."""


def corrections(database: Connection) -> list[Correction]:
    rows = database.execute("SELECT json FROM corrections ORDER BY id")
    return [Correction(**json.loads(text)) for (text,) in rows]


def add_correction(database: Connection, correction: Correction) -> None:
    database.execute("INSERT INTO corrections (json) VALUES (?)", [json.dumps(asdict(correction))])
    _apply(database, correction)


def undo_correction(database: Connection) -> Correction | None:
    made = corrections(database)
    database.execute("DELETE FROM corrections WHERE id = (SELECT max(id) FROM corrections)")
    replay(database)
    # An aspect that a move made has no topics, and goes with the last correction that needs it.
    database.execute(
        """DELETE FROM aspects WHERE length(topics) = 0 AND name != ? AND id NOT IN (
            SELECT value FROM corrections, json_each(corrections.json, '$.aspects'))""",
        [OTHER],
    )
    return made[-1] if made else None


def replay(database: Connection) -> None:
    database.execute("UPDATE aspects SET label = name, is_hidden = 0")
    database.execute("UPDATE products SET label = name")
    database.execute("DELETE FROM moves")
    database.execute("DELETE FROM placements WHERE opinion IS NULL")
    database.execute("UPDATE placements SET is_removed = 0 WHERE is_removed")
    for correction in corrections(database):
        _apply(database, correction)


def _apply(database: Connection, correction: Correction) -> None:
    database.executemany(
        "UPDATE aspects SET label = coalesce(?, label), is_hidden = is_hidden OR ? WHERE id = ?",
        ((correction.label, correction.hides, aspect) for aspect in correction.aspects),
    )
    database.executemany(
        "UPDATE products SET label = ? WHERE id = ?",
        ((correction.label, row) for row in correction.products),
    )
    database.executemany(
        "REPLACE INTO moves VALUES (?, ?)",
        ((key, correction.aspects[0]) for key in correction.features),
    )
    if correction.text:
        _apply_to_opinion(database, correction)


def _apply_to_opinion(database: Connection, correction: Correction) -> None:
    review_id, field, text = correction.text
    find = f"""
        SELECT id FROM reviews JOIN readings ON review = id
        WHERE review_id = ? AND {FIELDS[FIELDS.index(field)]} = ? AND is_placed"""
    if (review := database.execute(find, [review_id, text]).fetchone()) is None:
        return
    query = """
        SELECT id, feature_start, feature_end, opinion_start, opinion_end, polarity, confidence
        FROM placements WHERE review = ? AND field = ? AND NOT is_removed"""
    standing = {
        row: opinion_of(columns) for row, *columns in database.execute(query, [review[0], field])
    }
    # Another model may draw the spans otherwise, or find what the user had added.
    for offsets in filter(None, (correction.removed, correction.added[:4])):
        wanted = opinion_of([*offsets, "neutral", 1])
        likeness = {row: _likeness(opinion, wanted) for row, opinion in standing.items()}
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best and likeness[best] >= (1 if offsets is correction.removed else _SAME_OPINION):
            database.execute("UPDATE placements SET is_removed = 1 WHERE id = ?", [best])
            del standing[best]
    if correction.added:
        database.execute(
            "INSERT INTO placements VALUES (NULL, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            [*review, field, *correction.added, correction.aspects[0]],
        )


def _likeness(first: Opinion, second: Opinion) -> float:
    """1 for each of the two spans that overlaps, and a little more where it is the same."""
    if first.words and second.words and not first.words.overlaps(second.words):
        return 0
    pairs = ((first.feature, second.feature), (first.words, second.words))
    return sum(
        1.1 if ours == theirs else bool(ours and theirs and ours.overlaps(theirs))
        for ours, theirs in pairs
    )


def products_by_label(database: Connection) -> dict[str, list[int]]:
    query = "SELECT label, json_group_array(id) FROM products GROUP BY label ORDER BY label"
    return {label: json.loads(ids) for label, ids in database.execute(query)}


def aspects_by_label(database: Connection) -> dict[str, list[int]]:
    query = "SELECT label, json_group_array(id) FROM aspects GROUP BY label ORDER BY min(id)"
    return {label: sorted(json.loads(ids)) for label, ids in database.execute(query)}
