"""The public API: make a study, ask it questions, and correct it."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from reviewlens import inputs, pipeline
from reviewlens.analysis.selection import (
    Names,
    products_named,
    sources_named,
)
from reviewlens.aspects import own_aspects
from reviewlens.aspects.own_aspects import AspectsGiven, OwnAspects
from reviewlens.aspects.settings import checked_settings
from reviewlens.editing import names
from reviewlens.editing.opinions import correcting
from reviewlens.engines import ENGINES, Choice, EngineOptions, Runner, choice_of
from reviewlens.errors import ReviewlensError, SourceError, StudyError
from reviewlens.extraction.parquet import engines_in
from reviewlens.extraction.rows import Label
from reviewlens.files import PathLike
from reviewlens.inputs import Options
from reviewlens.paths import check_output, default_path
from reviewlens.progress import Progress
from reviewlens.questions import StudyReader
from reviewlens.sources.formats import Source, is_url
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.reviews import Export
from reviewlens.store import corrections, intake
from reviewlens.store import sources as stored_sources
from reviewlens.store.blocks import updating
from reviewlens.store.corrections import Correction
from reviewlens.store.database import (
    Connection,
    check_study,
    create_study,
    reading,
    set_setting,
    setting,
    writing,
)
from reviewlens.store.intake import Intake


def analyze(
    *sources: Source,
    study: PathLike | None = None,
    report: PathLike | None = None,
    aspects: AspectsGiven | None = None,
    ray: bool | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> "Study":
    """Create a study from `sources`, or add what is new in them to one.

    `study` defaults to the first source's name in the current folder. For texts and data frames,
    which have no name, it is a temporary file that lasts as long as the result. `ray` is True
    for a Ray cluster started here, or the address of a running one.
    """
    progress = progress or Progress()
    named: list[Any] = [s for s in inputs.each_source(sources) if isinstance(s, Path) or is_url(s)]
    path = Path(study) if study else default_path(named[0], ".study") if named else None
    if path:
        check_study(path, may_be_new=True)
    if report:
        check_output(Path(report), path, map(Path, named))
    own, read_with = own_aspects.given_aspects(aspects), inputs.source_options(options)
    parts = [part for source in named for part in inputs.extracted_parts(source)]
    earlier = Study(path)._choice() if path and path.exists() else None
    choice = _choice_for(parts, options, earlier) if parts else choice_of(options, earlier)
    runner = Runner(choice, ray)
    exports = inputs.read_sources(sources, read_with, progress)
    if not any(export.rows for _, export in exports):
        raise SourceError(f"No row of {exports[0][1].label} has any text. Check --text-column.")
    result = Study._create(path)
    with writing(result.path) as database:
        result._take_in(database, exports, read_with)
        _remember(database, own, choice)
    pipeline.adopt_readings(result.path, parts, progress)
    result._finish(runner, progress)
    if report:
        result.report(report)
    return result


def _choice_for(parts: list[Path], options: Options, earlier: Choice | None) -> Choice:
    """A new study takes the engine that read `parts`. One study never mixes two."""
    theirs = sorted(engines_in(parts) & set(ENGINES))
    choice = choice_of(options, earlier or {"engine": (*theirs, *ENGINES)[0]})
    if others := [name for name in theirs if name != choice["engine"]]:
        raise SourceError(
            f"{parts[0].parent} holds opinions that the {others[0]} engine read, and this study "
            f"uses the {choice['engine']} engine. Choose another --study, or extract them again."
        )
    return choice


def _remember(database: Connection, own: OwnAspects | None, choice: Choice) -> None:
    """A study keeps its engine, word lists and aspects until it is given others. Other word lists
    or another engine apply to all its reviews; another model only to new ones."""
    if (setting(database, "engine") or choice) | {"model": None} != choice | {"model": None}:
        set_setting(database, "reread", True)
    set_setting(database, "engine", choice)
    is_new = not corrections.aspects_by_label(database)
    if is_new or (own is not None and own != setting(database, "own_aspects")):
        pipeline.start_grouping(database, own)


class Study(StudyReader):
    """A study on disk, to ask questions of and to correct."""

    def __init__(self, path: PathLike) -> None:
        super().__init__(path)
        self.intake = Intake()
        """What became of the rows, in the last `analyze` or `refresh`."""

    @classmethod
    def _create(cls, path: Path | None) -> "Study":
        file = path or Path(tempfile.mkdtemp(prefix="reviewlens-")) / "reviews.study"
        create_study(file)
        study = cls(file)
        if path is None:
            weakref.finalize(study, shutil.rmtree, file.parent, ignore_errors=True)
        return study

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    def rename(self, aspect: str, name: str) -> str:
        """Give an aspect another name. Like every correction, it returns what was done."""
        return self._correct(names.renaming, aspect, name)

    def merge(self, *aspects: str, into: str) -> str:
        """Show `aspects` as part of `into`."""
        return self._correct(names.merging, aspects, into)

    def move(self, *features: str, to: str) -> str:
        """Put these features' opinions under the aspect `to`, which may be a new one."""
        return self._correct(names.moving, features, to)

    def hide(self, *aspects: str) -> str:
        """Leave aspects out of every table, chart and report."""
        return self._correct(names.hiding, aspects)

    def rename_product(self, product: str, name: str) -> str:
        """Show a product under another name. New exports of it still join it."""
        return self._correct(names.relabelling_products, [product], name, False)

    def merge_products(self, *products: str, into: str) -> str:
        """Show `products` as part of `into`."""
        return self._correct(names.relabelling_products, products, into, True)

    def correct(self, review_id: str, old: Label | None = None, new: Label | None = None) -> str:
        """Change, delete or add an opinion. Each is a row as `opinions` gives them; words that
        stand once in the text need no offsets, and `aspect` may be left out."""
        return self._correct(correcting, review_id, old, new)

    def undo(self) -> str:
        """Take back the last correction."""
        with updating(self.path) as database:
            undone = corrections.undo_correction(database)
        if undone is None:
            raise StudyError("There is no correction to undo.")
        return undone.description

    def regroup(
        self, aspects: AspectsGiven | None = None, progress: Progress | None = None, **settings: Any
    ) -> None:
        """Find the aspects afresh, or use `aspects`. Corrected aspects stay as they are.

        `settings` are fields of `AspectSettings`, such as `count=12`, and last until the
        next regrouping.
        """
        own, chosen = own_aspects.given_aspects(aspects), checked_settings(settings)
        with updating(self.path) as database:
            set_setting(database, "aspect_settings", chosen)
            pipeline.start_grouping(database, own)
            pipeline.place_unplaced(database, progress or Progress())

    def reread(self, progress: Progress | None = None, **options: Unpack[EngineOptions]) -> None:
        """Read again the reviews that another model read. Aspects and corrections stay.

        With no `model`, the shipped one is used.
        """
        earlier = {name: value for name, value in self._choice().items() if name != "model"}
        choice = choice_of(options, earlier)
        runner = Runner(choice)
        with writing(self.path) as database:
            set_setting(database, "engine", choice)
            set_setting(database, "reread", True)
        self._finish(runner, progress or Progress())

    def refresh(self, progress: Progress | None = None) -> Intake:
        """Read the sources again, and analyse what is new or edited. One that fails is listed in
        the result's `problems`, and the others go on."""
        progress, self.intake = progress or Progress(), Intake()
        with reading(self.path) as database:
            known = stored_sources.locations(database)
        runner = Runner(self._choice())
        for location, options in known.items():
            try:
                exports = inputs.read_sources(
                    [location if is_url(location) else Path(location)], options, progress
                )
            except ReviewlensError as error:
                self.intake.problems.append(str(error))
                continue
            with writing(self.path) as database:
                self._take_in(database, exports, options)
        self._finish(runner, progress)
        return self.intake

    def remove(self, product: Names = None, source: Names = None) -> int:
        """Delete the reviews of products, or of sources as `sources` lists them, and say how many.
        This cannot be undone."""
        if not (product or source):
            raise StudyError("Nothing to remove. Give --product or --source.")
        with updating(self.path) as database:
            labels = corrections.products_by_label(database)
            products = [row for name in products_named(database, product) for row in labels[name]]
            count = stored_sources.remove_reviews(
                database, products, sources_named(database, source)
            )
            pipeline.settle(database)
        return count

    def _take_in(
        self, database: Connection, exports: list[tuple[Source, Export]], options: SourceOptions
    ) -> None:
        """Empties `exports`, so that a large one is not held while its reviews are read."""
        while exports:
            source, export = exports.pop(0)
            is_file = isinstance(source, Path) and (source.is_file() or source.is_dir())
            location = (
                os.path.abspath(str(source)) if is_file else str(source) if is_url(source) else None
            )
            if is_file:  # the same label, however the path was written
                export = replace(export, label=os.path.abspath(export.label))
            intake.add_export(database, export, location, options, self.intake)

    def _choice(self) -> Choice:
        with reading(self.path) as database:
            return setting(database, "engine") or {}

    def _finish(self, runner: Runner, progress: Progress) -> None:
        pipeline.read_unread(self.path, runner, progress)
        with updating(self.path) as database:
            pipeline.place_unplaced(database, progress)

    def _correct(self, make: Callable[..., Correction], *arguments: object) -> str:
        with updating(self.path) as database:
            correction = make(database, *arguments)
            corrections.add_correction(database, correction)
        return correction.description
