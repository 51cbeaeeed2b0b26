"""Joins a thin aspect to a like or a broader one: a few remarks on bass to sound."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reviewlens.aspects.anchors import common_features, subjects_of
from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.matrices import Indices
from reviewlens.aspects.topics import Vectors
from reviewlens.text.phrases import phrase_of

_SAME_SUBJECT = 0.7
_ALIKE = 0.55


def folded(
    centres: Vectors, judged: sparse.csr_array, is_new: NDArray[np.bool_], least: float
) -> Indices:
    """The cluster that each one becomes.

    judged: (clusters, reviews), nonzero where a review judges the cluster. A new cluster with fewer
    than `least` reviews joins one that has more, the thinnest first.
    """
    subjects = subjects_of(centres, _SAME_SUBJECT)
    reviews = [set(row.tolist()) for row in np.split(judged.indices, judged.indptr[1:-1])]
    into = np.arange(len(centres))
    waiting = set(np.flatnonzero(is_new).tolist())
    while waiting:
        cluster = min(waiting, key=lambda at: (len(reviews[at]), at))
        waiting.remove(cluster)
        if len(reviews[cluster]) >= least:
            break
        larger = np.flatnonzero([len(own) > len(reviews[cluster]) for own in reviews])
        larger = larger[np.argsort(-(centres[larger] @ centres[cluster]), kind="stable")]
        subject = subjects[cluster]
        is_alike = centres[larger] @ centres[cluster] >= _ALIKE
        # Two different common aspects may be alike, as weight and lights are, but are not one.
        takers = [larger[is_alike & (np.isin(subjects[larger], (0, subject)) | (subject == 0))]]
        for name in common_aspects()[subject].part_of:
            takers.append(larger[subjects[larger] == common_features()[phrase_of(name).key]])
        for other in np.concatenate(takers)[:1]:
            into[into == cluster] = other
            reviews[other] |= reviews[cluster]
            reviews[cluster] = set()
    return into
