"""The association set: which opinion words speak of which aspect (Su et al., 2008)."""

import numpy as np

from reviewlens.aspects.grouping import IN_OTHER, Association
from reviewlens.aspects.matrices import Indices, sums_by, tally
from reviewlens.aspects.terms import Terms

_LEAST_STRENGTH = 0.1
_GROUP_PRIOR = 2


def association_set(
    opinions: Terms, groups: Indices, named: Indices, aspect_count: int, most_links: int
) -> list[Association]:
    """The words of the `most_links` strongest links between opinion groups and aspects.

    named: the aspect of each mention's own feature, or -1. A tie's strength is how much more of the
    words' uses fall on the aspect than of all uses, so "good" is tied to nothing.
    """
    counts = tally(opinions.of_mention, named, (len(opinions), aspect_count)).toarray()
    counts[:, IN_OTHER] = 0
    if not counts.any():
        return []
    by_group = sums_by(groups, groups.max() + 1, counts)
    weakest = np.sort(by_group, axis=None)[-most_links:][0]
    usual = counts.sum(axis=0) / counts.sum()
    group_shares = (by_group + usual) / (by_group.sum(axis=1, keepdims=True) + 1)
    shares = counts + _GROUP_PRIOR * group_shares[groups]
    shares /= shares.sum(axis=1, keepdims=True)
    strengths = (
        (shares - usual) / np.maximum(1 - usual, 0.1) * (by_group >= max(weakest, 2))[groups]
    )
    return [
        Association(
            opinions.phrases[term].key,
            opinions.phrases[term].text,
            aspect,
            round(float(strengths[term, aspect]), 3),
        )
        for term, aspect in np.argwhere(strengths >= _LEAST_STRENGTH).tolist()
    ]
