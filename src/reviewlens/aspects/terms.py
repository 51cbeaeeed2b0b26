"""A study's distinct features, or its distinct opinion phrases, with their counts and topics."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewlens.aspects.anchors import common_features
from reviewlens.aspects.matrices import Indices, Vectors, indices_in, sums_by, unit
from reviewlens.aspects.meanings import anchor_meanings, blend, word_meanings
from reviewlens.aspects.mentions import Mention
from reviewlens.aspects.topics import topic_words
from reviewlens.text.phrases import Phrase


@dataclass(frozen=True, slots=True)
class Terms:
    """In order of how many reviews use them, and then of key, whatever the order of the reviews."""

    phrases: list[Phrase]
    """Each term as it is most often written."""
    reviews: Indices
    topics: Vectors
    of_mention: Indices
    """Each mention's term, or -1."""

    @property
    def keys(self) -> list[str]:
        return [phrase.key for phrase in self.phrases]

    def blended(self) -> Vectors:
        """The well-known names of one common aspect mean the same."""
        meanings = unit(word_meanings().embed(phrase.words for phrase in self.phrases))
        for at, key in enumerate(self.keys):
            if common := common_features().get(key):
                meanings[at] = anchor_meanings()[common]
        return blend(self.topics, meanings)

    def __len__(self) -> int:
        return len(self.phrases)


def terms_of(
    mentions: Sequence[Mention],
    phrases: Sequence[Phrase | None],
    in_context: Vectors,
    most: int | None = None,
) -> Terms:
    """`phrases` has each mention's term, and `in_context` what to add to the topic of its words."""
    spellings: dict[str, Counter[Phrase]] = defaultdict(Counter)
    reviews: dict[str, set[int]] = defaultdict(set)
    for mention, phrase in zip(mentions, phrases, strict=True):
        if phrase and phrase.key:
            spellings[phrase.key][phrase] += 1
            reviews[phrase.key].add(mention.review)
    keys = sorted(reviews, key=lambda key: (-len(reviews[key]), key))[:most]
    usual = [max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in keys]
    of_mention = indices_in((phrase and phrase.key for phrase in phrases), keys)
    uses = np.array([spellings[key].total() for key in keys], dtype=np.float32)
    topics = topic_words().embed(phrase.words for phrase in usual)
    topics += sums_by(of_mention, len(keys), in_context) / uses[:, None]
    counts = np.array([len(reviews[key]) for key in keys], dtype=np.int64)
    return Terms(usual, counts, unit(topics), of_mention)
