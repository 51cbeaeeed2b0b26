"""Where a study's reviews came from, and their removal."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from reviewlens.sources.options import SourceOptions
from reviewlens.sources.reviews import Export
from reviewlens.store.database import Connection


def record_source(
    database: Connection, export: Export, location: str | None, options: SourceOptions
) -> int:
    """The same file read again is the same source."""
    values = {
        "label": export.label,
        "location": location,
        "options": json.dumps(asdict(options)),
        "scale": export.rating_scale,
    }
    update = """
        UPDATE sources SET options = :options,
            rating_scale = nullif(max(coalesce(rating_scale, 0), coalesce(:scale, 0)), 0)
        WHERE label = :label AND location = :location RETURNING id"""
    insert = "INSERT INTO sources VALUES (NULL, :label, :location, :options, :scale) RETURNING id"
    (source,) = (
        database.execute(update, values).fetchone() or database.execute(insert, values).fetchone()
    )
    repeats = {row.line: "repeats an earlier row" for row in export.rows if row.is_repeat}
    database.execute("DELETE FROM skipped WHERE source = ?", [source])
    database.executemany(
        "INSERT INTO skipped VALUES (?, ?, ?)",
        ((source, *row) for row in sorted((export.skipped | repeats).items())),
    )
    return int(source)


def locations(database: Connection) -> dict[str, SourceOptions]:
    """The paths and URLs that can be read again, and how."""
    rows = database.execute(
        "SELECT location, options FROM sources WHERE location NOT NULL ORDER BY id"
    )
    return {location: SourceOptions(**json.loads(options)) for location, options in rows}


def source_rows(database: Connection) -> list[tuple[Any, ...]]:
    """Id, label, location, the reviews that it was the first to bring, skipped rows,
    rating scale."""
    query = """
        SELECT id, label, location, coalesce(total, 0),
            (SELECT count(*) FROM skipped WHERE source = id), rating_scale
        FROM sources LEFT JOIN (SELECT source, count(*) AS total FROM reviews GROUP BY source)
            ON source = id"""
    return database.execute(query).fetchall()


def skipped_rows(database: Connection) -> list[tuple[str, int, str]]:
    query = "SELECT label, line, reason FROM skipped JOIN sources ON id = source ORDER BY id, line"
    return database.execute(query).fetchall()


def remove_reviews(database: Connection, products: Sequence[int], sources: Sequence[int]) -> int:
    """A source goes too if it was named, or if nothing else came from it. The text is overwritten,
    and so are the corrections that quote it."""
    listed = {"products": json.dumps(list(products)), "sources": json.dumps(list(sources))}
    removed = database.execute(
        """DELETE FROM reviews WHERE product IN (SELECT value FROM json_each(:products))
            OR source IN (SELECT value FROM json_each(:sources)) RETURNING source""",
        listed,
    ).fetchall()
    database.executemany(
        "DELETE FROM sources WHERE id = ? AND id NOT IN (SELECT source FROM reviews)",
        {*removed, *((source,) for source in sources)},
    )
    database.execute("""DELETE FROM products WHERE id NOT IN (SELECT product FROM reviews)""")
    database.execute(
        """DELETE FROM corrections
        WHERE json_extract(json, '$.text[0]') NOT IN (SELECT review_id FROM reviews)
            AND json_array_length(json, '$.text') > 0"""
    )
    return len(removed)
