"""Word vectors in which phrases on one subject lie close, whatever their language or polarity."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reviewlens.records import TOPIC_SIZE

Vectors = NDArray[np.float32]

SHIPPED_TOPICS = Path(__file__).parent / "data" / "topic_words.npz"


def unit(vectors: NDArray[np.number]) -> Vectors:
    """Rows of length one. A row of zeros stays zero."""
    rows = vectors.astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1e-9))


def capped(vectors: NDArray[np.floating]) -> Vectors:
    """Rows of length one at most."""
    rows = vectors.astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1))


def entries_of(words: Sequence[str]) -> list[str]:
    """What a phrase is looked up by: its words, and its pairs of neighbours."""
    return [*words, *map(" ".join, pairwise(words))]


@dataclass(frozen=True, slots=True)
class TopicWords:
    rows: dict[str, int]
    vectors: Vectors
    """A word's length is its weight: "very" is short, "battery" long. The column after
    TOPIC_SIZE holds its vagueness."""
    meanings: Vectors
    """Vectors that were not tuned to subjects. They tell less sharply, but of any word, what
    it has to do with: "zip" with "tent", or "legroom" with "seat"."""

    def counts(self, phrases: Iterable[Sequence[str]]) -> sparse.csr_array:
        """(phrases, entries). An unknown Chinese word stands for its characters."""
        columns: list[int] = []
        bounds = [0]
        for words in phrases:
            entries = entries_of(words)
            entries += [c for word in words if word not in self.rows for c in word if c >= "\u3400"]
            columns += [self.rows[entry] for entry in entries if entry in self.rows]
            bounds.append(len(columns))
        ones = np.ones(len(columns), dtype=np.float32)
        return sparse.csr_array((ones, columns, bounds), shape=(len(bounds) - 1, len(self.rows)))

    def embed(self, phrases: Iterable[Sequence[str]]) -> Vectors:
        """A vector for each list of words. Its length, up to 1, is how plainly they show their
        subject: "too high" is short, and unknown words are zeros."""
        return self._summed(phrases, self.vectors)[:, :TOPIC_SIZE]

    def mean(self, phrases: Iterable[Sequence[str]]) -> Vectors:
        """The meaning of each list of words, of length one."""
        return self._summed(phrases, self.meanings)

    def _summed(self, phrases: Iterable[Sequence[str]], table: Vectors) -> Vectors:
        distinct: dict[tuple[str, ...], int] = {}
        rows = [distinct.setdefault(tuple(words), len(distinct)) for words in phrases]
        return unit(self.counts(distinct) @ table)[rows]


@cache
def table_name() -> str:
    """Changes with the table. A study's aspects hold vectors of the one that they were found by."""
    return hashlib.sha256(SHIPPED_TOPICS.read_bytes()).hexdigest()[:8]


@cache
def topic_words() -> TopicWords:
    with np.load(SHIPPED_TOPICS) as saved:
        entries = saved["entries"].tobytes().decode().split("\n")
        vectors = saved["vectors"] * saved["scales"][:, None]
        meanings = saved["meanings"] * saved["meaning_scales"][:, None]
    return TopicWords({entry: row for row, entry in enumerate(entries)}, vectors, meanings)
