"""How far a model's answers for a batch of lessons are from the right ones."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from reviewlens.extraction.neural.candidates import (
    FEATURE,
    MAX_SPAN_TOKENS,
    Candidates,
    Spans,
    allowed_spans,
)
from reviewlens.extraction.neural.windows import Flags, Floats, Ints
from reviewlens.training.lessons import Lesson
from reviewlens.training.model import Reader

_TOPIC_WEIGHT = 3.0
_RIVAL_LOGIT = -4.0
_MOST_RIVALS = 8


def batch_loss(reader: Reader, lessons: Sequence[Lesson]) -> Tensor:
    """The summed loss: every part is per span or per token, so batches weigh by their content."""
    length = max(len(lesson.window.ids) for lesson in lessons)
    ids = _padded([lesson.window.ids for lesson in lessons], length)
    edges = _padded([lesson.window.edges for lesson in lessons], length)
    mask = np.arange(length) < np.array([[len(lesson.window.ids)] for lesson in lessons])
    conventions = np.array([lesson.convention for lesson in lessons])
    device = reader.encoder.device
    states = reader(*(torch.from_numpy(array).to(device) for array in (ids, mask, conventions)))
    spans, marks = reader.scorer(states)
    allowed = allowed_spans(edges)
    right_spans, right_marks = _span_targets(lessons, length)
    rivals = np.where(allowed, spans[:, FEATURE].detach().cpu().numpy(), -np.inf)
    return (
        _binary(spans, right_spans, allowed[:, None])
        + 0.3 * _binary(marks, right_marks, mask[:, None, :, None])
        + _judging_loss(reader, states, [lesson.answer for lesson in lessons], rivals)
    )


def _padded(arrays: Sequence[Ints | Flags], length: int) -> NDArray:  # type: ignore[type-arg]
    padded = np.zeros((len(arrays), length, *arrays[0].shape[1:]), dtype=arrays[0].dtype)
    for row, array in enumerate(arrays):
        padded[row, : len(array)] = array
    return padded


def _like(array: Floats | Flags, tensor: Tensor) -> Tensor:
    return torch.from_numpy(array).to(tensor)


def _binary(logits: Tensor, right: Floats, weights: Floats | Flags) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, _like(right, logits).clamp(max=1), _like(weights, logits), reduction="sum"
    )


def _span_targets(lessons: Sequence[Lesson], length: int) -> tuple[Floats, Floats]:
    spans = np.zeros((len(lessons), 2, length, MAX_SPAN_TOKENS), dtype=np.float32)
    marks = np.zeros((len(lessons), 2, length, 3), dtype=np.float32)
    for row, lesson in enumerate(lessons):
        for kind, right in enumerate((lesson.answer.features, lesson.answer.opinions)):
            for (first, last), chance in zip(right.offsets.tolist(), right.chance, strict=True):
                spans[row, kind, first, last - first] += chance
                marks[row, kind, first, 0] += chance
                marks[row, kind, last, 1] += chance
                marks[row, kind, first : last + 1, 2] += chance
    return spans, marks


def _judging_loss(
    reader: Reader, states: Tensor, answers: Sequence[Candidates], feature_logits: Floats
) -> Tensor:
    """The model's own wrong features stand beside the right ones, as they will when it reads."""
    features, opinions, pairs, right_links, is_right_feature = [], [], [], [], []
    feature_count = opinion_count = 0
    for row, answer in enumerate(answers):
        rivals = _rival_features(feature_logits[row], answer.features)
        own = np.concatenate([answer.features.offsets, rivals])
        grid = np.argwhere(np.ones((len(answer.links), len(own))))
        features.append(own + row * states.shape[1])
        opinions.append(answer.opinions.offsets + row * states.shape[1])
        pairs.append(grid + np.array([opinion_count, feature_count]))
        right_links.append(np.pad(answer.links[:, :-1], ((0, 0), (0, len(rivals)))).ravel())
        is_right_feature.append(np.arange(len(own)) < len(answer.features.chance))
        feature_count += len(own)
        opinion_count += len(answer.links)
    places = [np.concatenate(part) for part in (features, opinions, pairs)]
    links, implicit, polarity, feature_polarity, opinion_topics, feature_topics = reader.judge(
        states, *(torch.from_numpy(part).to(states.device) for part in places)
    )
    weights = np.concatenate([answer.opinions.chance for answer in answers])
    right = np.flatnonzero(np.concatenate(is_right_feature))
    return (
        _binary(links, np.concatenate(right_links), weights[places[2][:, 0]])
        + _binary(implicit, np.concatenate([answer.links[:, -1] for answer in answers]), weights)
        + _span_loss(polarity, opinion_topics, [answer.opinions for answer in answers])
        + _span_loss(feature_polarity[right], feature_topics[right], [a.features for a in answers])
    )


def _rival_features(logits: Floats, right: Spans) -> Ints:
    logits[right.offsets[:, 0], right.offsets[:, 1] - right.offsets[:, 0]] = -np.inf
    best = np.argsort(-logits, axis=None)[:_MOST_RIVALS]
    firsts, extras = np.divmod(best[logits.ravel()[best] > _RIVAL_LOGIT], MAX_SPAN_TOKENS)
    return np.stack([firsts, firsts + extras], axis=1)


def _span_loss(polarity: Tensor, topics: Tensor, right: Sequence[Spans]) -> Tensor:
    weights = _like(np.concatenate([spans.chance for spans in right]), polarity)
    right_polarity = _like(np.concatenate([spans.polarity for spans in right]), polarity)
    # A span with no topic has a vector of zeros, which teaches nothing.
    right_topics = _like(np.concatenate([spans.topics for spans in right]), topics)
    closeness = (functional.normalize(topics) * right_topics).sum(1) - right_topics.norm(dim=1)
    surprise = functional.cross_entropy(polarity, right_polarity, reduction="none")
    return (weights * (surprise - _TOPIC_WEIGHT * closeness)).sum()
