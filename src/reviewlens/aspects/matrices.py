"""Vectors and sparse counts, shared by the steps of the aspect stage."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Indices = NDArray[np.int64]
Vectors = NDArray[np.float32]


def unit(vectors: NDArray[np.number]) -> Vectors:
    """Rows of length one. A row of zeros stays zero."""
    rows = vectors.astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1e-9))


def capped(vectors: NDArray[np.floating]) -> Vectors:
    """Rows of length one at most."""
    rows = vectors.astype(np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1))


def best_of(scores: Vectors, least: float, otherwise: int) -> Indices:
    """The column of each row's highest score, if that is at least `least`."""
    return np.where(scores.max(axis=1) >= least, scores.argmax(axis=1), otherwise)


def tally(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) occurs. Pairs with a negative index are left out."""
    rows, columns = np.asarray(rows, dtype=np.int64), np.asarray(columns, dtype=np.int64)
    kept = (rows >= 0) & (columns >= 0)
    ones = np.ones(kept.sum(), dtype=np.float32)
    return sparse.csr_array((ones, (rows[kept], columns[kept])), shape=shape)


def bags(rows: Iterable[Iterable[Hashable]]) -> tuple[sparse.csr_array, list[Hashable]]:
    """A row of counts for each collection of items, and the item of each column."""
    columns: dict[Hashable, int] = {}
    places = [[columns.setdefault(item, len(columns)) for item in row] for row in rows]
    owners = np.repeat(np.arange(len(places)), [len(row) for row in places])
    counts = tally(owners, [at for row in places for at in row], (len(places), len(columns)))
    return counts, list(columns)


def sums_by(groups: Indices, count: int, values: Vectors) -> Vectors:
    """The sum of the rows of `values` in each group."""
    return tally(groups, np.arange(len(groups)), (count, len(groups))) @ values


def indices_in(keys: Iterable[Hashable], order: Sequence[Hashable]) -> Indices:
    """Each key's place in `order`, or -1."""
    places = {key: place for place, key in enumerate(order)}
    return np.array([places.get(key, -1) for key in keys], dtype=np.int64)
