"""Word vectors in which a phrase lies close to the name that an analyst would file it under.

Topics know the common aspects sharply. Meanings know the words of hundreds of trades: "pegs"
goes with "setup", and "pilot" with "crew".
"""

from functools import cache
from pathlib import Path

import numpy as np

from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.matrices import Vectors, unit
from reviewlens.aspects.word_table import WordTable
from reviewlens.text.phrases import phrase_of

SHIPPED_MEANINGS = Path(__file__).parent / "data" / "word_meanings.npz"


@cache
def word_meanings() -> WordTable:
    return WordTable.load(SHIPPED_MEANINGS)


@cache
def anchor_meanings() -> Vectors:
    """A row per common aspect."""
    sums = [
        word_meanings().embed(phrase_of(text).words for text in aspect.features).sum(axis=0)
        for aspect in common_aspects()
    ]
    return unit(np.array(sums))
