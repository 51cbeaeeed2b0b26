"""Examples as the tensors of one training step. It needs no model, so workers can prepare them."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from reviewlens.extraction.neural.candidates import MAX_SPAN_TOKENS, Spans, allowed_spans
from reviewlens.training.augment import roughened
from reviewlens.training.lessons import Example, lessons_of


class RightSpans(NamedTuple):
    places: Tensor
    """(spans, 2): the first and last token, counted over the whole batch."""
    chance: Tensor
    polarity: Tensor
    topics: Tensor


class Batch(NamedTuple):
    ids: Tensor
    mask: Tensor
    conventions: Tensor
    allowed: Tensor
    """(windows, first token, extra tokens): whether there may be such a span."""
    spans: Tensor
    """(windows, kind, first token, extra tokens): the chance that there is."""
    marks: Tensor
    """(windows, kind, token, start|end|in)."""
    features: RightSpans
    opinions: RightSpans
    links: Tensor
    """(opinions, most features in a window + 1). The last column, of zeros, is for wrong ones."""
    link_columns: Tensor
    """(features,): each one's column of `links`."""
    implicit: Tensor


class Batches(torch.utils.data.Dataset[Batch]):
    """Every step of a run: examples of about the same length together, in random order."""

    def __init__(
        self,
        epochs: Sequence[Sequence[Example]],
        tokenizer: Tokenizer,
        window: int,
        tokens: int,
        seed: int,
    ) -> None:
        self._tokenizer, self._window, self._seed = tokenizer, window, seed
        texts = list({example.text for epoch in epochs for example in epoch})
        lengths = dict(zip(texts, map(len, tokenizer.encode_batch_fast(texts)), strict=True))
        shuffler = random.Random(seed)
        self._steps = [step for own in epochs for step in _grouped(own, lengths, tokens, shuffler)]

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, step: int) -> Batch:
        chooser = random.Random(f"{self._seed} {step}")
        examples = [roughened(example, chooser) for example in self._steps[step]]
        lessons = lessons_of(examples, self._tokenizer, self._window)
        ids = _padded([lesson.window.ids for lesson in lessons])
        answers = [lesson.answer for lesson in lessons]
        features = _right_spans([answer.features for answer in answers], ids.shape[1])
        opinions = _right_spans([answer.opinions for answer in answers], ids.shape[1])
        spans, marks = zip(*(_grids(own, *ids.shape) for own in (features, opinions)), strict=True)
        links = _padded([answer.links[:, :-1].T for answer in answers], spare=1)
        counts = np.array([answer.links.shape for answer in answers]) - [0, 1]
        return Batch(
            torch.from_numpy(ids),
            torch.arange(ids.shape[1]) < torch.tensor([[len(own.window.ids)] for own in lessons]),
            torch.tensor([lesson.convention for lesson in lessons]),
            torch.from_numpy(allowed_spans(_padded([own.window.edges for own in lessons]))),
            torch.stack(spans, dim=1),
            torch.stack(marks, dim=1),
            features,
            opinions,
            torch.from_numpy(links.swapaxes(1, 2)[np.arange(links.shape[2]) < counts[:, :1]]),
            torch.from_numpy(np.nonzero(np.arange(links.shape[1]) < counts[:, 1:])[1].copy()),
            torch.from_numpy(np.concatenate([answer.links[:, -1] for answer in answers])),
        )


def _grouped(
    examples: Sequence[Example], lengths: dict[str, int], tokens: int, shuffler: random.Random
) -> list[list[Example]]:
    groups: list[list[Example]] = []
    room = 0
    for example in sorted(examples, key=lambda own: lengths[own.text] + 6 * shuffler.random()):
        if lengths[example.text] > room:
            groups.append([])
            room = tokens
        groups[-1].append(example)
        room -= lengths[example.text]
    shuffler.shuffle(groups)
    return groups


def _padded(arrays: Sequence[NDArray[Any]], spare: int = 0) -> NDArray[Any]:
    """Stacked, with zeros to make their shapes the same, and `spare` more rows of them."""
    rows, *rest = np.max([array.shape for array in arrays], axis=0)
    padded = np.zeros((len(arrays), rows + spare, *rest), dtype=arrays[0].dtype)
    for number, array in enumerate(arrays):
        padded[number][tuple(slice(size) for size in array.shape)] = array
    return padded


def _right_spans(windows: Sequence[Spans], length: int) -> RightSpans:
    columns = (
        [spans.offsets + row * length for row, spans in enumerate(windows)],
        [spans.chance for spans in windows],
        [spans.polarity for spans in windows],
        [spans.topics for spans in windows],
    )
    return RightSpans(*(torch.from_numpy(np.concatenate(column)) for column in columns))


def _grids(right: RightSpans, windows: int, length: int) -> tuple[Tensor, Tensor]:
    """One kind's part of `Batch.spans` and `Batch.marks`."""
    firsts, lasts = right.places.T
    spans = torch.zeros(windows * length, MAX_SPAN_TOKENS)
    spans.index_put_((firsts, lasts - firsts), right.chance, accumulate=True)
    starts, ends = spans.sum(1), torch.zeros(len(spans)).index_add_(0, lasts, right.chance)
    marks = torch.stack([starts, ends, (starts - ends).cumsum(0) + ends], dim=1)
    return spans.view(windows, length, -1).clamp(0, 1), marks.view(windows, length, 3).clamp(0, 1)
