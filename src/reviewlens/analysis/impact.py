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
from reviewlens.store import counts
from reviewlens.store.database import Connection
from reviewlens.store.queries import Selection

_FEWEST_COMPLAINTS = 10
_FEWEST_UNUSUAL_RATINGS = 5
_BLOCK = 20_000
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
    rated = counts.ratings(database, selection)
    if not rated:
        raise StudyError(
            "These reviews have no ratings, so complaints cannot be priced in stars. If the "
            "source has them, give --rating-column."
        )
    rows, products, stars = zip(*rated, strict=True)
    groups = np.unique(products, return_inverse=True)[1]
    ratings = np.array(stars) - (np.bincount(groups, stars) / np.bincount(groups))[groups]
    if len(stars) - np.unique(stars, return_counts=True)[
        1
    ].max() < _FEWEST_UNUSUAL_RATINGS or np.allclose(ratings, 0):
        raise StudyError(
            "These reviews' ratings hardly vary, so complaints cannot be priced in stars."
        )
    names, judged = _judged(database, selection, {row: place for place, row in enumerate(rows)})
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
        if is_fault and (not selection.aspects or aspect in selection.aspects):
            effect, error = effects.get(column, (np.nan, np.nan))
            costs = (
                -effect,
                -effect - Z_95 * error,
                -effect + Z_95 * error,
                -effect * sizes[column] / len(rated),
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
    database: Connection, selection: Selection, places: dict[int, int]
) -> tuple[list[tuple[str, bool]], sparse.csr_array]:
    """A column for each aspect's praise and one for its complaints; a row for each rated review."""
    columns: dict[tuple[str, bool], int] = {}
    everything = replace(selection, aspects={}, polarities=POLARITIES)
    cells = [
        (places[review], columns.setdefault((aspect, is_fault), len(columns)))
        for review, aspect, *flags in counts.judgements(database, everything)
        if review in places and aspect not in (OVERALL, OTHER)
        for is_fault in (False, True)
        if flags[is_fault]
    ]
    at = np.array(cells, dtype=np.int64).reshape(-1, 2).T
    return list(columns), sparse.csr_array(
        (np.ones(len(cells)), tuple(at)), shape=(len(places), len(columns))
    )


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
    spread = np.zeros_like(moments)
    for start in range(0, len(ratings), _BLOCK):
        block = slice(start, start + _BLOCK)
        centred = judged[block].toarray() - means[groups[block]]
        scores = centred * (ratings[block] - centred @ effects)[:, None]
        spread += scores.T @ scores
    freedom = len(ratings) - len(effects) - len(means)
    variances = (inverse @ spread @ inverse).diagonal() * len(ratings) / max(freedom, 1)
    is_known = np.isclose((inverse @ moments).diagonal(), 1) & (freedom > 0)
    return effects, np.where(is_known, np.sqrt(np.maximum(variances, 0)), np.nan)
