"""Features and opinion words, each clustered with the help of the other (Su et al., 2008)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from reviewlens.aspects.clustering import frequent_first
from reviewlens.aspects.matrices import Indices, Vectors, tally, unit

_MOST_ROUNDS = 4


@dataclass(frozen=True, slots=True)
class Side:
    """The features, or the opinion words."""

    content: Vectors
    weights: Vectors
    clusters: Indices
    beliefs: Vectors
    frequent: Indices

    def clustered(self, points: Vectors) -> "Side":
        clusters = frequent_first(points, self.weights, self.clusters, self.beliefs, self.frequent)
        return replace(self, clusters=clusters)

    def members(self) -> sparse.csr_array:
        """(terms, clusters)."""
        shape = len(self.clusters), self.clusters.max(initial=-1) + 1
        return tally(np.arange(shape[0]), self.clusters, shape)


def reinforce(
    features: Side, opinions: Side, links: sparse.csr_array, alpha: float
) -> tuple[Side, Side]:
    """Until both are stable. `links` is (features, opinions): how often the two go together."""
    features = features.clustered(features.content)
    for _ in range(_MOST_ROUNDS):
        before = features.clusters, opinions.clusters
        opinions = opinions.clustered(_with_links(opinions, links.T @ features.members(), alpha))
        features = features.clustered(_with_links(features, links @ opinions.members(), alpha))
        if all(map(np.array_equal, before, (features.clusters, opinions.clusters))):
            break
    return features, opinions


def _with_links(side: Side, links: sparse.csr_array, alpha: float) -> Vectors:
    """Vectors whose dot product is alpha * content + (1 - alpha) * links."""
    parts = alpha**0.5 * side.content, (1 - alpha) ** 0.5 * unit(np.sqrt(links.toarray()))
    return np.hstack(parts)
