"""How alike reviewers speak of two clusters: both "pay" and "wages" are low, or competitive."""

from collections.abc import Sequence

import numpy as np

from reviewlens.aspects.anchors import general_opinions
from reviewlens.aspects.matrices import Indices, Vectors, bags, capped, tally
from reviewlens.aspects.mentions import Mention
from reviewlens.text.languages import LANGUAGES

_TELLING = 6
"""A profile shorter than this rests on too few opinions to count in full."""


def spoken_alike(mentions: Sequence[Mention], clusters: Indices, count: int) -> Vectors:
    """(clusters, clusters), from 0 to 1. `clusters` has that of each mention, or -1."""
    used = [at for at in np.flatnonzero(clusters >= 0).tolist() if mentions[at].feature.key]
    words, _ = bags(_telling_words(mentions[at]) for at in used)
    counts = (tally(clusters[used], range(len(used)), (count, len(used))) @ words).toarray()
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    excess = np.log((counts + 1) / (expected + 1)).clip(0)
    profiles = capped(np.sqrt(counts) * excess / _TELLING)
    return profiles @ profiles.T


def _telling_words(mention: Mention) -> list[str]:
    language = LANGUAGES[mention.language]
    stems = (language.stem(w) for w in mention.opinion.words if w not in language.stop_words)
    return [stem for stem in stems if stem not in general_opinions()]
