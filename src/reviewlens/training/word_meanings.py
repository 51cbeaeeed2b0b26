"""Shrinks a pretrained encoder's vectors of single words, to relate any word to any name."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from reviewlens.aspects.anchors import anchors
from reviewlens.aspects.topics import Vectors, unit
from reviewlens.records import TOPIC_SIZE

Embed = Callable[[list[str]], Vectors]

_SIZE = 64
_LEAST_WEIGHT = 0.1


def word_meanings(pretrained: Embed, entries: Sequence[str], topics: NDArray[np.number]) -> Vectors:
    """A row for each entry: zeros for a pair, and short for a word whose topic is vague or
    general."""
    rows = [row for row, entry in enumerate(entries) if " " not in entry]
    vectors = pretrained([entries[row] for row in rows])
    # What all the words of one language share would keep them from those of the other.
    is_english = np.array([entries[row].isascii() for row in rows])
    for own in (is_english, ~is_english):
        vectors[own] -= vectors[own].mean(axis=0)
    spreads, axes = np.linalg.eigh(vectors.T @ vectors)
    directions = unit(vectors @ axes[:, -_SIZE:] / spreads[-_SIZE:] ** 0.25)
    subjects = unit(topics[rows])[:, :TOPIC_SIZE]
    particular = np.linalg.norm(subjects, axis=1) * (1 - (subjects @ anchors()[0]).clip(0) ** 2)
    meanings = np.zeros((len(entries), _SIZE), dtype=np.float32)
    meanings[rows] = directions * (_LEAST_WEIGHT + particular[:, None] ** 2)
    return meanings
