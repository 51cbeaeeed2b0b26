"""Where a product really beats a rival."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from reviewlens.analysis.selection import with_every_aspect
from reviewlens.analysis.statistics import Net, holm, net_difference
from reviewlens.analysis.tables import frame_of
from reviewlens.errors import StudyError
from reviewlens.records import OTHER
from reviewlens.store import counts
from reviewlens.store.database import Connection
from reviewlens.store.shown import Selection

USUAL_PRODUCTS = 5
_MOST_PAIRS = 2000
_FEWEST_JUDGEMENTS, _FEWEST_REVIEWS = 10, 30
_SCHEMA = {
    **dict.fromkeys(("aspect", "product", "rival"), str),
    **dict.fromkeys(("difference", "low", "high"), float),
    "significant": bool,
    "verdict": str,
}


def pairs_of(
    ranked: Sequence[str], products: Sequence[str], rivals: Sequence[str]
) -> list[tuple[str, str]]:
    """`ranked` is every product with analysed reviews, the most reviewed first."""
    if not rivals and len(products) != 1:
        pairs = list(combinations(products or ranked[:USUAL_PRODUCTS], 2))
    else:
        others = [name for name in ranked if name not in (*products, *rivals)][:USUAL_PRODUCTS]
        pairs = [(a, b) for a in products or others for b in rivals or others if a != b]
    if len(pairs) > _MOST_PAIRS:
        raise StudyError(
            f"That is {len(pairs):,} pairs of products. Choose {_MOST_PAIRS:,} at most."
        )
    return [pair for pair in pairs if set(pair) <= set(ranked)]


def compare(database: Connection, selection: Selection, rivals: Sequence[str] = ()) -> pl.DataFrame:
    """Every aspect is tested, whichever are shown, so that a filter cannot change a verdict."""
    analysed = counts.analysed_counts(database, replace(selection, products=()))
    pairs = pairs_of(list(analysed), selection.products, rivals)
    tested = with_every_aspect(
        database, replace(selection, products=sorted({n for pair in pairs for n in pair}))
    )
    found = {
        (c.product, c.aspect): c
        for c in counts.aspect_counts(database, tested)
        if c.aspect != OTHER
    }
    sizes = {
        aspect: sum(c.reviews for c in found.values() if c.aspect == aspect)
        for aspect in {a for _, a in found}
    }
    rows: list[tuple[Any, ...]] = []
    chances, is_few = [], []
    for aspect in sorted(sizes, key=lambda name: (-sizes[name], name)):
        for pair in pairs:
            own = [found.get((name, aspect)) for name in pair]
            if any(own):
                nets = (
                    Net(c.positive - c.both, c.negative - c.both, analysed[name])
                    if c
                    else Net(0, 0, analysed[name])
                    for name, c in zip(pair, own, strict=True)
                )
                *estimate, chance = net_difference(*nets)
                rows.append((aspect, *pair, *(round(value, 4) for value in estimate)))
                judged = sum(c.reviews for c in own if c)
                chances.append(chance if judged >= _FEWEST_JUDGEMENTS else 1)
                is_few.append(
                    judged < _FEWEST_JUDGEMENTS
                    or min(map(analysed.__getitem__, pair)) < _FEWEST_REVIEWS
                )
    verdicts = (
        (
            *row,
            is_real,
            ("better" if row[3] > 0 else "worse")
            if is_real
            else "too few to tell"
            if few
            else "no clear difference",
        )
        for row, is_real, few in zip(rows, holm(np.array(chances)).tolist(), is_few, strict=True)
    )
    return frame_of(
        (row for row in verdicts if not selection.aspects or row[0] in selection.aspects), _SCHEMA
    )
