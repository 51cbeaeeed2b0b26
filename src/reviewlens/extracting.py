"""Opinions review by review, with no study."""

from collections.abc import Iterator, Sequence
from typing import Any, Unpack

from reviewlens.engines import choice_of, engine_of
from reviewlens.extraction.rows import explanation_of, opinion_row
from reviewlens.extraction.runner import read_reviews
from reviewlens.inputs import Options, read_sources, source_options
from reviewlens.progress import Progress, counted
from reviewlens.records import Reading, Review
from reviewlens.sources.formats import Source
from reviewlens.text.languages import LANGUAGES

Line = dict[str, Any]


def extract(
    *sources: Source,
    explain: bool = False,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> list[Line]:
    """The `review_id`, `language` and `opinions` of every row with text, in order."""
    return list(extract_lazily(sources, explain, progress or Progress(), options))


def extract_lazily(
    sources: Sequence[Source], explain: bool, progress: Progress, options: Options
) -> Iterator[Line]:
    engine = engine_of(choice_of(options))
    exports = [export for _, export in read_sources(sources, source_options(options), progress)]
    reviews = [row.review for export in exports for row in export.rows]
    done, total, unread = 0, sum(review.characters for review in reviews), 0
    progress.advance("Reading", done, total)
    for chunk in read_reviews(engine, reviews, total):
        for review, reading in chunk:
            yield _line(review, reading, explain)
            done += review.characters
            unread += reading.language not in LANGUAGES
        progress.advance("Reading", done, total)
    if skipped := sum(len(export.skipped) for export in exports):
        progress.note(f"Skipped {counted(skipped, 'row')} with no text.")
    if unread:
        progress.note(f"Did not analyse {counted(unread, 'review')} in other languages.")


def _line(review: Review, reading: Reading, explain: bool) -> Line:
    about = {"review_id": review.review_id, "product": review.product, "date": review.date}
    opinions = []
    for field, opinion in reading.opinions:
        opinions.append(about | opinion_row(field, getattr(review, field), opinion))
        if explain:
            opinions[-1]["explanation"] = explanation_of(opinion)
    return {"review_id": review.review_id, "language": reading.language, "opinions": opinions}
