"""Distils the topic teacher into a table of word vectors, which needs no network to use."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from reviewlens.aspects.matrices import Vectors, unit
from reviewlens.aspects.mentions import Mention
from reviewlens.aspects.word_table import WordTable, entries_of
from reviewlens.text.english import review_words
from reviewlens.text.languages import LANGUAGES, language_of_name
from reviewlens.training.topic_phrases import LONGEST_CLAUSE, subjects

_CHINESE_WORDS = 16_000
_REAL_PHRASES = 130_000
_LEAST_PAIR_COUNT = 10
_MISTAKEN = 0.5
_STEPS = 150


def topic_table(embed: Callable[[list[str]], Vectors], mentions: Sequence[Mention]) -> WordTable:
    """Fitted to `embed` on single words, the listed terms, and the words and clauses of
    `mentions`."""
    listed = {term for subject in subjects().values() for terms in subject for term in terms}
    said = {phrase.text for m in mentions for phrase in (m.feature, m.opinion) if phrase.words}
    clauses = {m.clause.strip().lower() for m in mentions if len(m.clause) <= LONGEST_CLAUSE}
    real = random.Random(0).sample(sorted(said | clauses), min(len(said | clauses), _REAL_PHRASES))
    words = [*review_words(), *_chinese_words(mentions)]
    texts = sorted({*listed, *real, *words} - {""})
    phrases = [language_of_name(text).words(text) for text in texts]
    weights = np.array([_LEAST_PAIR_COUNT if text in listed else 1 for text in texts], np.float32)
    counts = Counter(words * _LEAST_PAIR_COUNT)
    for phrase, weight in zip(phrases, weights, strict=True):
        counts.update(entries_of(phrase) * int(weight))
    entries = sorted(entry for entry, count in counts.items() if count >= _LEAST_PAIR_COUNT)
    right = embed(texts)
    _settle_listed(right, {text: row for row, text in enumerate(texts)})
    known = dict(zip(texts, right, strict=True))
    start = np.array([known.get(entry, 0 * right[0]) * (" " not in entry) for entry in entries])
    table = WordTable({entry: row for row, entry in enumerate(entries)}, start)
    return WordTable(table.rows, _fitted(table.counts(phrases), start, right, weights))


def _settle_listed(right: Vectors, rows: dict[str, int]) -> None:
    """A term of one subject, which the teacher has put elsewhere, is put at that subject."""
    listed = [{rows[term] for terms in own for term in terms} for own in subjects().values()]
    times = Counter(row for own in listed for row in own)
    for own in listed:
        centre = unit(right[sorted(own)].sum(axis=0))
        right[[row for row in own if times[row] == 1 and right[row] @ centre < _MISTAKEN]] = centre


def _chinese_words(mentions: Sequence[Mention]) -> list[str]:
    clauses = sorted({m.before + m.quote + m.after for m in mentions if m.language == "zh"})
    counts = Counter(w for text in clauses for w in LANGUAGES["zh"].words(text) if not w.isascii())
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
