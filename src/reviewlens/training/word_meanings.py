"""Learns the table of meanings: from pretrained word vectors, to file phrases under names."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from reviewlens.aspects.matrices import Vectors
from reviewlens.aspects.word_table import WordTable
from reviewlens.training.invented_aspects import EXAMPLES, Lesson, Words

_SIZE = 128
_STEPS = 1500
_HIDDEN = 512
_TEMPERATURE = 0.1
_NO_ASPECT = 0.3
"""A phrase must be closer than this to its own name, and is drawn to be less so to others."""
_ALIKE, _SAME_NAME = 0.6, 0.8
_OTHER_LIST = -3


class _Meanings(nn.Module):
    """A network for all words, which carries over to those that no lesson has, and for each word a
    correction of its own."""

    def __init__(self, pretrained: Vectors) -> None:
        super().__init__()
        self.pretrained = torch.from_numpy(pretrained)
        words, width = pretrained.shape
        self.direct = nn.Linear(width, _SIZE + 1, bias=False)
        self.hidden = nn.Linear(width, _HIDDEN)
        self.change = nn.Linear(_HIDDEN, _SIZE + 2)
        self.corrections = nn.Embedding(words, _SIZE + 2, sparse=True)
        nn.init.eye_(self.direct.weight).data[_SIZE] = 0
        nn.init.zeros_(self.corrections.weight)
        self.change.weight.data *= 0.1

    def forward(self, rows: Tensor) -> Tensor:
        known = functional.dropout(self.pretrained[rows], 0.2, self.training)
        # Half the corrections are withheld, or the network would not have to learn.
        kept = torch.rand(len(rows), 1) < 0.5 if self.training else 0.75
        change = self.change(functional.gelu(self.hidden(4 * known)))
        change = change + kept * self.corrections(rows)
        return (self.direct(known) + change[:, :-1]) * (2 * change[:, -1:]).exp()


def learned_meanings(
    pretrained: WordTable, lessons: Iterable[Lesson], seed: int, steps: int = _STEPS
) -> Vectors:
    """A row for each of `pretrained`'s."""
    torch.manual_seed(seed)
    model = _Meanings(pretrained.vectors)
    shared = [p for p in model.parameters() if p is not model.corrections.weight]
    optimizers = (
        torch.optim.Adam(shared, 2e-3),
        torch.optim.SparseAdam(model.corrections.parameters(), 0.01),
    )
    schedules = [torch.optim.lr_scheduler.LinearLR(own, 1, 0, steps) for own in optimizers]
    for lesson in islice(lessons, steps):
        vectors = _embedded(model, pretrained, lesson.names + lesson.examples + lesson.verdicts)
        _loss(vectors, lesson).backward()
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    with torch.no_grad():
        return np.asarray(model.eval()(torch.arange(len(pretrained.rows))))


def _embedded(model: _Meanings, table: WordTable, phrases: Sequence[Words]) -> Tensor:
    bags = [table.rows_of(words) for words in phrases]
    rows, places = torch.tensor([row for bag in bags for row in bag]).unique(return_inverse=True)
    starts = torch.tensor([0, *accumulate(map(len, bags[:-1]))])
    return functional.normalize(functional.embedding_bag(places, model(rows), starts, mode="sum"))


def _loss(vectors: Tensor, lesson: Lesson) -> Tensor:
    """Each example must find its aspect by the name, and by the other examples."""
    count = len(lesson.names)
    names, examples, verdicts = vectors.split([count, len(lesson.examples), len(lesson.verdicts)])
    names, examples = functional.normalize(names[:, :-1]), examples[:, :-1]
    right = torch.arange(count).repeat_interleave(EXAMPLES)
    sums = examples.reshape(count, EXAMPLES, -1).sum(1)
    # An aspect of another list is a rival too, unless it is much the same aspect.
    centres, lists = functional.normalize(names + sums / EXAMPLES), torch.tensor(lesson.lists)
    alike = (centres @ centres.T > _ALIKE) | (names @ names.T > _SAME_NAME)
    handicaps = torch.where(lists[:, None] == lists, 0, torch.where(alike, -1e4, _OTHER_LIST))

    def confusion(closeness: Tensor) -> Tensor:
        logits = closeness / _TEMPERATURE + handicaps[right]
        return functional.cross_entropy(
            functional.pad(logits, (0, 1), value=_NO_ASPECT / _TEMPERATURE), right
        )

    to_others = (examples * functional.normalize(sums[right] - examples)).sum(1, keepdim=True)
    to_sums = (examples @ functional.normalize(sums).T).scatter(1, right[:, None], to_others)
    return confusion(examples @ names.T) + 0.5 * confusion(to_sums) + (1 - verdicts[:, -1]).mean()
