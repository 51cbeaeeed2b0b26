"""What can be asked of a study, and written out of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

import polars as pl

from reviewlens.analysis import aspect_list, impact, rivals, tables, trends
from reviewlens.analysis.comparison import Comparison, comparison
from reviewlens.analysis.findings import Finding, findings
from reviewlens.analysis.selection import Filters, Names, products_named, selection_of
from reviewlens.aspects import own_aspects
from reviewlens.editing.opinions import corrected_reviews
from reviewlens.files import PathLike, replacing
from reviewlens.paths import check_output
from reviewlens.progress import counted, log
from reviewlens.records import OTHER, OVERALL
from reviewlens.store import corrections, counts, shown
from reviewlens.store.blocks import UNFINISHED
from reviewlens.store.counts import Period
from reviewlens.store.database import (
    Connection,
    check_study,
    reading,
)
from reviewlens.store.queries import Page
from reviewlens.store.shown import Selection

if TYPE_CHECKING:
    import altair

    from reviewlens.views.chart import ChartName

Answer = TypeVar("Answer")


class StudyReader:
    """Tables are Polars data frames, and take the filters in `Filters`."""

    def __init__(self, path: PathLike) -> None:
        check_study(Path(path))
        self.path = Path(path).absolute()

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

    def outline(self) -> dict[str, Any]:
        """The study's totals, its products, and its aspects with their features."""
        return self.ask(lambda database, _: aspect_list.outline(database), {})

    def associations(self) -> pl.DataFrame:
        """The association set: which opinion words this study ties to which aspect."""
        return self.ask(lambda database, _: aspect_list.associations(database), {})

    def context(self) -> pl.DataFrame:
        """What this study has learned of words such as "long", with the evidence."""
        return self.ask(lambda database, _: aspect_list.context_polarities(database), {})

    def comparison(self, **filters: Unpack[Filters]) -> Comparison:
        """The summary arranged by product and aspect, with the study's totals."""
        return self.ask(comparison, filters)

    def chart(
        self, name: "ChartName" = "comparison", by: Period | None = None, **filters: Unpack[Filters]
    ) -> "altair.TopLevelMixin":
        """The `comparison`, `heatmap`, `trends` or `impact` chart, which shows in a notebook."""
        import altair

        from reviewlens.views.chart import chart_of

        return altair.Chart.from_dict(self.ask(partial(chart_of, name=name, by=by), filters))

    def report(self, output: PathLike, **filters: Unpack[Filters]) -> Path:
        """Write one self-contained HTML page."""
        from reviewlens.views.report import report_page

        page = self.ask(partial(report_page, title=self.path.stem), filters)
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
            left_out = {OVERALL, OTHER, *shown.hidden_labels(database)}
            kept = [name for name in corrections.aspects_by_label(database) if name not in left_out]
        # What one review alone judges may have been placed by its sentence, and is no example.
        usual = {n: [text for text, count in features[n].items() if count > 1] for n in kept}
        text = own_aspects.format_aspects({n: usual[n] or list(features[n]) for n in kept})
        return self.save(output, lambda path: path.write_text(text, encoding="utf-8"))

    def corrections(self) -> list[str]:
        """What has been corrected, the earliest first."""
        with reading(self.path) as database:
            return [correction.description for correction in corrections.corrections(database)]

    def labels(self) -> list[dict[str, Any]]:
        """The reviews with corrected opinions, as labelled data for `train` and `evaluate`."""
        with reading(self.path) as database:
            return list(corrected_reviews(database))

    def sources(self) -> pl.DataFrame:
        """Where the reviews came from."""
        return self.ask(lambda database, _: tables.sources(database), {})

    def skipped(self) -> pl.DataFrame:
        """The rows that gave no review: each one's source, line and reason."""
        return self.ask(lambda database, _: tables.skipped(database), {})

    def ask(self, question: Callable[[Connection, Selection], Answer], filters: Filters) -> Answer:
        """Put a question from `reviewlens.analysis` to one consistent view of the study."""
        with reading(self.path) as database:
            if unfinished := counts.reviews_in_state(database, UNFINISHED):
                log.warning(
                    "This study is unfinished: %s not counted yet. Run `analyze` again to "
                    "finish it.",
                    counted(unfinished, "review"),
                )
            return question(database, selection_of(database, filters))
