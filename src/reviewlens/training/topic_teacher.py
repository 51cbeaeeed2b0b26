"""Tunes a multilingual sentence encoder to say what a phrase is about, not what it thinks of it."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.topics import Vectors
from reviewlens.records import TOPIC_SIZE
from reviewlens.text.languages import LANGUAGES, language_of_name
from reviewlens.training import corpus
from reviewlens.training.model import DEVICE, load_encoder, mixed_precision

log = logging.getLogger(__name__)

_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TUNED_LAYERS = 6
_PHRASES_PER_SET = {"asqp_phone": 9000, "makeup": 9000, "shoes": 1000, "food": 3000}
_BATCH = 96
_TEMPERATURE = 0.08
_COMMON = "common"
_COARSE_CATEGORY: dict[str, Callable[[str], str]] = {
    "asqp_phone": lambda category: category.partition("#")[0],
    "makeup": str,
    "shoes": str,
    "food": str,
}
_PRODUCTS = {
    "en": "product phone headphones bag shoes laptop speaker keyboard kettle chair watch".split(),
    "zh": "产品 手机 耳机 空调 衣服 电脑 鞋子 面膜 电视 热水器".split(),
}


class Phrase(NamedTuple):
    text: str
    scheme: str = ""
    """The set whose categories `subject` is one of. With none, `subject` is a feature to
    stay near."""
    subject: str = ""


class TopicTeacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = Tokenizer.from_pretrained(_ENCODER)
        self.tokenizer.enable_truncation(24)
        self.encoder = load_encoder(_ENCODER, dropout=0.0).to(DEVICE)
        self.projection = nn.Linear(self.encoder.config.hidden_size, TOPIC_SIZE)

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
        for batch in self.batches(texts, 10 * _BATCH):
            pooled[batch] = self.pooled([texts[index] for index in batch])
        return pooled

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Vectors:
        return functional.normalize(self.projection(self.pooled_all(texts))).numpy()


def train_topic_teacher(data: Path, seed: int, left_out: Sequence[str] = ()) -> TopicTeacher:
    """Phrases of one category are drawn together, while other features keep their
    pretrained place."""
    chooser = random.Random(seed)
    torch.manual_seed(seed)
    teacher = TopicTeacher()
    phrases = [*_common_phrases(chooser), *_set_phrases(data, chooser, left_out)]
    chooser.shuffle(phrases)
    features = sorted({phrase.subject for phrase in phrases if not phrase.scheme})
    places = dict(zip(features, _project_principally(teacher, features), strict=True))
    classes = sorted({(phrase.scheme, phrase.subject) for phrase in phrases if phrase.scheme})
    centres = nn.Parameter(_first_centres(teacher, classes, phrases))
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
        optimizer, [2e-4, 5e-4, 3e-3], len(batches), pct_start=0.08, anneal_strategy="linear"
    )
    for step, indices in enumerate(chooser.sample(batches, len(batches)), 1):
        batch = [phrases[index] for index in indices]
        vectors = functional.normalize(teacher.projection(teacher.pooled([p.text for p in batch])))
        loss = _loss(batch, vectors, functional.normalize(centres), classes, places)
        loss.backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 100 == 0:
            log.info("topics: step %d of %d, loss %.3f", step, len(batches), loss.item())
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
    pulls = torch.tensor([2.0 if batch[row].scheme == _COMMON else 0.5 for row in classed])
    spread = (pulls * (1 - closeness[range(len(classed)), right])).sum()
    return (3 * drift + 0.5 * confusion + spread) / len(batch)


@torch.no_grad()
def _project_principally(teacher: TopicTeacher, features: list[str]) -> Tensor:
    """Starts the projection at the features' principal components, and returns their places."""
    pooled = teacher.pooled_all(features)
    _, spreads, axes = torch.linalg.svd(pooled - pooled.mean(0), full_matrices=False)
    axes = axes[:TOPIC_SIZE] * (spreads[TOPIC_SIZE] / spreads[:TOPIC_SIZE, None]).sqrt()
    teacher.projection.weight.copy_(axes)
    teacher.projection.bias.copy_(-axes @ pooled.mean(0))
    return functional.normalize(teacher.projection(pooled))


def _first_centres(
    teacher: TopicTeacher, classes: list[tuple[str, str]], phrases: list[Phrase]
) -> Tensor:
    examples = [[phrase.text for phrase in phrases if phrase[1:] == key][:16] for key in classes]
    vectors = torch.from_numpy(teacher.embed([text for texts in examples for text in texts]))
    parts = vectors.split([len(texts) for texts in examples])
    return functional.normalize(torch.stack([part.mean(0) for part in parts]))


def _judged(feature: str, words: Sequence[str], chooser: random.Random) -> str:
    """The feature beside one of `words` in its own language."""
    language = language_of_name(feature)
    other = chooser.choice([word for word in words if word.isascii() == feature.isascii()] or words)
    return language.joiner.join(chooser.sample([feature, other], 2))


def _common_phrases(chooser: random.Random) -> Iterator[Phrase]:
    praise = common_aspects()[0].opinions
    products = [noun for nouns in _PRODUCTS.values() for noun in nouns]
    for aspect in common_aspects():
        texts = [*aspect.names.values(), *aspect.features, *aspect.opinions] * 4
        texts += [_judged(feature, praise, chooser) for feature in aspect.features * 4]
        if aspect is not common_aspects()[0]:
            texts += [_judged(words, products, chooser) for words in aspect.opinions * 2]
        yield from (Phrase(text, _COMMON, aspect.names["en"]) for text in texts)


def opinion_phrases(data: Path, language: str, name: str) -> Iterator[tuple[str, str, str]]:
    """Each labelled opinion of a set's training split: its feature, all its words, its category."""
    joiner = LANGUAGES[language].joiner
    for item in corpus.training_split(data, language, name):
        for place, opinion in enumerate(item.opinions):
            spans = sorted(filter(None, (opinion.feature, opinion.words)))
            feature = opinion.feature.of(item.text).lower() if opinion.feature else ""
            category = item.categories[place] if item.categories else ""
            yield feature, joiner.join(span.of(item.text) for span in spans).lower(), category


def _set_phrases(data: Path, chooser: random.Random, left_out: Sequence[str]) -> Iterator[Phrase]:
    known = {feature for aspect in common_aspects() for feature in aspect.features}
    features: Counter[str] = Counter()
    for language, sets in corpus.LABELLED.items():
        for name in sets:
            opinions = list(opinion_phrases(data, language, name))
            features.update(feature for feature, _, _ in opinions if len(feature.split()) < 3)
            if name in _COARSE_CATEGORY and name not in left_out:
                coarse = _COARSE_CATEGORY[name]
                counts = Counter(Phrase(text, name, coarse(c)) for _, text, c in opinions if text)
                often = [phrase for phrase, n in counts.items() for _ in range(round(n**0.5))]
                yield from chooser.sample(often, min(len(often), _PHRASES_PER_SET[name]))
    for feature, count in features.most_common(9000):
        if feature and known.isdisjoint([feature, *language_of_name(feature).words(feature)]):
            yield Phrase(feature, subject=feature)
            for _ in range(1 + (count > 2)):
                yield Phrase(
                    _judged(feature, common_aspects()[0].opinions, chooser), subject=feature
                )
