"""Opinions review by review, with no study."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Unpack

from reviewlens.engines import Runner, choice_of
from reviewlens.extraction.rows import explanation_of, opinion_row
from reviewlens.files import PathLike
from reviewlens.inputs import Options, note_left_out, read_sources, source_options
from reviewlens.progress import Progress
from reviewlens.records import Reading, Review
from reviewlens.sources.formats import Source
from reviewlens.text.languages import LANGUAGES

Line = dict[str, Any]


def extract(
    *sources: Source,
    explain: bool = False,
    output: PathLike | None = None,
    ray: bool | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> list[Line]:
    """The `review_id`, `language` and `opinions` of every row with text, in order.

    With `output`, they go to that folder as Parquet instead, and none is returned. `ray` is True
    for a Ray cluster started here, or the address of a running one.
    """
    progress = progress or Progress()
    if not output:
        return list(extract_lazily(sources, explain, ray, progress, options))
    from reviewlens.extracting_folders import extract_to_folder

    runner = Runner(choice_of(options), ray)
    extract_to_folder(sources, source_options(options), runner, Path(output), progress)
    return []


def extract_lazily(
    sources: Sequence[Source],
    explain: bool,
    ray: bool | str | None,
    progress: Progress,
    options: Options,
) -> Iterator[Line]:
    runner = Runner(choice_of(options), ray)
    exports = [export for _, export in read_sources(sources, source_options(options), progress)]
    reviews, unread = [row.review for export in exports for row in export.rows], 0
    for chunk in runner.read(reviews, sum(review.characters for review in reviews), progress):
        for review, reading in chunk:
            yield _line(review, reading, explain)
            unread += reading.language not in LANGUAGES
    note_left_out(sum(len(export.skipped) for export in exports), unread, progress)


def _line(review: Review, reading: Reading, explain: bool) -> Line:
    about = {"review_id": review.review_id, "product": review.product, "date": review.date}
    opinions = []
    for field, opinion in reading.opinions:
        opinions.append(about | opinion_row(field, getattr(review, field), opinion))
        if explain:
            opinions[-1]["explanation"] = explanation_of(opinion)
    return {"review_id": review.review_id, "language": reading.language, "opinions": opinions}
