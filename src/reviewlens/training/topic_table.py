"""Distils the topic teacher into a table of word vectors, which needs no network to use."""

from collections import Counter
from pathlib import Path

import numpy as np
from scipy import sparse

from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.topics import TopicWords, Vectors, entries_of, unit
from reviewlens.text.chinese import CHINESE
from reviewlens.text.english import review_words
from reviewlens.text.languages import language_of_name
from reviewlens.training import corpus
from reviewlens.training.quantize import rounded_rows
from reviewlens.training.topic_teacher import TopicTeacher, opinion_phrases

_CHINESE_WORDS = 16_000
_LEAST_PAIR_COUNT = 4
_COMMON_WEIGHT = 5
_STEPS = 150


def write_topic_table(teacher: TopicTeacher, data: Path, path: Path) -> None:
    common = [
        text for a in common_aspects() for text in (*a.names.values(), *a.features, *a.opinions)
    ]
    labelled = {
        text
        for language, sets in corpus.LABELLED.items()
        for name in sets
        for feature, phrase, _ in opinion_phrases(data, language, name)
        for text in (feature, phrase)
        if 0 < len(text) < 40
    }
    words = [*review_words(), *_chinese_words(data)]
    texts = sorted({*common, *labelled, *words})
    phrases = [language_of_name(text).words(text) for text in texts]
    weights = np.where(np.isin(texts, common), _COMMON_WEIGHT, 1).astype(np.float32)
    counts = Counter(words * _LEAST_PAIR_COUNT)
    for phrase, weight in zip(phrases, weights, strict=True):
        counts.update(entries_of(phrase) * int(weight))
    entries = sorted(entry for entry, count in counts.items() if count >= _LEAST_PAIR_COUNT)
    right = teacher.embed(texts)
    known = dict(zip(texts, right, strict=True))
    start = np.array([known.get(entry, 0 * right[0]) * (" " not in entry) for entry in entries])
    table = TopicWords({entry: row for row, entry in enumerate(entries)}, start)
    vectors, scales = rounded_rows(_fitted(table.counts(phrases), start, right, weights), 127)
    joined = np.frombuffer("\n".join(entries).encode(), dtype=np.uint8)
    with path.open("wb") as file:
        np.savez_compressed(file, entries=joined, vectors=vectors, scales=scales)


def _chinese_words(data: Path) -> list[str]:
    texts = (text for name in corpus.EXPORTS["zh"] for text in corpus.export_texts(data, name))
    counts = Counter(word for text in texts for word in CHINESE.words(text) if not word.isascii())
    words = [word for word, _ in counts.most_common(_CHINESE_WORDS)]
    return words + sorted(
        {character for word in words for character in word if character >= "\u3400"}
    )


def _fitted(counts: sparse.csr_array, start: Vectors, right: Vectors, weights: Vectors) -> Vectors:
    """Adam on the cosine between each phrase's summed entries and the teacher's vector."""
    vectors = start.copy()
    momentum, energy = np.zeros_like(start), np.zeros_like(start[:, :1])
    weighted = sparse.csr_array(counts.T * weights)
    for step in range(_STEPS):
        sums = counts @ vectors
        directions = unit(sums)
        across = right - directions * (directions * right).sum(axis=1, keepdims=True)
        slope = weighted @ (across / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 0.1))
        slope -= 0.05 * (vectors - start)
        momentum += 0.2 * (slope - momentum)
        energy += max(0.05, 1 / (step + 1)) * ((slope**2).mean(axis=1, keepdims=True) - energy)
        vectors += 0.02 * (1 - step / _STEPS) * momentum / (np.sqrt(energy) + 1e-4)
    return vectors
