"""The reader as a PyTorch model: an encoder, a span scorer and a judge of spans."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, PreTrainedModel

from reviewlens.extraction.neural.candidates import MAX_SPAN_TOKENS, Judgements
from reviewlens.extraction.neural.windows import Floats, Ints
from reviewlens.records import POLARITIES, TOPIC_SIZE

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MAX_CONVENTIONS = 8
_KEY_SIZE = 32
_SPAN_SIZE = 128
_NEAR = 24


def mixed_precision() -> torch.autocast:
    """bfloat16 where the processor has it, which is three times as fast."""
    if DEVICE == "cuda":
        return torch.autocast("cuda", torch.bfloat16)
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def load_encoder(
    name: str, layers: tuple[int, ...] | None = None, dropout: float = 0.1
) -> PreTrainedModel:
    """A pretrained BERT-like encoder, cut down to `layers`."""
    encoder = AutoModel.from_pretrained(
        name,
        add_pooling_layer=False,
        attention_probs_dropout_prob=0.0,
        hidden_dropout_prob=dropout,
        # On a processor, the fused kernel's backward pass is slow in bfloat16.
        attn_implementation="sdpa" if DEVICE == "cuda" else "eager",
        dtype=torch.float32,
    )
    if layers is not None:
        encoder.encoder.layer = nn.ModuleList(encoder.encoder.layer[index] for index in layers)
        encoder.config.num_hidden_layers = len(layers)
    return encoder


class SpanScorer(nn.Module):
    """Scores every span of up to MAX_SPAN_TOKENS tokens, as a feature and as opinion words."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.marks = nn.Linear(width, 2 * 3)
        self.keys = nn.Linear(width, 2 * 2 * _KEY_SIZE)
        self.length_bias = nn.Parameter(torch.zeros(2, 1, MAX_SPAN_TOKENS))
        nn.init.constant_(self.marks.bias, -2.5)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Logits: spans (windows, kind, first, extra); marks (windows, kind, token,
        start|end|in)."""
        windows, length = states.shape[0], states.shape[1]
        marks = self.marks(states).reshape(windows, length, 2, 3).transpose(1, 2)
        keys = self.keys(states).reshape(windows, length, 4, _KEY_SIZE).transpose(1, 2)
        firsts = torch.arange(length, device=states.device)[:, None]
        lasts = torch.clamp(firsts + torch.arange(MAX_SPAN_TOKENS).to(firsts), max=length - 1)
        agreement = (keys[:, :2] @ keys[:, 2:].transpose(2, 3)).flatten(2) / _KEY_SIZE**0.5
        outside = functional.softplus(-marks[..., 2])
        outside_so_far = outside.cumsum(2)
        opening = marks[..., 0] + 0.5 * (outside_so_far - outside)
        closing = marks[..., 1] - 0.5 * outside_so_far
        spans = opening[..., None] + closing[:, :, lasts] + agreement[:, :, firsts * length + lasts]
        return spans + self.length_bias, marks


class SpanReader(nn.Module):
    """A vector, a polarity and a topic for spans of one kind."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.vector = nn.Sequential(nn.Linear(3 * width, _SPAN_SIZE), nn.GELU(), nn.Dropout(0.1))
        self.polarity = nn.Linear(_SPAN_SIZE, len(POLARITIES))
        self.topic = nn.Linear(width, TOPIC_SIZE)

    def forward(self, tokens: Tensor, spans: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        places = spans[:, :1] + torch.arange(MAX_SPAN_TOKENS).to(spans)
        inside = (places <= spans[:, 1:]).to(tokens)
        weights = inside / inside.sum(1, keepdim=True)
        mean = (weights[:, None] @ tokens[torch.minimum(places, spans[:, 1:])])[:, 0]
        vector = self.vector(torch.cat([tokens[spans[:, 0]], tokens[spans[:, 1]], mean], dim=1))
        return vector, self.polarity(vector), self.topic(mean)


class Judge(nn.Module):
    """Which feature each opinion is about, and the polarity and topic of any span."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.features = SpanReader(width)
        self.opinions = SpanReader(width)
        self.as_feature = nn.Linear(_SPAN_SIZE, 2 * _SPAN_SIZE)
        self.as_opinion = nn.Linear(_SPAN_SIZE, 2 * _SPAN_SIZE)
        self.distance = nn.Embedding(2 * _NEAR + 1, _SPAN_SIZE)
        self.link = nn.Linear(2 * _SPAN_SIZE, 1)
        self.implicit = nn.Linear(_SPAN_SIZE, 1)
        with torch.no_grad():
            # Smooth in the distance, so that distances seldom seen behave like their neighbours.
            steps = torch.arange(-_NEAR, _NEAR + 1)
            scale = (steps.sign() * steps.abs().log1p())[:, None]
            waves = torch.cos(scale * torch.randn(_SPAN_SIZE) + 6.28 * torch.rand(_SPAN_SIZE))
            self.distance.weight.copy_(waves)
        nn.init.constant_(self.link.bias, -2.0)

    def forward(
        self, states: Tensor, features: Tensor, opinions: Tensor, pairs: Tensor
    ) -> tuple[Tensor, ...]:
        """The fields of `Judgements`, as logits."""
        tokens = states.flatten(0, 1)
        feature, feature_polarity, feature_topics = self.features(tokens, features)
        opinion, polarity, opinion_topics = self.opinions(tokens, opinions)
        own, other = opinions[pairs[:, 0]], features[pairs[:, 1]]
        gap = (other[:, 0] - own[:, 1]).clamp(0, _NEAR) - (own[:, 0] - other[:, 1]).clamp(0, _NEAR)
        left, right = self.as_opinion(opinion)[pairs[:, 0]], self.as_feature(feature)[pairs[:, 1]]
        summed = left[:, :_SPAN_SIZE] + right[:, :_SPAN_SIZE] + self.distance(gap + _NEAR)
        product = left[:, _SPAN_SIZE:] * right[:, _SPAN_SIZE:]
        links = self.link(torch.cat([summed.relu(), product], dim=1))[:, 0]
        implicit = self.implicit(opinion)[:, 0]
        return links, implicit, polarity, feature_polarity, opinion_topics, feature_topics


def as_chances(logits: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    links, implicit, polarity, feature_polarity, *topics = logits
    chances = links.sigmoid(), implicit.sigmoid(), polarity.softmax(1), feature_polarity.softmax(1)
    return *chances, *topics


class Reader(nn.Module):
    """Labelled sets draw their spans differently, so the model is told whose convention to follow.

    Convention 0 is the product's. It adds nothing, so the shipped graph needs no such input.
    """

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.convention = nn.Embedding(MAX_CONVENTIONS, 2 * width, padding_idx=0)
        nn.init.zeros_(self.convention.weight)
        self.dropout = nn.Dropout(0.1)
        self.scorer = SpanScorer(width)
        self.judge = Judge(width)

    def forward(self, ids: Tensor, mask: Tensor | None, conventions: Tensor) -> Tensor:
        before, after = self.convention(conventions)[:, None].chunk(2, dim=2)
        words = self.encoder.get_input_embeddings()(ids) + 0.1 * before
        with mixed_precision():
            states = self.encoder(inputs_embeds=words, attention_mask=mask).last_hidden_state
        return self.dropout(states.float() + after)


class TorchNetwork:
    """Models in training, behind the protocol that the shipped graphs follow. Several, which
    must share a tokenizer, answer with their mean."""

    batch_tokens = 16_384 if DEVICE == "cuda" else 512

    def __init__(self, *readers: Reader) -> None:
        self._readers = [reader.eval() for reader in readers]

    def _tensor(self, array: Ints) -> Tensor:
        return torch.from_numpy(array).to(self._readers[0].encoder.device)

    @torch.no_grad()
    def encode(self, ids: Ints) -> tuple[list[Tensor], Floats]:
        inputs = self._tensor(ids), None, self._tensor(np.zeros(len(ids), np.int64))
        states = [reader(*inputs) for reader in self._readers]
        own = zip(self._readers, states, strict=True)
        return states, _mean([reader.scorer(read)[0].sigmoid() for reader, read in own])

    @torch.no_grad()
    def judge(
        self, states: list[Tensor], features: Ints, opinions: Ints, pairs: Ints
    ) -> Judgements:
        places = list(map(self._tensor, (features, opinions, pairs)))
        own = zip(self._readers, states, strict=True)
        answers = [as_chances(reader.judge(read, *places)) for reader, read in own]
        return Judgements(*map(_mean, zip(*answers, strict=True)))


def _mean(tensors: Sequence[Tensor]) -> Floats:
    return torch.stack(list(tensors)).mean(0).cpu().numpy()
