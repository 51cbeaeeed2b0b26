"""Finds words in every review and every sentence, by scanning the blocks' folded text."""

from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reviewlens.store import blocks
from reviewlens.store.database import Connection, remembered
from reviewlens.text.languages import folded

_BLOCKS_AT_ONCE = 16


class Hits(NamedTuple):
    reviews: NDArray[np.bool_]
    """By id: whether the words stand anywhere in it."""
    opinions: NDArray[np.bool_]
    """Whether they stand in its sentence."""


@remembered
def search(database: Connection, words: str) -> Hits:
    wanted = folded(words).encode(errors="replace").decode()
    texts, reviews, opinions = blocks.texts(database), [], []
    while some := list(islice(texts, _BLOCKS_AT_ONCE)):
        scanned = pl.Series([text for text, _, _ in some]).cast(pl.String)
        found = scanned.str.find_many([wanted], overlapping=True)
        for (_, starts, sentences), own in zip(some, found, strict=True):
            places = own.to_numpy()
            reviews.append(np.zeros(blocks.SIZE, bool))
            reviews[-1][starts.searchsorted(places, "right") - 1] = True
            first_ends = np.append(places + len(wanted), np.uint32(2**32 - 1))
            opinions.append(first_ends[places.searchsorted(sentences[:, 0])] <= sentences[:, 1])
    return Hits(np.concatenate(reviews), np.concatenate(opinions))
