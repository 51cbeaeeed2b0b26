"""`extract --output`: from files to a folder of Parquet. On Ray, the workers read and write the
files, and only counts come back."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from reviewlens.engines import Runner
from reviewlens.errors import OutputError, SourceError
from reviewlens.extraction import cluster
from reviewlens.extraction.engine import model_names
from reviewlens.extraction.parquet import write_part
from reviewlens.extraction.runner import Chunk
from reviewlens.extraction.workers import Recipe, engine_in_worker, read_in_worker
from reviewlens.files import replacing_folder
from reviewlens.inputs import each_source, note_left_out, notes_on, read_sources
from reviewlens.progress import Progress, counted
from reviewlens.sources.formats import Source, files_at
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.reviews import Export, read_exports
from reviewlens.text.languages import LANGUAGES

_PART_CHARACTERS = 5_000_000
_PARTS_PER_CORE = 8


class _Part(NamedTuple):
    """What goes in one file."""

    file: int
    name: str
    export: Export
    notes: list[str]
    skipped: int
    """Both are of the whole export, and come with its first part."""


def extract_to_folder(
    sources: Sequence[Source],
    options: SourceOptions,
    runner: Runner,
    output: Path,
    progress: Progress,
) -> None:
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        raise OutputError(f"{output} is there already. Give --output a new or empty folder.")
    with replacing_folder(output) as folder:
        job = _Job(sources, options, runner, folder, progress)
        totals = sum(job.on_ray(runner.ray) if runner.ray else job.here(), Counter[str]())
        if not totals["reviews"]:
            raise SourceError("No row has any text. Check --text-column.")
    note_left_out(totals["skipped"], totals["unread"], progress)
    progress.note(
        f"Wrote {counted(totals['opinions'], 'opinion')} from "
        f"{counted(totals['reviews'], 'review')} to {output}."
    )


@dataclass(frozen=True, slots=True)
class _Job:
    """Either way of running it yields the counts of each file that it has written."""

    sources: Sequence[Source]
    options: SourceOptions
    runner: Runner
    folder: Path
    progress: Progress

    def here(self) -> Iterator[Counter[str]]:
        exports = [export for _, export in read_sources(self.sources, self.options, self.progress)]
        reviews = [row.review for export in exports for row in export.rows]
        characters = sum(review.characters for review in reviews)
        read = chain.from_iterable(self.runner.read(reviews, characters, self.progress))
        for number, export in enumerate(exports):
            for part in _parts(number, 0, export, 1):
                own = list(islice(read, len(part.export.rows)))
                yield _written(self.folder, part, own, model_names(self.runner.engine))
        next(read, None)  # so that the runner ends its work

    def on_ray(self, address: str) -> Iterator[Counter[str]]:
        each = list(each_source(self.sources))
        given = [own for own in each if isinstance(own, Path) and str(own) != "-"]
        if not given or len(given) < len(each):
            raise SourceError(
                "With --ray and --output, give files or folders that workers can read."
            )
        files = [Path(os.path.abspath(file)) for own in given for file in files_at(own)]
        with cluster.connected(address) as cores:
            split = partial(_split, self.options, math.ceil(_PARTS_PER_CORE * cores / len(files)))
            read = partial(_read_part, self.runner.recipe, self.folder)
            self.progress.advance("Reading", 0, len(files))
            for file, notes, totals in cluster.flow(enumerate(files), split, read):
                for note in notes:
                    self.progress.note(note)
                if file:
                    self.progress.advance("Reading", file, len(files))
                yield totals
            self.progress.advance("Reading", len(files), len(files))


def _split(options: SourceOptions, fewest: int, numbered: tuple[int, Path]) -> Iterator[_Part]:
    for table, export in enumerate(read_exports(numbered[1], options)):
        yield from _parts(numbered[0], table, export, fewest)


def _parts(file: int, table: int, export: Export, fewest: int) -> Iterator[_Part]:
    """Named so that they sort in the order of their rows."""
    rows, notes = export.rows, notes_on(export)
    needed = math.ceil(sum(row.review.characters for row in rows) / _PART_CHARACTERS)
    count = min(max(fewest, needed), len(rows))
    for number, cut in enumerate(pairwise(len(rows) * n // (count or 1) for n in range(count + 1))):
        own = replace(export, rows=rows[slice(*cut)], skipped={})
        name, is_first = f"{file:06}-{table:04}-{number:05}.parquet", not number
        yield _Part(file, name, own, notes * is_first, len(export.skipped) * is_first)


def _read_part(
    recipe: Recipe, folder: Path, part: _Part
) -> list[tuple[int, list[str], Counter[str]]]:
    read = read_in_worker(recipe, [row.review for row in part.export.rows])
    models = model_names(engine_in_worker(recipe)[0])
    return [(part.file, part.notes, _written(folder, part, read, models))]


def _written(folder: Path, part: _Part, read: Chunk, models: dict[str, str]) -> Counter[str]:
    write_part(folder / part.name, part.export, read, models)
    return Counter(
        reviews=len(read),
        opinions=sum(len(reading.opinions) for _, reading in read),
        skipped=part.skipped,
        unread=sum(reading.language not in LANGUAGES for _, reading in read),
    )
