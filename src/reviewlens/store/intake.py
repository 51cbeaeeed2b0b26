"""Adds an export's reviews, less those that the study already has."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache

from reviewlens.progress import counted
from reviewlens.records import FIELDS
from reviewlens.sources.identity import Row, digest, is_distinctive
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.reviews import Export
from reviewlens.store.database import Connection
from reviewlens.store.sources import record_source

_VALUES = ("date", "rating", *FIELDS)


@dataclass(slots=True)
class Intake:
    """What became of the rows. Each is counted once."""

    added: int = 0
    edited: int = 0
    already_there: int = 0
    repeated: int = 0
    without_text: int = 0
    problems: list[str] = field(default_factory=list)
    """Why a source was read only in part, or not at all."""

    def __str__(self) -> str:
        others = {
            "edited and read again": self.edited,
            "already in the study": self.already_there,
            "repeated in the file and stored once": self.repeated,
            "skipped for having no text": self.without_text,
        }
        rest = "".join(f"; {count:,} {what}" for what, count in others.items() if count)
        return f"Added {counted(self.added, 'review')}{rest}."


def add_export(
    database: Connection,
    export: Export,
    location: str | None,
    options: SourceOptions,
    intake: Intake,
) -> None:
    rows = [row for row in export.rows if not row.is_repeat]
    intake.repeated += len(export.rows) - len(rows)
    intake.without_text += len(export.skipped)
    source = record_source(database, export, location, options)
    intake.problems += filter(None, [export.problem])
    renamed = _product_holding(database, rows) if export.product_from_name else None
    product_of = cache(lambda name: renamed or _product(database, name))
    # A stored review answers for one row only, so that two who both wrote "Good" stay two.
    claimed: set[int] = set()
    candidates: dict[tuple[int, bytes], list[tuple[int, str | None]]] = {}
    unknown = []
    for row in rows:
        if (known := _with_source_id(database, product_of(row.review.product), row)) is None:
            unknown.append(row)
            continue
        claimed.add(known[0])
        if known[1] != row.content and _update(database, known[0], source, row, export.columns):
            intake.edited += 1
        else:
            intake.already_there += 1
    for row in unknown:
        key = product_of(row.review.product), row.content
        if key not in candidates:
            query = "SELECT id, source_id FROM reviews WHERE product = ? AND content = ?"
            candidates[key] = [
                twin for twin in database.execute(query, key) if twin[0] not in claimed
            ]
        if _claim_twin(database, candidates[key], row):
            intake.already_there += 1
        else:
            _insert(database, source, key[0], row)
            intake.added += 1


def _product(database: Connection, name: str) -> int:
    database.execute("INSERT OR IGNORE INTO products VALUES (NULL, ?, ?)", [name, name])
    return int(database.execute("SELECT id FROM products WHERE name = ?", [name]).fetchone()[0])


def _product_holding(database: Connection, rows: list[Row]) -> int | None:
    """A file that only has its name for a product, and mostly the reviews of one, is that
    product's."""
    named = (
        database.execute("SELECT 1 FROM products WHERE name = ?", [rows[0].review.product])
        if rows
        else None
    )
    if named is None or named.fetchone():
        return None
    query = "SELECT DISTINCT product FROM reviews WHERE content = ?"
    telling = [row.content for row in rows if is_distinctive(row.review)]
    shared = Counter(
        product for content in telling for (product,) in database.execute(query, [content])
    )
    for product, count in shared.most_common(1):
        (size,) = database.execute(
            "SELECT count(*) FROM reviews WHERE product = ?", [product]
        ).fetchone()
        if count >= 3 and count > min(len(telling), size) / 2:
            return int(product)
    return None


def _with_source_id(database: Connection, product: int, row: Row) -> tuple[int, bytes] | None:
    query = "SELECT id, content FROM reviews WHERE product = ? AND source_id = ?"
    return database.execute(query, [product, row.source_id]).fetchone() if row.source_id else None


def _claim_twin(database: Connection, twins: list[tuple[int, str | None]], row: Row) -> bool:
    """Takes a stored review of the same content, unless the two have different ids."""
    for place in reversed(range(len(twins))):
        if not (row.source_id and twins[place][1]):
            review, _ = twins.pop(place)
            if row.source_id:
                database.execute(
                    "UPDATE reviews SET source_id = ? WHERE id = ?", [row.source_id, review]
                )
            return True
    return False


def _insert(database: Connection, source: int, product: int, row: Row) -> None:
    values = (
        source,
        product,
        row.source_id,
        row.content,
        *(getattr(row.review, name) for name in _VALUES),
    )
    insert = (
        "INSERT INTO reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT "
        "(review_id) DO NOTHING"
    )
    review_id = row.review.review_id
    while not database.execute(insert, [review_id, *values]).rowcount:
        suffix = digest([review_id, row.review.product, row.content.hex()]).hex()[:8]
        review_id = f"{row.review.review_id}-{suffix}"


def _update(
    database: Connection, review: int, source: int, row: Row, given: Collection[str]
) -> bool:
    """An edited review is read again. It keeps the values of columns that this export lacks."""
    names = ", ".join(_VALUES)
    old = database.execute(f"SELECT {names} FROM reviews WHERE id = ?", [review]).fetchone()
    new = tuple(
        getattr(row.review, name) if name in given else was
        for name, was in zip(_VALUES, old, strict=True)
    )
    if new == old:
        return False
    database.execute(
        f"UPDATE reviews SET (content, {names}) = (?{', ?' * len(new)}) WHERE id = ?",
        [row.content, *new, review],
    )
    if row.review.rating is not None:
        database.execute("UPDATE reviews SET source = ? WHERE id = ?", [source, review])
    database.execute("DELETE FROM readings WHERE review = ?", [review])
    return True
