"""The part of a summary that fits a chart, a report or a terminal."""

from dataclasses import dataclass

import polars as pl

from reviewlens.analysis.tables import summary
from reviewlens.records import OTHER, OVERALL
from reviewlens.store import counts
from reviewlens.store.counts import Overview
from reviewlens.store.database import Connection
from reviewlens.store.shown import Selection


@dataclass(frozen=True, slots=True)
class Cell:
    """One product on one aspect."""

    positive: int = 0
    negative: int = 0
    neutral: int = 0
    reviews: int = 0
    positive_share: float = 0
    negative_share: float = 0


@dataclass(frozen=True, slots=True)
class Comparison:
    study: Overview
    selection: Selection
    products: dict[str, int]
    """Each product's analysed reviews, the most first."""
    aspects: list[str]
    """The most judged first, less `overall` and `other` unless they were asked for."""
    cells: dict[tuple[str, str], Cell]

    def cell(self, product: str, aspect: str) -> Cell:
        return self.cells.get((product, aspect), Cell())

    def aspects_with_general(self, most: int) -> list[str]:
        """The first aspects, between `overall` and `other`."""
        judged = {aspect for _, aspect in self.cells}
        names = dict.fromkeys([OVERALL, *self.aspects[:most], OTHER])
        return [name for name in names if name in judged]


def comparison(database: Connection, selection: Selection) -> Comparison:
    table = summary(database, selection)
    totals = table.group_by("aspect").agg(pl.sum("reviews"))
    ranked = totals.sort("reviews", "aspect", descending=[True, False])["aspect"]
    cells = {
        (row.pop("product"), row.pop("aspect")): Cell(**row)
        for row in table.drop("analysed").fill_null(0).iter_rows(named=True)
    }
    aspects = [name for name in ranked if name in selection.aspects or name not in (OVERALL, OTHER)]
    products = counts.analysed_counts(database, selection)
    return Comparison(counts.overview(database), selection, products, aspects, cells)
