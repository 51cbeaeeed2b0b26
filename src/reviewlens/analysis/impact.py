"""What to fix first: how many stars each aspect's complaints cost, allowing for the others."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy import sparse

from reviewlens.analysis.statistics import Z_95, Numbers
from reviewlens.analysis.tables import frame_of
from reviewlens.aspects.matrices import Indices
from reviewlens.errors import StudyError
from reviewlens.records import OTHER, OVERALL, POLARITIES
from reviewlens.store import counts, shown
from reviewlens.store.database import Connection
from reviewlens.store.shown import Flags, Selection

_FEWEST_COMPLAINTS = 10
_FEWEST_UNUSUAL_RATINGS = 5
_SCHEMA = {
    "aspect": str,
    "complaints": int,
    **dict.fromkeys(("stars", "low", "high", "stars_overall"), float),
}


def impact(database: Connection, selection: Selection) -> pl.DataFrame:
    """`stars` is what one complaint costs its review, out of five, and `stars_overall` what all of
    them cost the average rating. They are null where too few reviews complain.

    Ratings are regressed on the praise and complaints of every aspect, within each product.
    `overall` is left out, as it only says the rating again.
    """
    stars = counts.ratings(database, selection)
    is_rated = ~np.isnan(stars)
    if not is_rated.any():
        raise StudyError(
            "These reviews have no ratings, so complaints cannot be priced in stars. If the "
            "source has them, give --rating-column."
        )
    stars, products = stars[is_rated], shown.products(database).places[is_rated]
    groups = (np.cumsum(np.bincount(products) > 0) - 1)[products]
    ratings = stars - (np.bincount(groups, stars) / np.bincount(groups))[groups]
    unusual = len(stars) - np.unique_counts(stars).counts.max()
    if unusual < _FEWEST_UNUSUAL_RATINGS or np.allclose(ratings, 0):
        raise StudyError(
            "These reviews' ratings hardly vary, so complaints cannot be priced in stars."
        )
    names, judged = _judged(database, selection, is_rated)
    sizes = judged.sum(axis=0)
    kept = np.flatnonzero(sizes >= _FEWEST_COMPLAINTS)
    effects = dict(
        zip(
            kept.tolist(),
            zip(*_regression(judged[:, kept], ratings, groups), strict=True),
            strict=True,
        )
    )
    table = []
    for column, (aspect, is_fault) in enumerate(names):
        if is_fault and sizes[column] and (not selection.aspects or aspect in selection.aspects):
            effect, error = effects.get(column, (np.nan, np.nan))
            costs = (
                -effect,
                -effect - Z_95 * error,
                -effect + Z_95 * error,
                -effect * sizes[column] / len(stars),
            )
            table.append(
                (
                    aspect,
                    int(sizes[column]),
                    *(None if np.isnan(error) else round(cost, 3) for cost in costs),
                )
            )
    return frame_of(table, _SCHEMA).sort(
        "stars_overall", "complaints", "aspect", descending=True, nulls_last=True
    )


def _judged(
    database: Connection, selection: Selection, is_rated: Flags
) -> tuple[list[tuple[str, bool]], sparse.csr_array]:
    """A column for each aspect's praise and one for its complaints; a row for each rated review."""
    names = shown.aspects(database).names
    particular = dict.fromkeys(set(names) - {OVERALL, OTHER}, POLARITIES) or {"": POLARITIES}
    chosen = shown.chosen_opinions(database, replace(selection, aspects=particular))
    review, aspect, verdict = counts.judgements(database, chosen)
    holds = np.stack([verdict & counts.PRAISES, verdict & counts.FAULTS], axis=1) > 0
    cells, is_fault = np.divmod(np.flatnonzero(holds & is_rated[review, None]), 2)
    at = (np.cumsum(is_rated) - 1)[review[cells]], 2 * aspect[cells] + is_fault
    judged = sparse.csr_array((np.ones(len(cells)), at), shape=(is_rated.sum(), 2 * len(names)))
    return [(name, is_fault) for name in names for is_fault in (False, True)], judged


def _regression(
    judged: sparse.csr_array, ratings: Numbers, groups: Indices
) -> tuple[Numbers, Numbers]:
    """Least squares within groups, with robust (HC1) standard errors. An error is NaN where a
    column cannot be told from the others."""
    members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    sums = (members @ judged).toarray()
    means = sums / members.sum(axis=1)[:, None]
    moments = (judged.T @ judged).toarray() - sums.T @ means
    inverse = np.linalg.pinv(moments, rcond=1e-9, hermitian=True)
    effects = inverse @ (judged.T @ ratings)
    squares = (ratings - judged @ effects + (means @ effects)[groups]) ** 2
    weighted = judged * squares[:, None]
    cross = (members @ weighted).toarray().T @ means
    spread = (
        (judged.T @ weighted).toarray() - cross - cross.T + means.T * (members @ squares) @ means
    )
    freedom = len(ratings) - len(effects) - len(means)
    variances = (inverse @ spread @ inverse).diagonal() * len(ratings) / max(freedom, 1)
    is_known = np.isclose((inverse @ moments).diagonal(), 1) & (freedom > 0)
    return effects, np.where(is_known, np.sqrt(np.maximum(variances, 0)), np.nan)
