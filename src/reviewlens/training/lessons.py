"""What a model learns from: a window and its right candidates, from labels or from a teacher."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from reviewlens.evaluation.labelled import Labelled
from reviewlens.extraction.neural.candidates import MAX_SPAN_TOKENS, Candidates, Spans
from reviewlens.extraction.neural.windows import Flags, Window, cut_windows
from reviewlens.records import POLARITIES, TOPIC_SIZE, Span


@dataclass(frozen=True, slots=True)
class Example:
    """A text and its answer, in code points, so that any tokenizer can learn from it."""

    text: str
    answer: Candidates
    convention: int = 0


@dataclass(frozen=True, slots=True)
class Lesson:
    """One window of an example. The answer's offsets are (first, last) tokens."""

    window: Window
    answer: Candidates
    convention: int


def example_of(labelled: Labelled, convention: int = 0) -> Example:
    features = sorted({opinion.feature for opinion in labelled.opinions if opinion.feature})
    words = sorted({opinion.words for opinion in labelled.opinions if opinion.words})
    links = np.zeros((len(words), len(features) + 1), dtype=np.float32)
    feature_spans, opinion_spans = _certain(features), _certain(words)
    for opinion in labelled.opinions:
        polarity = POLARITIES.index(opinion.polarity)
        column = features.index(opinion.feature) if opinion.feature else -1
        if opinion.feature:
            feature_spans.polarity[column, polarity] += 1
        if opinion.words:
            opinion_spans.polarity[words.index(opinion.words), polarity] += 1
            links[words.index(opinion.words), column] = 1
    for spans in (feature_spans, opinion_spans):
        spans.polarity[:] /= spans.polarity.sum(axis=1, keepdims=True)
    return Example(labelled.text, Candidates(feature_spans, opinion_spans, links), convention)


def _certain(spans: list[Span]) -> Spans:
    return Spans(
        np.array(spans, dtype=np.int64).reshape(-1, 2),
        np.ones(len(spans), dtype=np.float32),
        np.zeros((len(spans), len(POLARITIES)), dtype=np.float32),
        np.zeros((len(spans), TOPIC_SIZE), dtype=np.float32),
    )


def lessons_of(examples: Sequence[Example], tokenizer: Tokenizer, size: int) -> list[Lesson]:
    lessons = []
    for window in cut_windows([example.text for example in examples], tokenizer, size):
        example = examples[window.text_index]
        features, kept_features = _in_tokens(example.answer.features, window)
        opinions, kept_opinions = _in_tokens(example.answer.opinions, window)
        links = example.answer.links[kept_opinions]
        # An opinion whose feature lies in another window is, within this one, implicit.
        elsewhere = links[:, :-1][:, ~kept_features].sum(axis=1)
        links = links[:, np.append(kept_features, True)]
        links[:, -1] = np.minimum(links[:, -1] + elsewhere, 1)
        lessons.append(Lesson(window, Candidates(features, opinions, links), example.convention))
    return lessons


def _in_tokens(spans: Spans, window: Window) -> tuple[Spans, Flags]:
    tokens, kept = window.tokens_of(spans.offsets)
    kept &= tokens[:, 1] - tokens[:, 0] < MAX_SPAN_TOKENS
    return Spans(tokens[kept], spans.chance[kept], spans.polarity[kept], spans.topics[kept]), kept
