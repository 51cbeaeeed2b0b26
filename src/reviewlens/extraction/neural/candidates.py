"""Runs a network over windows, and returns all that it thinks likely, before any choice is made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from reviewlens.extraction.neural.windows import Flags, Floats, Ints, Window

MAX_SPAN_TOKENS = 16
FEATURE, OPINION = 0, 1

_LEAST_SPAN_CHANCE = 0.02


class Judgements(NamedTuple):
    links: Floats
    """(pairs,): the chance that the opinion is about the feature."""
    implicit: Floats
    """(opinions,): the chance that the opinion names no feature."""
    polarity: Floats
    """(opinions, 3), in the order of POLARITIES."""
    feature_polarity: Floats
    """(features, 3)."""
    opinion_topics: Floats
    """(opinions, TOPIC_SIZE): what the opinion words are about."""
    feature_topics: Floats
    """(features, TOPIC_SIZE)."""


class Network(Protocol):
    """The shipped ONNX graphs, or a PyTorch model in training."""

    batch_tokens: int
    """How many it reads best at once."""

    def encode(self, ids: Ints) -> tuple[Any, Floats]:
        """Its own token states, and the chance of each span as (windows, kind, first token, extra
        tokens)."""

    def judge(self, states: Any, features: Ints, opinions: Ints, pairs: Ints) -> Judgements:
        """Spans are (first, last) over all the batch's tokens; pairs are (opinion, feature)."""


@dataclass(frozen=True, slots=True)
class Spans:
    """Spans of one kind in one window, in order of place."""

    offsets: Ints
    """(spans, 2), in code points."""
    chance: Floats
    polarity: Floats
    topics: Floats


@dataclass(frozen=True, slots=True)
class Candidates:
    features: Spans
    opinions: Spans
    links: Floats
    """(opinions, features + 1); the last column stands for no feature."""


def batches_of(windows: Sequence[Window], tokens: int) -> Iterator[list[int]]:
    """Indices of windows of equal length. With no padding, no window can affect another."""
    by_length = defaultdict(list)
    for index, window in enumerate(windows):
        by_length[len(window.ids)].append(index)
    for length, indices in sorted(by_length.items(), reverse=True):
        step = max(1, tokens // length)
        for start in range(0, len(indices), step):
            yield indices[start : start + step]


def allowed_spans(edges: Flags) -> Flags:
    """From (windows, tokens, 2) edges, whether each (window, first token, extra tokens) may be."""
    may_end = np.pad(edges[:, :, 1], ((0, 0), (0, MAX_SPAN_TOKENS - 1)))
    return edges[:, :, :1] & np.lib.stride_tricks.sliding_window_view(may_end, MAX_SPAN_TOKENS, 1)


def find_candidates(
    network: Network, batch: Sequence[Window], given: Sequence[Ints] | None = None
) -> list[Candidates]:
    """The likely spans of each window and their links.

    `given` holds, per window, (first, last) tokens of features to judge however unlikely they seem.
    """
    ids = np.stack([window.ids for window in batch])
    offsets = np.concatenate([window.offsets for window in batch])
    states, chances = network.encode(ids)
    allowed = allowed_spans(np.stack([window.edges for window in batch]))
    likely = (chances > _LEAST_SPAN_CHANCE) & allowed[:, None]
    for row, spans in enumerate(given or ()):
        likely[row, FEATURE, spans[:, 0], spans[:, 1] - spans[:, 0]] = True
    features, feature_chance, feature_rows = _listed(likely[:, FEATURE], chances[:, FEATURE])
    opinions, opinion_chance, opinion_rows = _listed(likely[:, OPINION], chances[:, OPINION])
    pairs = np.argwhere(opinion_rows[:, None] == feature_rows)
    judged = network.judge(states, features, opinions, pairs)

    def split(tokens: Ints, rows: Ints, *columns: Floats) -> list[Spans]:
        bounds = np.searchsorted(rows, np.arange(len(batch) + 1)).tolist()
        places = offsets[tokens, [0, 1]]
        return [
            Spans(places[start:end], *(column[start:end] for column in columns))
            for start, end in pairwise(bounds)
        ]

    found, pair_start, opinion_start = [], 0, 0
    for own_features, own_opinions in zip(
        split(
            features, feature_rows, feature_chance, judged.feature_polarity, judged.feature_topics
        ),
        split(opinions, opinion_rows, opinion_chance, judged.polarity, judged.opinion_topics),
        strict=True,
    ):
        height, width = len(own_opinions.chance), len(own_features.chance)
        links = np.empty((height, width + 1), dtype=np.float32)
        links[:, :-1] = judged.links[pair_start:][: height * width].reshape(height, width)
        links[:, -1] = judged.implicit[opinion_start:][:height]
        found.append(Candidates(own_features, own_opinions, links))
        pair_start += height * width
        opinion_start += height
    return found


def _listed(likely: Flags, chances: Floats) -> tuple[Ints, Floats, Ints]:
    """The marked spans as (first, last) over all the batch's tokens, their chances and windows."""
    rows, firsts, extras = np.nonzero(likely)
    starts = rows * likely.shape[1] + firsts
    return np.stack([starts, starts + extras], axis=1), chances[rows, firsts, extras], rows
