"""How close topics lie to a study's aspects."""

from collections.abc import Sequence

import numpy as np

from reviewlens.aspects.anchors import anchors, common_features
from reviewlens.aspects.grouping import IN_OTHER, IN_OVERALL, Grouping
from reviewlens.aspects.matrices import Indices, Vectors, best_of

_RIVAL_MARGIN = 0.3
_HELD = 0.85
_GENERAL = 0.6
FEATURE_MARGIN = 0.2
"""A feature takes all its opinions with it, so it must be closer to an aspect than one of them."""


class Closeness:
    def __init__(self, grouping: Grouping) -> None:
        self.kin = {
            common: at
            for at, aspect in reversed(list(enumerate(grouping.aspects)))
            for key in aspect.features
            if at > IN_OTHER and (common := common_features().get(key))
        }
        """The first aspect that has a feature of each common aspect, and so stands for it."""
        self._is_closed = grouping.is_closed
        self._examples = []
        for at, aspect in enumerate(grouping.aspects):
            own = aspect.topics
            if at > IN_OTHER and not grouping.is_closed:
                # A feature such as "deal" lies near general verdicts, and would draw them all.
                own = own[own @ anchors()[IN_OVERALL] < _GENERAL]
            stood_for = [common for common, place in self.kin.items() if place == at]
            self._examples.append(np.vstack([own, anchors()[stood_for]]))
        self.of_common = self.to_aspects(anchors())
        """(common aspects, aspects)."""
        self._lacking = anchors()[self.of_common.max(axis=1) < _HELD]

    def to_aspects(self, topics: Vectors) -> Vectors:
        """(topics, aspects)."""
        return np.stack([(topics @ own.T).max(axis=1, initial=0) for own in self._examples], axis=1)

    def to_lacking(self, topics: Vectors) -> Vectors:
        """To the nearest common aspect that none of the study's stands for."""
        return (topics @ self._lacking.T).max(axis=1, initial=0)

    def unrivalled(self, topics: Vectors) -> Vectors:
        """As `to_aspects`, but what is far closer to any common aspect is on no other."""
        scores, best = self.to_aspects(topics), (topics @ anchors().T).max(axis=1, keepdims=True)
        return np.where(scores >= best - _RIVAL_MARGIN, scores, -1)

    def aspects_of(self, keys: Sequence[str], topics: Vectors, least: float) -> Indices:
        """Each feature's aspect, or `other` if none is close enough."""
        nearest = best_of(self.unrivalled(topics), least, IN_OTHER)
        # A well-known feature goes with its kin, and is not forced elsewhere if it has none here:
        # "bass" must not take in "sound".
        for at, key in enumerate(() if self._is_closed else keys):
            if common := common_features().get(key):
                nearest[at] = self.kin.get(common, IN_OTHER)
        return nearest
