"""How far a model's answers for a batch are from the right ones."""

import torch
from torch import Tensor
from torch.nn import functional

from reviewlens.extraction.neural.candidates import FEATURE, MAX_SPAN_TOKENS
from reviewlens.training.batches import Batch, RightSpans
from reviewlens.training.model import Reader

_TOPIC_WEIGHT = 3.0
_RIVAL_LOGIT = -4.0
_MOST_RIVALS = 8


def batch_loss(reader: Reader, batch: Batch, tokens: int) -> Tensor:
    """Summed, over the `tokens` of a full batch, so that batches weigh by their content."""
    states = reader(batch.ids, batch.mask, batch.conventions)
    spans, marks = reader.scorer(states)
    return (
        _binary(spans, batch.spans, batch.allowed[:, None])
        + 0.3 * _binary(marks, batch.marks, batch.mask[:, None, :, None])
        + _judging_loss(reader, states, batch, _rival_features(spans[:, FEATURE].detach(), batch))
    ) / tokens


def _binary(logits: Tensor, right: Tensor, weights: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, right.clamp(max=1), weights.to(logits), reduction="sum"
    )


def _rival_features(logits: Tensor, batch: Batch) -> Tensor:
    """The model's own wrong features. They stand beside the right ones, as when it reads."""
    wrong = batch.allowed & (batch.spans[:, FEATURE] == 0)
    best, places = logits.masked_fill(~wrong, -torch.inf).flatten(1).topk(_MOST_RIVALS)
    places += torch.arange(len(logits)).to(places)[:, None] * logits[0].numel()
    places = places[best > _RIVAL_LOGIT]
    firsts = places // MAX_SPAN_TOKENS
    return torch.stack([firsts, firsts + places % MAX_SPAN_TOKENS], dim=1)


def _judging_loss(reader: Reader, states: Tensor, batch: Batch, rivals: Tensor) -> Tensor:
    features, opinions = torch.cat([batch.features.places, rivals]), batch.opinions.places
    length, right = states.shape[1], slice(len(batch.features.places))
    pairs = (opinions[:, :1] // length == features[:, 0] // length).nonzero()
    columns = functional.pad(batch.link_columns, (0, len(rivals)), value=-1)
    links, implicit, polarity, feature_polarity, opinion_topics, feature_topics = reader.judge(
        states, features, opinions, pairs
    )
    weights = batch.opinions.chance
    return (
        _binary(links, batch.links[pairs[:, 0], columns[pairs[:, 1]]], weights[pairs[:, 0]])
        + _binary(implicit, batch.implicit, weights)
        + _span_loss(polarity, opinion_topics, batch.opinions)
        + _span_loss(feature_polarity[right], feature_topics[right], batch.features)
    )


def _span_loss(polarity: Tensor, topics: Tensor, right: RightSpans) -> Tensor:
    # A span with no topic has a vector of zeros, which teaches nothing.
    closeness = (functional.normalize(topics) * right.topics).sum(1) - right.topics.norm(dim=1)
    surprise = functional.cross_entropy(polarity, right.polarity, reduction="none")
    return (right.chance * (surprise - _TOPIC_WEIGHT * closeness)).sum()
