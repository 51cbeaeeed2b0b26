"""A folder of reviews with their opinions, as `extract --output` writes it and `analyze` takes
it."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import polars as pl

from reviewlens.errors import SourceError
from reviewlens.extraction.rows import opinion_of_label, opinion_row
from reviewlens.extraction.runner import Chunk
from reviewlens.files import replacing
from reviewlens.records import TOPIC_SIZE, Notes, Opinion, Reading, Review
from reviewlens.sources.identity import Row
from reviewlens.sources.reviews import Export

_REVIEW = [field.name for field in fields(Review)]
_OWN = "reviewlens"
"""The column of what a study needs, to know each row again."""
_OPINION = {
    "field": pl.String,
    **{
        f"{name}{part}": pl.Int64 if part else pl.String
        for name in ("feature", "opinion")
        for part in ("", "_start", "_end")
    },
    "polarity": pl.String,
    "confidence": pl.Float64,
    "sentence": pl.String,
    "topic": pl.Binary,
    "notes": pl.String,
}
_ROW = {"line": pl.Int64, "source_id": pl.String, "content": pl.Binary, "is_repeat": pl.Boolean}
_SCHEMA: dict[str, Any] = {
    **{name: pl.Float64 if name == "rating" else pl.String for name in _REVIEW},
    "language": pl.String,
    "model": pl.String,
    "opinions": pl.List(pl.Struct(_OPINION)),
    _OWN: pl.Struct({"source": pl.String, **_ROW}),
}


def write_part(path: Path, export: Export, read: Chunk, models: dict[str, str]) -> None:
    """`read` has the readings of the export's rows."""
    source = json.dumps(
        [export.label, export.columns, export.product_from_name, export.rating_scale]
    )
    rows = [
        {name: getattr(review, name) for name in _REVIEW}
        | {
            "language": reading.language,
            "model": models.get(reading.language),
            "opinions": [
                opinion_row(field, getattr(review, field), opinion)
                | {"topic": opinion.topic, "notes": opinion.notes and opinion.notes.to_json()}
                for field, opinion in reading.opinions
            ],
            _OWN: {"source": source} | {name: getattr(row, name) for name in _ROW},
        }
        for row, (review, reading) in zip(export.rows, read, strict=True)
    ]
    with replacing(path) as unfinished:
        pl.DataFrame(rows, _SCHEMA).write_parquet(unfinished)


def is_part(path: Path) -> bool:
    with suppress(OSError, pl.exceptions.PolarsError), path.open("rb") as file:
        return path.suffix == ".parquet" and pl.read_parquet_schema(file) == _SCHEMA
    return False


def exports_in(parts: list[Path]) -> Iterator[Export]:
    """As they were read from the first sources, less the rows with no text."""
    exports: dict[str, Export] = {}
    for path in parts:
        with _rows(path, _OWN) as rows:
            for *review, own in rows:
                if own["source"] not in exports:
                    label, columns, product, scale = json.loads(own["source"])
                    exports[own["source"]] = Export(
                        label, columns, product, scale, [], {}, Counter(), None
                    )
                row = Row(review=Review(*review), **{name: own[name] for name in _ROW})
                exports[own["source"]].rows.append(row)
    return iter(exports.values())


def engines_in(parts: list[Path]) -> set[str]:
    """The names of the engines that read them."""
    models = pl.scan_parquet(parts, glob=False).select(pl.col("model").drop_nulls().unique())
    return {model.partition("-")[0] for model in models.collect()["model"]}


def readings_in(path: Path) -> Iterator[tuple[bytes, Review, Reading, str | None]]:
    """Each review's digest, itself, its reading and the model that made it."""
    with _rows(path, _OWN, "language", "model", "opinions") as rows:
        for *values, own, language, model, labels in rows:
            review = Review(*values)
            texts = dict(review.fields())
            opinions = [(row["field"], _opinion(row, texts[row["field"]])) for row in labels]
            yield own["content"], review, Reading(language, opinions), model


def _opinion(row: dict[str, Any], text: str) -> Opinion:
    found = opinion_of_label(row, text)
    if len(row["topic"]) not in (0, TOPIC_SIZE):
        raise ValueError("a topic has the wrong length")
    notes = Notes.from_json(row["notes"]) if row["notes"] else None
    confidence = float(row["confidence"])
    return Opinion(found.feature, found.words, found.polarity, confidence, row["topic"], notes)


@contextmanager
def _rows(path: Path, *columns: str) -> Iterator[Iterator[tuple[Any, ...]]]:
    try:
        yield pl.read_parquet(path, columns=[*_REVIEW, *columns], glob=False).iter_rows()
    except (pl.exceptions.PolarsError, ValueError, TypeError, KeyError) as error:
        raise SourceError(
            f"{path} is not as `extract` wrote it ({error}). Extract its reviews again."
        ) from error
