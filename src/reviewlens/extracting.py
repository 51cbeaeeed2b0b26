"""Opinions review by review, with no study."""

from collections.abc import Iterable, Iterator
from typing import Any, Unpack

from reviewlens.extraction.rows import opinion_row
from reviewlens.extraction.runner import read_reviews
from reviewlens.inputs import (
    PathLike,
    ReadOptions,
    engine_named,
    known_features,
    read_sources,
    source_options,
)
from reviewlens.progress import Progress, counted
from reviewlens.sources.formats import Source
from reviewlens.text.languages import LANGUAGES


def extract(
    *sources: Source,
    engine: str = "neural",
    model: PathLike | None = None,
    features: PathLike | Iterable[str] | None = None,
    progress: Progress | None = None,
    **options: Unpack[ReadOptions],
) -> list[dict[str, Any]]:
    """The `review_id`, `language` and `opinions` of every row with text, in order."""
    lines = extract_lazily(
        *sources, engine=engine, model=model, features=features, progress=progress, **options
    )
    return list(lines)


def extract_lazily(
    *sources: Source,
    engine: str,
    model: PathLike | None,
    features: PathLike | Iterable[str] | None,
    progress: Progress | None,
    **options: Unpack[ReadOptions],
) -> Iterator[dict[str, Any]]:
    progress = progress or Progress()
    reader = engine_named(engine, model, known_features(features))
    exports = [export for _, export in read_sources(sources, source_options(options), progress)]
    reviews = [row.review for export in exports for row in export.rows]
    done, total, unread = 0, sum(review.characters for review in reviews), 0
    progress.advance("Reading", done, total)
    for chunk in read_reviews(reader, reviews, total):
        for review, reading in chunk:
            about = {"review_id": review.review_id, "product": review.product, "date": review.date}
            opinions = [about | opinion_row(f, getattr(review, f), o) for f, o in reading.opinions]
            yield {
                "review_id": review.review_id,
                "language": reading.language,
                "opinions": opinions,
            }
            done += review.characters
            unread += reading.language not in LANGUAGES
        progress.advance("Reading", done, total)
    if skipped := sum(len(export.skipped_lines) for export in exports):
        progress.note(f"Skipped {counted(skipped, 'row')} with no text.")
    if unread:
        progress.note(f"Did not analyse {counted(unread, 'review')} in other languages.")
