"""Joins a thin aspect to a like or a broader one: a few remarks on bass to sound."""

import numpy as np
from scipy import sparse

from reviewlens.aspects.anchors import common_features
from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.matrices import Indices, Vectors
from reviewlens.text.phrases import phrase_of

_ALIKE = 0.6
_SAME = 1.2
"""For the sum of how alike two clusters are, and how alike they are spoken of."""


def folded(
    subjects: Indices,
    centres: Vectors,
    spoken_alike: Vectors,
    judged: sparse.csr_array,
    new: list[int],
    least: float,
    nameless: set[int],
) -> Indices:
    """The cluster that each one becomes.

    subjects: each one's common aspect, or 0.
    spoken_alike: (clusters, clusters).
    judged: (clusters, reviews), nonzero where a review judges the cluster. A `new` cluster with
    fewer than `least` reviews joins another, the thinnest first. A `nameless` one joins a like one
    whatever its size, and so does one that is also spoken of alike.
    """
    reviews = [set(row.tolist()) for row in np.split(judged.indices, judged.indptr[1:-1])]
    into, sizes = np.arange(len(centres)), np.diff(judged.indptr)
    waiting = {cluster for cluster in new if sizes[cluster]}
    while waiting:
        cluster = min(waiting, key=lambda at: (sizes[at], at))
        waiting.remove(cluster)
        subject, closeness = subjects[cluster], centres @ centres[cluster]
        others = np.argsort(-closeness, kind="stable")
        others = others[(others != cluster) & (2 * sizes[others] > sizes[cluster])]
        # Two different common aspects may be alike, as weight and lights are, but are not one.
        may_be_one = np.isin(subjects[others], (0, subject)) | (subject == 0)
        takers = others[may_be_one & (closeness[others] >= _ALIKE)].tolist()
        if sizes[cluster] < least:
            for name in common_aspects()[subject].part_of:
                takers += others[
                    subjects[others] == common_features()[phrase_of(name).key]
                ].tolist()
        if sizes[cluster] >= least and cluster not in nameless:
            takers = []
        takers += others[closeness[others] + spoken_alike[cluster, others] >= _SAME].tolist()
        if takers:
            into[into == cluster] = takers[0]
            reviews[takers[0]] |= reviews[cluster]
            sizes[takers[0]], sizes[cluster] = len(reviews[takers[0]]), 0
    return into
