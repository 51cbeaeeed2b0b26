"""Layer 3: the user's corrections. They are kept as a list and replayed, so any can be undone."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from reviewlens.records import OTHER
from reviewlens.store.database import Connection


@dataclass(frozen=True, slots=True)
class Correction:
    description: str
    aspects: list[int]
    """The aspects that it changes, or that `features` move to. A regrouping keeps them."""
    label: str | None = None
    hides: bool = False
    features: Sequence[str] = field(default_factory=list)


def corrections(database: Connection) -> list[Correction]:
    rows = database.execute("SELECT json FROM corrections ORDER BY id")
    return [Correction(**json.loads(text)) for (text,) in rows]


def add_correction(database: Connection, correction: Correction) -> None:
    database.execute("INSERT INTO corrections (json) VALUES (?)", [json.dumps(asdict(correction))])
    _apply(database, correction)


def undo_correction(database: Connection) -> Correction | None:
    *earlier, last = corrections(database) or [None]
    database.execute("DELETE FROM corrections WHERE id = (SELECT max(id) FROM corrections)")
    database.execute("UPDATE aspects SET label = name, is_hidden = 0")
    database.execute("DELETE FROM moves")
    for correction in filter(None, earlier):
        _apply(database, correction)
    # An aspect that a move made has no topics, and goes with the last correction that needs it.
    database.execute(
        """DELETE FROM aspects WHERE length(topics) = 0 AND name != ? AND id NOT IN (
            SELECT value FROM corrections, json_each(corrections.json, '$.aspects'))""",
        [OTHER],
    )
    return last


def _apply(database: Connection, correction: Correction) -> None:
    database.executemany(
        "UPDATE aspects SET label = coalesce(?, label), is_hidden = is_hidden OR ? WHERE id = ?",
        ((correction.label, correction.hides, aspect) for aspect in correction.aspects),
    )
    database.executemany(
        "REPLACE INTO moves VALUES (?, ?)",
        ((key, correction.aspects[0]) for key in correction.features),
    )


def aspects_by_label(database: Connection) -> dict[str, list[int]]:
    query = "SELECT label, json_group_array(id) FROM aspects GROUP BY label ORDER BY min(id)"
    return {label: sorted(json.loads(ids)) for label, ids in database.execute(query)}


def hidden_labels(database: Connection) -> set[str]:
    return {label for (label,) in database.execute("SELECT label FROM aspects WHERE is_hidden")}


def label_of_feature(database: Connection, key: str) -> str | None:
    """The aspect that a feature's opinions are mostly shown under."""
    query = """
        SELECT coalesce(
            (SELECT aspect FROM shown WHERE feature = :key GROUP BY aspect ORDER BY count(*) DESC),
            (SELECT label FROM features JOIN aspects ON id = aspect WHERE key = :key))"""
    return database.execute(query, {"key": key}).fetchone()[0]  # type: ignore[no-any-return]
