"""Vectors of words, which add up to that of a phrase."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from reviewlens.aspects.matrices import Vectors, unit


def entries_of(words: Sequence[str]) -> list[str]:
    """What a phrase is looked up by: its words, and its pairs of neighbours."""
    return [*words, *map(" ".join, pairwise(words))]


@dataclass(frozen=True, slots=True)
class WordTable:
    rows: dict[str, int]
    vectors: Vectors
    """A word's length is its weight: "very" is short, "battery" long. The last column holds its
    vagueness."""

    @classmethod
    def load(cls, path: Path) -> "WordTable":
        with np.load(path) as saved:
            entries = saved["entries"].tobytes().decode().split("\n")
            vectors = saved["vectors"] * saved["scales"][:, None]
        return cls({entry: row for row, entry in enumerate(entries)}, vectors)

    def rows_of(self, words: Sequence[str]) -> list[int]:
        """An unknown Chinese word stands for its characters."""
        entries = entries_of(words)
        entries += [c for word in words if word not in self.rows for c in word if c >= "\u3400"]
        return [self.rows[entry] for entry in entries if entry in self.rows]

    def counts(self, phrases: Iterable[Sequence[str]]) -> sparse.csr_array:
        """(phrases, entries)."""
        columns: list[int] = []
        bounds = [0]
        for words in phrases:
            columns += self.rows_of(words)
            bounds.append(len(columns))
        ones = np.ones(len(columns), dtype=np.float32)
        return sparse.csr_array((ones, columns, bounds), shape=(len(bounds) - 1, len(self.rows)))

    def embed(self, phrases: Iterable[Sequence[str]]) -> Vectors:
        """A vector for each list of words. Its length, up to 1, is how plainly they show their
        subject: "too high" is short, and unknown words are zeros."""
        distinct: dict[tuple[str, ...], int] = {}
        rows = [distinct.setdefault(tuple(words), len(distinct)) for words in phrases]
        return unit(self.counts(distinct) @ self.vectors)[rows, :-1]

    def nearest_word(self, phrases: Iterable[Sequence[str]], targets: Vectors) -> Vectors:
        """(phrases, targets): how close each one's closest word lies, or else 0."""
        counts = self.counts(phrases)
        used, places = np.unique(counts.indices, return_inverse=True)
        by_word = targets @ unit(self.vectors[used])[:, :-1].T
        nearest = np.zeros((len(targets), counts.shape[0]), dtype=np.float32)
        has_words = np.flatnonzero(np.diff(counts.indptr))
        for own, closeness in zip(nearest, by_word.clip(0), strict=True):
            own[has_words] = np.maximum.reduceat(closeness[places], counts.indptr[has_words])
        return nearest.T
