"""The public API: make a study, ask it questions, and correct it."""

import shutil
import tempfile
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

import polars as pl

from reviewlens import inputs, pipeline
from reviewlens.analysis import aspect_list, impact, rivals, tables, trends
from reviewlens.analysis.comparison import Comparison, comparison
from reviewlens.analysis.findings import Finding, findings
from reviewlens.analysis.selection import Filters, Names, products_named, selection_of
from reviewlens.aspects import own_aspects
from reviewlens.aspects.own_aspects import AspectsGiven, OwnAspects
from reviewlens.aspects.settings import checked_settings
from reviewlens.editing import names
from reviewlens.editing.opinions import corrected_reviews, correcting
from reviewlens.engines import Choice, EngineOptions, choice_of, engine_of
from reviewlens.errors import SourceError, StudyError
from reviewlens.extraction.engine import Engine
from reviewlens.extraction.rows import Label
from reviewlens.files import PathLike, replacing
from reviewlens.inputs import Options
from reviewlens.paths import check_output, default_path
from reviewlens.progress import Progress, counted, log
from reviewlens.records import OTHER, OVERALL
from reviewlens.sources.formats import Source
from reviewlens.store import corrections, intake, queries
from reviewlens.store.corrections import Correction
from reviewlens.store.counts import Period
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
from reviewlens.store.queries import Page, Selection

if TYPE_CHECKING:
    import altair

Answer = TypeVar("Answer")

_EXPORTED_FEATURES = 40


def analyze(
    *sources: Source,
    study: PathLike | None = None,
    report: PathLike | None = None,
    aspects: AspectsGiven | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> "Study":
    """Create a study from `sources`, or add what is new in them to one.

    `study` defaults to the first source's name in the current folder. For texts and data frames,
    which have no name, it is a temporary file that lasts as long as the result.
    """
    progress = progress or Progress()
    paths = [source for source in inputs.each_source(sources) if isinstance(source, Path)]
    path = Path(study) if study else default_path(paths[0], ".study") if paths else None
    if path:
        check_study(path, may_be_new=True)
    if report:
        check_output(Path(report), path, paths)
    own, read_with = own_aspects.given_aspects(aspects), inputs.source_options(options)
    choice = choice_of(options, Study(path)._choice() if path and path.exists() else None)
    engine = engine_of(choice)
    exports = inputs.read_sources(sources, read_with, progress)
    if not any(export.rows for _, export in exports):
        raise SourceError(f"No row of {exports[0][1].label} has any text. Check --text-column.")
    result = Study._create(path)
    with writing(result.path) as database:
        while exports:
            source, export = exports.pop(0)
            file = source.resolve() if isinstance(source, Path) and source.exists() else None
            intake.add_export(database, export, file, read_with, result.intake)
        del export
        _remember(database, own, choice)
    result._finish(engine, progress)
    if report:
        result.report(report)
    return result


def _remember(database: Connection, own: OwnAspects | None, choice: Choice) -> None:
    """A study keeps its engine, word lists and aspects until it is given others. Other word lists
    or another engine apply to all its reviews; another model only to new ones."""
    if (setting(database, "engine") or choice) | {"model": None} != choice | {"model": None}:
        set_setting(database, "reread", True)
    set_setting(database, "engine", choice)
    is_new = not corrections.aspects_by_label(database)
    if is_new or (own is not None and own != setting(database, "own_aspects")):
        pipeline.start_grouping(database, own)


class Study:
    """A study on disk. Tables are Polars data frames, and take the filters in `Filters`."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).absolute()
        self.intake = Intake()
        """What became of the rows, if this study came from `analyze`."""
        check_study(Path(path))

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

    def summary(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """Per product and aspect, how many reviews praise it, fault it, and judge it at all."""
        return self.ask(tables.summary, filters)

    def opinions(
        self, explain: bool = False, limit: int = -1, offset: int = 0, **filters: Unpack[Filters]
    ) -> pl.DataFrame:
        """Every opinion, with its aspect and its sentence; with `explain`, how it was found too."""
        return self.ask(
            partial(tables.opinions, explain=explain, page=Page(limit, offset)), filters
        )

    def reviews(self, limit: int = -1, offset: int = 0, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The stored reviews. With `aspect` or `polarity`, those that hold such an opinion."""
        return self.ask(partial(tables.reviews, page=Page(limit, offset)), filters)

    def compare(self, rival: Names = None, **filters: Unpack[Filters]) -> pl.DataFrame:
        """Per aspect, where a product really beats a rival. By default, the most reviewed five."""
        table = self.ask(
            lambda database, chosen: rivals.compare(
                database, chosen, products_named(database, rival)
            ),
            filters,
        )
        if table.is_empty():
            log.info("There is nothing to compare: that needs opinions on two products.")
        elif not (rival or filters.get("product")):
            log.info("These are the most reviewed products. --product and --rival choose others.")
        return table

    def trends(self, by: Period | None = None, **filters: Unpack[Filters]) -> pl.DataFrame:
        """Counts by day, week, month or quarter, with the real changes flagged."""
        return self.ask(partial(trends.trends, by=by), filters)

    def impact(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """What to fix first: how many stars the complaints about each aspect cost."""
        return self.ask(impact.impact, filters)

    def phrases(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The ten commonest things said under each aspect and polarity."""
        return self.ask(tables.phrases, filters)

    def findings(self, **filters: Unpack[Filters]) -> list[Finding]:
        """The few plain sentences that the report opens with."""
        return self.ask(
            lambda database, chosen: findings(database, comparison(database, chosen)), filters
        )

    def aspects(self) -> pl.DataFrame:
        """Each aspect, with its size and its commonest features."""
        return self.ask(lambda database, _: aspect_list.aspects(database), {})

    def associations(self) -> pl.DataFrame:
        """The association set: which opinion words this study ties to which aspect."""
        return self.ask(lambda database, _: aspect_list.associations(database), {})

    def context(self) -> pl.DataFrame:
        """What this study has learned of words such as "long", with the evidence."""
        return self.ask(lambda database, _: aspect_list.context_polarities(database), {})

    def comparison(self, **filters: Unpack[Filters]) -> Comparison:
        """The summary arranged by product and aspect, with the study's totals."""
        return self.ask(comparison, filters)

    def chart(self, **filters: Unpack[Filters]) -> "altair.LayerChart":
        """The comparison chart, which shows in a notebook."""
        from reviewlens.views.chart import notebook_chart

        return notebook_chart(self.comparison(**filters))

    def report(self, output: PathLike, **filters: Unpack[Filters]) -> Path:
        """Write one self-contained HTML page."""
        from reviewlens.views.report import report_page

        page = self.ask(lambda *asked: report_page(*asked, title=self.path.stem), filters)
        return self.save(output, lambda path: path.write_text(page, encoding="utf-8"))

    def save(self, output: PathLike, write: Callable[[Path], object]) -> Path:
        """Have `write` make a file, whole or not at all, and never over a study or a source."""
        check_output(Path(output), self.path)
        with replacing(Path(output)) as unfinished:
            write(unfinished)
        return Path(output)

    def export_aspects(self, output: PathLike) -> Path:
        """Write the aspects, with their features as examples, for `aspects=` on another study."""
        with reading(self.path) as database:
            features = aspect_list.features_by_aspect(database)
            left_out = {OVERALL, OTHER, *corrections.hidden_labels(database)}
            kept = [name for name in corrections.aspects_by_label(database) if name not in left_out]
        text = own_aspects.format_aspects({n: features[n][:_EXPORTED_FEATURES] for n in kept})
        return self.save(output, lambda path: path.write_text(text, encoding="utf-8"))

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

    def corrections(self) -> list[str]:
        """What has been corrected, the earliest first."""
        with reading(self.path) as database:
            return [correction.description for correction in corrections.corrections(database)]

    def labels(self) -> list[dict[str, Any]]:
        """The reviews with corrected opinions, as labelled data for `train` and `evaluate`."""
        with reading(self.path) as database:
            return list(corrected_reviews(database))

    def undo(self) -> str:
        """Take back the last correction."""
        with writing(self.path) as database:
            undone = corrections.undo_correction(database)
        if undone is None:
            raise StudyError("There is no correction to undo.")
        return undone.description

    def regroup(
        self, aspects: AspectsGiven | None = None, progress: Progress | None = None, **settings: Any
    ) -> None:
        """Find the aspects afresh, or use `aspects`. Corrected aspects stay as they are.

        `settings` are fields of `AspectSettings`, such as `count=12`, and last until the next regrouping.
        """
        own, chosen = own_aspects.given_aspects(aspects), checked_settings(settings)
        with writing(self.path) as database:
            set_setting(database, "aspect_settings", chosen)
            pipeline.start_grouping(database, own)
            pipeline.place_unplaced(database, progress or Progress())

    def reread(self, progress: Progress | None = None, **options: Unpack[EngineOptions]) -> None:
        """Read again the reviews that another model read. Aspects and corrections stay.

        With no `model`, the shipped one is used.
        """
        earlier = {name: value for name, value in self._choice().items() if name != "model"}
        choice = choice_of(options, earlier)
        engine = engine_of(choice)
        with writing(self.path) as database:
            set_setting(database, "engine", choice)
            set_setting(database, "reread", True)
        self._finish(engine, progress or Progress())

    def _choice(self) -> Choice:
        with reading(self.path) as database:
            return setting(database, "engine") or {}

    def _finish(self, engine: Engine, progress: Progress) -> None:
        pipeline.read_unread(self.path, engine, progress)
        with writing(self.path) as database:
            pipeline.place_unplaced(database, progress)

    def ask(self, question: Callable[[Connection, Selection], Answer], filters: Filters) -> Answer:
        """Put a question from `reviewlens.analysis` to one consistent view of the study."""
        with reading(self.path) as database:
            if unfinished := queries.unfinished(database):
                log.warning(
                    "This study is unfinished: %s not counted yet. Run `analyze` again to finish it.",
                    counted(unfinished, "review"),
                )
            return question(database, selection_of(database, filters))

    def _correct(self, make: Callable[..., Correction], *arguments: object) -> str:
        with writing(self.path) as database:
            correction = make(database, *arguments)
            corrections.add_correction(database, correction)
        return correction.description
