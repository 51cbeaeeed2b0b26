"""Tunes a multilingual sentence encoder to say what a phrase is about, not what it thinks of it."""

import logging
import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy.linalg import orthogonal_procrustes
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from reviewlens.aspects.anchors import embed_texts
from reviewlens.aspects.matrices import Vectors
from reviewlens.records import TOPIC_SIZE
from reviewlens.training.model import DEVICE, load_encoder, mixed_precision
from reviewlens.training.pretrained_words import MULTILINGUAL
from reviewlens.training.topic_phrases import COMMON, UNCLEAR, Phrase

log = logging.getLogger(__name__)

_TUNED_LAYERS = 6
_RATE = 1.5e-4
_BATCH = 96
_TEMPERATURE = 0.12


class TopicTeacher(nn.Module):
    """Its last dimension, beyond TOPIC_SIZE, is how little a phrase says of its subject."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = Tokenizer.from_pretrained(MULTILINGUAL)
        self.tokenizer.enable_truncation(28)
        self.encoder = load_encoder(MULTILINGUAL, dropout=0.0).to(DEVICE)
        self.projection = nn.Linear(self.encoder.config.hidden_size, TOPIC_SIZE + 1)

    def pooled(self, texts: Sequence[str]) -> Tensor:
        encodings = self.tokenizer.encode_batch([text.lower() for text in texts])
        ids = torch.tensor([encoding.ids for encoding in encodings], device=DEVICE)
        mask = torch.tensor([encoding.attention_mask for encoding in encodings], device=DEVICE)
        with mixed_precision():
            states = self.encoder(ids, attention_mask=mask).last_hidden_state.float()
        return ((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)).cpu()

    def batches(self, texts: Sequence[str], size: int = _BATCH) -> list[list[int]]:
        encodings = self.tokenizer.encode_batch_fast([text.lower() for text in texts])
        lengths = [sum(encoding.attention_mask) for encoding in encodings]
        order = sorted(range(len(texts)), key=lengths.__getitem__)
        return [order[start : start + size] for start in range(0, len(order), size)]

    @torch.no_grad()
    def pooled_all(self, texts: Sequence[str]) -> Tensor:
        pooled = torch.empty(len(texts), self.projection.in_features)
        for batch in self.batches(texts, 4 * _BATCH):
            pooled[batch] = self.pooled([texts[index] for index in batch])
        return pooled

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Vectors:
        return functional.normalize(self.projection(self.pooled_all(texts))).numpy()


def train_topic_teacher(phrases: list[Phrase], seed: int) -> TopicTeacher:
    """Phrases of one subject are drawn together, while other features keep their
    pretrained place."""
    torch.manual_seed(seed)
    teacher = TopicTeacher()
    features = sorted({phrase.subject for phrase in phrases if not phrase.scheme})
    _project_principally(teacher, sorted({*features, *(p.text for p in phrases[:5000])}))
    places = dict(zip(features, torch.from_numpy(teacher.embed(features)), strict=True))
    classes = sorted({(phrase.scheme, phrase.subject) for phrase in phrases if phrase.scheme})
    centres = nn.Parameter(_first_centres(teacher, classes, phrases))
    is_unclear = torch.tensor([[own == (COMMON, UNCLEAR)] for own in classes])
    teacher.encoder.requires_grad_(False)
    tuned: Any = teacher.encoder.encoder.layer[-_TUNED_LAYERS:].requires_grad_()
    optimizer = torch.optim.AdamW(
        [
            {"params": tuned.parameters()},
            {"params": teacher.projection.parameters()},
            {"params": [centres]},
        ],
        fused=True,
    )
    batches = teacher.batches([phrase.text for phrase in phrases])
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [_RATE, 5e-4, 3e-3], len(batches), pct_start=0.08, anneal_strategy="linear"
    )
    for step, indices in enumerate(random.Random(seed).sample(batches, len(batches)), 1):
        batch = [phrases[index] for index in indices]
        vectors = functional.normalize(teacher.projection(teacher.pooled([p.text for p in batch])))
        targets = torch.hstack([functional.normalize(centres) * ~is_unclear, is_unclear])
        loss = _loss(batch, vectors, targets, classes, places)
        loss.backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 100 == 0:
            log.info("topics: step %d of %d, loss %.3f", step, len(batches), loss.item())
    _turn_onto_shipped_space(teacher, sorted({p.text for p in phrases if len(p.text) < 12}))
    return teacher


def _loss(
    batch: list[Phrase],
    vectors: Tensor,
    centres: Tensor,
    classes: list[tuple[str, str]],
    places: dict[str, Tensor],
) -> Tensor:
    free = [row for row, phrase in enumerate(batch) if not phrase.scheme]
    classed = [row for row, phrase in enumerate(batch) if phrase.scheme]
    drift = sum(1 - vectors[row] @ places[batch[row].subject] for row in free)
    right = torch.tensor([classes.index(batch[row][1:]) for row in classed], dtype=torch.int64)
    schemes = np.array([scheme for scheme, _ in classes])
    same_scheme = torch.from_numpy(schemes[right.numpy(), None] == schemes)
    closeness = vectors[classed] @ centres.T
    logits = (closeness / _TEMPERATURE).masked_fill(~same_scheme, -torch.inf)
    confusion = functional.cross_entropy(logits, right, reduction="sum")
    # The sets' categories are coarse and disagree with each other, so they only pull gently.
    pulls = torch.tensor([2.0 if batch[row].scheme == COMMON else 0.5 for row in classed])
    spread = (pulls * (1 - closeness[range(len(classed)), right])).sum()
    return (3 * drift + 0.8 * confusion + spread) / len(batch)


@torch.no_grad()
def _project_principally(teacher: TopicTeacher, texts: list[str]) -> None:
    """Starts the projection at the texts' principal components."""
    pooled = teacher.pooled_all(texts)
    _, spreads, axes = torch.linalg.svd(pooled - pooled.mean(0), full_matrices=False)
    axes = axes[:TOPIC_SIZE] * (spreads[TOPIC_SIZE] / spreads[:TOPIC_SIZE, None]).sqrt()
    axes = functional.pad(axes, (0, 0, 0, 1))
    teacher.projection.weight.copy_(axes)
    teacher.projection.bias.copy_(-axes @ pooled.mean(0))


def _first_centres(
    teacher: TopicTeacher, classes: list[tuple[str, str]], phrases: list[Phrase]
) -> Tensor:
    examples = [[phrase.text for phrase in phrases if phrase[1:] == key][:32] for key in classes]
    vectors = torch.from_numpy(teacher.embed([text for texts in examples for text in texts]))
    parts = vectors[:, :TOPIC_SIZE].split([len(texts) for texts in examples])
    return functional.normalize(torch.stack([part.mean(0) for part in parts]))


@torch.no_grad()
def _turn_onto_shipped_space(teacher: TopicTeacher, texts: list[str]) -> None:
    """Studies and readers hold vectors of the shipped space, so a new one must agree with it."""
    turn, _ = orthogonal_procrustes(teacher.embed(texts)[:, :TOPIC_SIZE], embed_texts(texts))
    for part in teacher.projection.parameters():
        part[:TOPIC_SIZE] = torch.from_numpy(turn.T) @ part[:TOPIC_SIZE]
