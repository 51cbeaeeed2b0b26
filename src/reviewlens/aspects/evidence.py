"""Weighs what an opinion's words and surroundings say for each aspect.

The weights are those of a logistic model, fitted and then adjusted on dev data.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from reviewlens.aspects.anchors import anchors, general_opinions, opinion_words
from reviewlens.aspects.closeness import Closeness
from reviewlens.aspects.grouping import IN_OTHER, IN_OVERALL, Grouping
from reviewlens.aspects.matrices import Vectors, unit
from reviewlens.aspects.meanings import anchor_meanings, aspect_meanings, word_meanings
from reviewlens.aspects.mentions import Mention, reader_topics
from reviewlens.aspects.settings import AspectSettings
from reviewlens.aspects.surroundings import Words, surroundings
from reviewlens.aspects.topics import topic_words

_FEW = 8
_SHARPNESS = 8
_READER_SCALE = 10
_GENERAL = 0.7


class _Signs(NamedTuple):
    """What shows each opinion's subject, a row each: topics, and then words."""

    said: Vectors
    """The feature, unless it is pruned, the opinion words and the reader's topic together."""
    clause: Vectors
    nearby: Vectors
    own_words: list[Words]
    sentences: list[Words]
    has_no_feature: NDArray[np.bool_]
    is_verdict: NDArray[np.bool_]


def evidence(
    mentions: Sequence[Mention], grouping: Grouping, closeness: Closeness, settings: AspectSettings
) -> Vectors:
    """(mentions, aspects). The highest score wins, be it that of `overall` or of `other`."""
    signs = _signs(mentions, set(grouping.aspects[IN_OVERALL].features), settings.reader_weight)
    scores = _by_topic(signs, closeness, settings.sentence_weight)
    scores += _by_name(signs, grouping, closeness, settings.sentence_weight)
    scores[:, IN_OVERALL] = _for_overall(signs, settings.sentence_weight)
    scores[:, IN_OTHER] = _for_other(signs, closeness, settings.least_similarity)
    # The more aspects there are, the likelier one is to fit by chance.
    scores[:, IN_OTHER] += 0.09 * np.log(max(len(grouping.aspects) - 2, _FEW) / _FEW)
    return scores


def _signs(mentions: Sequence[Mention], pruned: set[str], reader_weight: float) -> _Signs:
    table = topic_words()
    named = [
        m.feature.words if m.feature.key and m.feature.key not in pruned else () for m in mentions
    ]
    judged = [opinion_words(mention.opinion) for mention in mentions]
    opinion = table.embed(judged)
    has_no_feature = np.array([not words for words in named], dtype=bool)
    is_general = has_no_feature & (opinion @ anchors()[IN_OVERALL] >= _GENERAL)
    clauses, nearby, sentences = surroundings(mentions, is_general.tolist(), pruned)
    # Where a general verdict stands alone, the reader has nothing to add but a guess.
    is_bare = is_general & np.array(
        [len(w) == len(m.opinion.words) for w, m in zip(nearby, mentions, strict=True)], dtype=bool
    )
    in_context = _READER_SCALE * reader_weight * reader_topics(mentions) * ~is_bare[:, None]
    return _Signs(
        unit(table.embed(named) + opinion + in_context),
        table.embed(clauses),
        table.embed(nearby),
        [(*feature, *words) for feature, words in zip(named, judged, strict=True)],
        sentences,
        has_no_feature,
        np.array([m.opinion.key in general_opinions() for m in mentions], dtype=bool),
    )


def _by_topic(signs: _Signs, closeness: Closeness, sentence_weight: float) -> Vectors:
    close = closeness.to_aspects
    scores = 0.18 * close(signs.said) + 0.24 * sentence_weight * close(signs.clause)
    return scores.astype(np.float32)


def _by_name(
    signs: _Signs, grouping: Grouping, closeness: Closeness, sentence_weight: float
) -> Vectors:
    """Topics know the common aspects best, so meanings must speak for a name such as "legroom"."""
    table, aspects = word_meanings(), grouping.aspects
    names = aspect_meanings(grouping, closeness)
    # One that a correction made has no topics, and is for its own features alone.
    takes_any = np.array([at > IN_OTHER and len(a.topics) > 0 for at, a in enumerate(aspects)])
    apart = names - names[takes_any].sum(axis=0) / max(takes_any.sum(), 1)
    subjects = softmax(_SHARPNESS * signs.said @ anchors().T, axis=1)
    scores = 0.22 * subjects[:, 1:] @ (anchor_meanings()[1:] @ apart.T)
    scores += 0.23 * table.embed(signs.own_words) @ names.T
    scores += 0.37 * sentence_weight * table.embed(signs.sentences) @ names.T
    scores += 0.21 * sentence_weight * table.nearest_word(signs.sentences, names) ** 2
    return np.where(takes_any, scores, -np.inf)


def _for_overall(signs: _Signs, sentence_weight: float) -> Vectors:
    nearby, clause, said = (
        (topics @ anchors()[IN_OVERALL]).clip(0) ** 2
        for topics in (signs.nearby, signs.clause, signs.said)
    )
    alone = signs.has_no_feature * (0.22 * said + 0.16 * signs.is_verdict)
    return 0.18 + alone + sentence_weight * (0.1 * nearby + 0.19 * clause)


def _for_other(signs: _Signs, closeness: Closeness, least_similarity: float) -> Vectors:
    lacking = closeness.to_lacking(signs.said) ** 2
    return least_similarity - 0.15 + 0.19 * lacking - 0.12 * signs.has_no_feature
