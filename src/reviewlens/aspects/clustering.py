"""Flexible-constrained K-means (Information Sciences 367-368, 2016), on cosine distance.

With no beliefs it is K-means, and with beliefs of 1 it is COP-KMeans. Nothing in it is random.
"""

import numpy as np
from numpy.typing import NDArray

from reviewlens.aspects.matrices import Indices, Vectors, sums_by, unit

CERTAIN = 0.9
"""A link believed at least this much always holds, unless a stronger one contradicts it."""

_BREAKING_COST = 0.15
_FORBIDDEN = 1e3
_MOST_ROUNDS = 15


def fc_kmeans(
    points: Vectors, weights: Vectors, start: Indices, beliefs: Vectors | None = None
) -> Indices:
    """The cluster of each point.

    points: (n, d) unit vectors, the most important first. weights: (n,).
    start: (n,) first clusters, -1 for none; it fixes how many there are.
    beliefs: (n, n), from -1 (cannot link) to 1 (must link).
    """
    count = start.max(initial=-1) + 1
    blocks = np.arange(len(points)) if beliefs is None else _blocks(beliefs)
    size = blocks.max(initial=-1) + 1
    sums = sums_by(blocks, size, points * weights[:, None])
    directions = sums / np.bincount(blocks, weights)[:, None]
    pulls = np.zeros((size, 0)) if beliefs is None else _pulls(beliefs, blocks, size)
    linked = np.flatnonzero(pulls.any(axis=1))
    centres = unit(sums_by(start, count, points * weights[:, None]))
    clusters = np.full(size, -1)
    for _ in range(_MOST_ROUNDS if count else 0):
        closeness = directions @ centres.T
        previous, clusters = clusters, closeness.argmax(axis=1)
        placed = np.where(np.isin(np.arange(size), linked), previous, clusters) + 1
        for block in linked:
            support = np.bincount(placed, pulls[block], count + 1)[1:]
            clusters[block] = (closeness[block] + support).argmax()
            placed[block] = clusters[block] + 1
        if np.array_equal(previous, clusters):
            break
        totals = sums_by(clusters, count, sums)
        centres = np.where(totals.any(axis=1, keepdims=True), unit(totals), centres)
    return clusters[blocks]


def frequent_first(
    points: Vectors, weights: Vectors, start: Indices, beliefs: Vectors, frequent: Indices
) -> Indices:
    """Clusters the frequent points, then all under the constraint of that (IJIEEB 8(5), 2016)."""
    among = np.ix_(frequent, frequent)
    first = np.full(len(points), -1)
    first[frequent] = fc_kmeans(
        points[frequent], weights[frequent], start[frequent], beliefs[among]
    )
    return fc_kmeans(points, weights, first, with_certain(beliefs, first))


def with_certain(beliefs: Vectors, clusters: Indices) -> Vectors:
    """`beliefs`, overruled for the points whose cluster is known (not -1)."""
    known = np.outer(clusters >= 0, clusters >= 0)
    return np.where(known, np.where(clusters[:, None] == clusters, 1, -1), beliefs).astype(
        np.float32
    )


def _blocks(beliefs: Vectors) -> Indices:
    """Joins what must link, the strongest first, unless that would break a stronger cannot-link."""
    blocks = np.arange(len(beliefs))
    firsts, seconds = np.nonzero(np.triu(beliefs >= CERTAIN, 1))
    order = np.argsort(-beliefs[firsts, seconds], kind="stable")
    for first, second in zip(firsts[order].tolist(), seconds[order].tolist(), strict=True):
        if blocks[first] != blocks[second]:
            left, right = blocks == blocks[first], blocks == blocks[second]
            if -beliefs[np.ix_(left, right)].min() < beliefs[first, second]:
                blocks[left | right] = min(blocks[first], blocks[second])
    return np.unique(blocks, return_inverse=True)[1]


def _between(groups: Indices, count: int, pairs: NDArray[np.generic]) -> Vectors:
    """Sums over pairs of points, for each pair of groups."""
    return sums_by(groups, count, sums_by(groups, count, pairs.astype(np.float32)).T)


def _pulls(beliefs: Vectors, blocks: Indices, size: int) -> Vectors:
    """What a block gains by joining another. Its flexible links share one fixed cost of
    breaking."""
    forbidden = beliefs <= -CERTAIN
    flexible = _between(blocks, size, np.where(forbidden, 0, beliefs))
    apart = _between(blocks, size, forbidden)
    np.fill_diagonal(flexible, 0)
    np.fill_diagonal(apart, 0)
    flexible /= np.maximum(np.abs(flexible).sum(axis=1, keepdims=True), 1)
    return _BREAKING_COST * flexible - _FORBIDDEN * np.sign(apart)


def first_clusters(
    points: Vectors, weights: Vectors, fixed: Indices, similar: float, beliefs: Vectors
) -> Indices:
    """Chooses how many clusters there are: joins the closest two while they are `similar`.

    fixed: (n,) clusters that are already known, -1 elsewhere. They keep their numbers and
    stay apart.
    """
    known = fixed.max(initial=-1) + 1
    clusters = np.where(fixed >= 0, fixed, known + np.cumsum(fixed < 0) - 1)
    size = clusters.max(initial=-1) + 1
    mass = np.bincount(clusters, weights, size)
    means = sums_by(clusters, size, points * weights[:, None]) / np.maximum(mass, 1e-9)[:, None]
    closeness = means @ means.T
    closeness[_between(clusters, size, beliefs <= -CERTAIN) > 0] = -np.inf
    closeness[:known, :known] = -np.inf
    np.fill_diagonal(closeness, -np.inf)
    while size > 1:
        kept, joined = sorted(np.unravel_index(closeness.argmax(), closeness.shape))
        if closeness[kept, joined] < similar:
            break
        share = mass[joined] / (mass[kept] + mass[joined])
        blended = (1 - share) * closeness[kept] + share * closeness[joined]
        closeness[kept] = closeness[:, kept] = blended
        closeness[joined] = closeness[:, joined] = -np.inf
        mass[kept], mass[joined] = mass[kept] + mass[joined], 0
        clusters[clusters == joined] = kept
    return np.searchsorted(np.union1d(clusters, np.arange(known)), clusters)
