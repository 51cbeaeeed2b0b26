"""A handful of plain sentences, drawn from the tables."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from reviewlens.analysis.comparison import Comparison
from reviewlens.analysis.impact import impact
from reviewlens.analysis.rivals import compare
from reviewlens.analysis.tables import phrases
from reviewlens.analysis.trends import trends
from reviewlens.analysis.wording import percent, short_names
from reviewlens.errors import StudyError
from reviewlens.records import OVERALL, POLARITIES
from reviewlens.store.database import Connection

_FEWEST_REVIEWS = 3


class Finding(NamedTuple):
    kind: str
    text: str
    aspect: str
    product: str | None = None
    polarity: str | None = None


def findings(database: Connection, comparison: Comparison) -> list[Finding]:
    selection = comparison.selection
    names = short_names(list(comparison.products))
    found = list(_most_judged(database, comparison))
    with suppress(StudyError):  # no ratings
        found += _costliest(impact(database, selection))
    found += _clearest_wins(compare(database, selection), names)
    with suppress(StudyError):  # no dates
        found += _latest_changes(trends(database, selection), names)
    return found


def _most_judged(database: Connection, comparison: Comparison) -> Iterator[Finding]:
    total = sum(comparison.products.values())
    for polarity, kind, verb in zip(
        POLARITIES, ("Most praised", "Most faulted"), ("praise", "complain about"), strict=False
    ):
        sizes = {
            a: sum(getattr(comparison.cell(p, a), polarity) for p in comparison.products)
            for a in comparison.aspects
        }
        aspect = max(sizes, key=sizes.__getitem__, default="")
        if sizes.get(aspect, 0) >= _FEWEST_REVIEWS:
            own = replace(comparison.selection, aspects={aspect: [polarity]})
            said = ", ".join(f"“{phrase}”" for phrase in phrases(database, own, most=3)["phrase"])
            text = (
                f"{percent(sizes[aspect] / total)} of reviews {verb} "
                f"{aspect}{f': {said}' if said else '.'}"
            )
            yield Finding(kind, text, aspect, polarity=polarity)


def _costliest(costs: pl.DataFrame) -> Iterator[Finding]:
    for row in costs.filter(pl.col("low") > 0).head(1).iter_rows(named=True):
        text = (
            f"A complaint about {row['aspect']} goes with {row['stars']:.1f} fewer stars "
            f"({row['low']:.1f} to "
            f"{row['high']:.1f}), or {row['stars_overall']:.2f} off the average rating."
        )
        yield Finding("Fix first", text, row["aspect"], polarity="negative")


def _clearest_wins(table: pl.DataFrame, names: dict[str, str]) -> Iterator[Finding]:
    """By the least that each difference can be, and no two for one aspect or one winner."""
    real = table.filter("significant", pl.col("aspect") != OVERALL)
    least = pl.min_horizontal(pl.col("low").abs(), pl.col("high").abs())
    seen: set[str] = set()
    for aspect, product, rival, difference, *_ in real.sort(
        least, "aspect", descending=True
    ).iter_rows():
        winner, loser = (product, rival) if difference > 0 else (rival, product)
        if seen.isdisjoint([aspect, winner]) and len(seen) < 4:
            seen |= {aspect, winner}
            text = (
                f"{names.get(winner, winner)} beats {names.get(loser, loser)} on {aspect}, by "
                f"{abs(difference) * 100:.0f} points of net praise."
            )
            yield Finding("Clear win", text, aspect, winner if winner in names else None)


def _latest_changes(table: pl.DataFrame, names: dict[str, str]) -> Iterator[Finding]:
    changes = table.filter("significant", pl.col("aspect") != OVERALL)
    is_worse = pl.col("change").str.contains("complaints (rose|spiked)")
    for row in (
        changes.sort(is_worse, "period", "reviews", descending=True).head(1).iter_rows(named=True)
    ):
        text = f"{names[row['product']]}, {row['aspect']}: {row['change']}, around {row['period']}."
        yield Finding("Changed", text, row["aspect"], row["product"])
