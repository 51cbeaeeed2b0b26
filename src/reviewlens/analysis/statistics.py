"""The tests behind "really": each guards against chance across all that was tested."""

import operator
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import erf, ndtr, xlogy

Numbers = NDArray[np.float64]

ALPHA = 0.05
Z_95 = 1.959964
_SPIKE_SHARE = 0.2
"""Of a series' chance of a false alarm, the part spent on single periods."""


def holm(chances: Numbers) -> NDArray[np.bool_]:
    """Which are significant, with at most ALPHA chance of any false one among them."""
    order = np.argsort(chances, kind="stable")
    passes = chances[order] * np.arange(len(chances), 0, -1) <= ALPHA
    significant = np.zeros(len(chances), dtype=bool)
    significant[order] = np.logical_and.accumulate(passes)
    return significant


class Net(NamedTuple):
    """A product's reviews on one aspect, each counting +1, -1 or 0."""

    only_praise: int
    only_fault: int
    total: int

    @property
    def share(self) -> float:
        return (self.only_praise - self.only_fault) / self.total

    @property
    def variance(self) -> float:
        """With one more review of each kind (Bonett and Price, 2012), so that it is never zero."""
        total = self.total + 2
        mean = (self.only_praise - self.only_fault) / total
        return ((self.only_praise + self.only_fault + 2) / total - mean**2) / total


def net_difference(first: Net, second: Net) -> tuple[float, float, float, float]:
    """The difference, its 95% interval, and the chance of so large a one between equals."""
    difference, error = first.share - second.share, (first.variance + second.variance) ** 0.5
    beyond_a_step = max(abs(difference) - (1 / first.total + 1 / second.total) / 2, 0)
    # Between equals both would vary as the two together do. Few reviews can understate either.
    pooled = Net(*map(operator.add, first, second))
    null_error = max(error, (pooled.variance * pooled.total**2 / first.total / second.total) ** 0.5)
    low, high = max(difference - Z_95 * error, -2), min(difference + Z_95 * error, 2)
    return difference, low, high, float(2 * ndtr(-beyond_a_step / null_error))


class Change(NamedTuple):
    period: int
    is_spike: bool
    """One period that stands out, not a shift that lasts."""
    before: float
    after: float
    chance: float


def strongest_change(hits: Numbers, totals: Numbers) -> Change:
    """The likeliest shift or spike in the share `hits / totals`, over two or more periods. Its
    chance allows for having looked at every period."""
    hit_count, count = hits.sum(), totals.sum()
    early_hits, early = hits.cumsum()[:-1], totals.cumsum()[:-1]
    shifts = _deviations(early_hits, early, hit_count, count)
    at = int(shifts.argmax())
    # Neighbouring splits nearly repeat each other, so they count as less than one test each
    # (Efron, 1997, "The length heuristic for simultaneous hypothesis tests").
    odds = early / (count - early)
    tests = 1 + erf(shifts[at] * np.arccos(np.sqrt(odds[:-1] / odds[1:])) / 8**0.5).sum()
    after = (hit_count - early_hits[at]) / (count - early[at])
    shift = Change(
        at + 1,
        False,
        early_hits[at] / early[at],
        after,
        2 * ndtr(-shifts[at]) * tests / (1 - _SPIKE_SHARE),
    )
    spikes = _deviations(hits, totals, hit_count, count) * (hits * count > hit_count * totals)
    at = int(spikes.argmax())
    usual = (hit_count - hits[at]) / (count - totals[at])
    spike = Change(
        at, True, usual, hits[at] / totals[at], ndtr(-spikes[at]) * len(hits) / _SPIKE_SHARE
    )
    return spike if 0 < at < len(hits) - 1 and spike.chance < shift.chance else shift


def further_changes(
    hits: Numbers, totals: Numbers, found: Change, limit: float
) -> Iterator[Change]:
    """`found`, and those on either side of it whose chance is within `limit`."""
    yield found
    for start, end in ((0, found.period), (found.period + found.is_spike, len(hits))):
        if end - start > 1:
            change = strongest_change(hits[start:end], totals[start:end])
            if change.chance <= limit:
                for own in further_changes(hits[start:end], totals[start:end], change, limit):
                    yield own._replace(period=own.period + start)


def _deviations(hits: Numbers, totals: Numbers, hit_count: float, count: float) -> Numbers:
    """How many standard errors each part lies from the rest: the root of the G statistic, with
    half a review taken off for continuity."""
    expected = totals * hit_count / count
    excess = np.sign(hits - expected) * np.maximum(np.abs(hits - expected) - 0.5, 0)
    cells = (
        (expected, excess),
        (totals - expected, -excess),
        (hit_count - expected, -excess),
        (count - totals - hit_count + expected, excess),
    )
    statistic = sum(
        xlogy(mean + more, mean + more) - xlogy(mean + more, mean) for mean, more in cells
    )
    return np.sqrt(2 * np.maximum(statistic, 0))
