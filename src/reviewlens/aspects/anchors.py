"""Where the common aspects lie in the topic space."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.matrices import Indices, Vectors, best_of, unit
from reviewlens.aspects.topics import topic_words
from reviewlens.text.phrases import Phrase, phrase_of

_SAME_SUBJECT = 0.7


def embed_texts(texts: list[str]) -> Vectors:
    return topic_words().embed(phrase_of(text).words for text in texts)


@cache
def anchors() -> Vectors:
    """A row per common aspect; row 0 is `overall`."""
    sums = [
        embed_texts(aspect.features + aspect.opinions).sum(axis=0) for aspect in common_aspects()
    ]
    return unit(np.array(sums))


@cache
def common_features() -> dict[str, int]:
    """The common aspect that each well-known feature key names. A key of two, such as that of
    "reception", names neither, unless it is the name of one."""
    named = defaultdict(set)
    for index, aspect in enumerate(common_aspects()):
        for feature in aspect.features:
            named[phrase_of(feature).key].add(index)
    return {key: own.pop() for key, own in named.items() if len(own) == 1} | {
        phrase_of(name).key: index
        for index, aspect in enumerate(common_aspects())
        for name in aspect.names.values()
    }


def subjects_of(topics: Vectors, least: float = _SAME_SUBJECT) -> Indices:
    """The common aspect that each topic is at least so close to, or else `overall`."""
    return best_of(topics @ anchors().T, least, 0)


@cache
def _feature_spellings() -> frozenset[str]:
    return frozenset(feature for aspect in common_aspects() for feature in aspect.features)


def common_aspect_of_word(word: str) -> int | None:
    """For a word that was not read as a feature, a shared stem is too little: "highly" does not
    speak of the highs. It must be a well-known feature's own spelling, or its plural."""
    if _feature_spellings().isdisjoint((word, word.removesuffix("s"))):
        return None
    return common_features().get(phrase_of(word).key)


@cache
def general_opinions() -> frozenset[str]:
    """The keys of opinion words that fit any product."""
    return frozenset(phrase_of(words).key for words in common_aspects()[0].opinions)


@cache
def _misread_opinions() -> dict[str, int]:
    """The single listed opinion words that the table takes for another subject's feature."""
    return {
        word: index
        for index, aspect in enumerate(common_aspects())
        for word in aspect.opinions
        if index and common_features().get(phrase_of(word).key, index) != index
    }


def as_meant(words: Sequence[str], opinion: Phrase) -> Sequence[str]:
    """As opinion words, "wonderfully light" are on weight, and not on lights. So "weight" takes
    the place of "light" among `words`."""
    if not (opinion.words and (common := _misread_opinions().get(last := opinion.words[-1]))):
        return words
    # In "not enough light" it is a noun.
    plain = [word for word in opinion.words if not word.endswith(("ly", "super"))]
    if phrase_of(" ".join(plain)).key != phrase_of(last).key:
        return words
    name = phrase_of(common_aspects()[common].names[opinion.language]).words
    return [meant for word in words for meant in (name if word == last else [word])]


def opinion_words(opinion: Phrase) -> Sequence[str]:
    return as_meant(opinion.words, opinion)
