"""Word vectors in which a phrase lies close to the name that an analyst would file it under.

Topics know the common aspects sharply. Meanings know the words of hundreds of trades: "pegs"
goes with "setup", and "pilot" with "crew".
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from reviewlens.aspects.anchors import anchors
from reviewlens.aspects.closeness import Closeness
from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.grouping import Grouping
from reviewlens.aspects.matrices import Indices, Vectors, best_of, capped, unit
from reviewlens.aspects.word_table import WordTable
from reviewlens.text.english import review_words, stems
from reviewlens.text.languages import language_of_name
from reviewlens.text.phrases import phrase_of

SHIPPED_MEANINGS = Path(__file__).parent / "data" / "word_meanings.npz"

_EXAMPLES_WEIGHT, _FEATURES_WEIGHT, _COMMON_WEIGHT = 3, 0.5, 0.5
"""Against a name: the user's own examples, features that were found, and common aspects."""
_SHARPNESS = 16
_MEANING_SHARE = 0.6
_SAME_SUBJECT = 0.6


@cache
def word_meanings() -> WordTable:
    return WordTable.load(SHIPPED_MEANINGS)


def aspect_meanings(grouping: Grouping, closeness: Closeness) -> Vectors:
    """Each one's name, its features and the common aspects that it stands for, as a name such as
    "misc" may say nothing."""
    table, aspects = word_meanings(), grouping.aspects
    names = [phrase_of(aspect.first_name or aspect.name).words for aspect in aspects]
    features = [
        table.embed(_words_of(key, name) for key in aspect.features).sum(axis=0)
        for aspect, name in zip(aspects, names, strict=True)
    ]
    weight = _EXAMPLES_WEIGHT if grouping.is_closed else _FEATURES_WEIGHT
    own = unit(table.embed(names) + weight * unit(np.array(features)))
    stands_for = closeness.of_common[1:].T ** _SHARPNESS
    return unit(own + _COMMON_WEIGHT * capped(stands_for @ anchor_meanings()[1:]))


def _words_of(key: str, name: Sequence[str]) -> Sequence[str]:
    """A key holds stems, and that of "presentation" is not to be read as "present". So a word of
    the aspect's name is preferred."""
    language = language_of_name(key)
    if not language.joiner:
        return language.words(key)
    own = {language.stem(word): word for word in name}
    return [own.get(stem) or _words_by_stem().get(stem, stem) for stem in key.split()]


@cache
def _words_by_stem() -> dict[str, str]:
    """For each English stem, its commonest word in reviews, or else its shortest."""
    words = sorted(filter(str.isascii, word_meanings().rows), key=len, reverse=True)
    words += reversed(review_words())
    return dict(zip(stems(words), words, strict=True))


@cache
def anchor_meanings() -> Vectors:
    """A row per common aspect."""
    sums = [
        word_meanings().embed(phrase_of(text).words for text in aspect.features).sum(axis=0)
        for aspect in common_aspects()
    ]
    return unit(np.array(sums))


def blend(topics: Vectors, meanings: Vectors) -> Vectors:
    """Side by side, as either alone would join terms that have little to do with each other."""
    shares = np.sqrt([1 - _MEANING_SHARE, _MEANING_SHARE])
    return unit(np.hstack([shares[0] * topics, shares[1] * meanings]))


def blended_subjects(blends: Vectors, least: float = _SAME_SUBJECT) -> Indices:
    """The common aspect that each is at least so close to, or else `overall`."""
    return best_of(blends @ blend(anchors(), anchor_meanings()).T, least, 0)
