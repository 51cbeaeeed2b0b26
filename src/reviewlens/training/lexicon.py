"""Learns the rules engine's word lists from labelled opinions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from reviewlens.evaluation.labelled import Labelled
from reviewlens.extraction.rules.grammar import function_words, grammar_of
from reviewlens.extraction.rules.lexicon import Entry
from reviewlens.records import SIGNS, Span
from reviewlens.text.language import Language

Words = tuple[str, ...]

_LONGEST_IDIOM = 4
_LEAST_WORD_COUNT, _LEAST_IDIOM_COUNT = 3, 6
_LEAST_IN_OPINIONS = 0.45
_LEAST_WEIGHT, _LEAST_MEAN = 0.35, 0.4


@dataclass(slots=True)
class _Counts:
    anywhere: Counter[Words] = field(default_factory=Counter)
    in_opinions: Counter[Words] = field(default_factory=Counter)
    as_whole_opinion: Counter[Words] = field(default_factory=Counter)
    in_features: Counter[str] = field(default_factory=Counter)
    opinions: list[tuple[Words, int]] = field(default_factory=list)


def _phrases(words: Sequence[str]) -> Iterator[Words]:
    for size in range(1, _LONGEST_IDIOM + 1):
        yield from zip(*(words[start:] for start in range(size)), strict=False)


def _count(labelled: Sequence[Labelled], language: Language) -> _Counts:
    counts, classes = _Counts(), grammar_of(language.code).classes
    for item in labelled:
        tokens = language.tokens(item.text)
        counts.anywhere.update(_phrases([word for word, _, _ in tokens]))

        def words_in(span: Span, tokens: list[tuple[str, int, int]] = tokens) -> Words:
            return tuple(
                word for word, start, end in tokens if start < span.end and span.start < end
            )

        for feature in {opinion.feature for opinion in item.opinions if opinion.feature}:
            counts.in_features.update(words_in(feature))
        for span, polarity in {o.words: o.polarity for o in item.opinions if o.words}.items():
            words = words_in(span)
            counts.opinions.append((words, SIGNS[polarity]))
            counts.in_opinions.update(_phrases(words))
            core = [word for word in words if classes.get((word,)) not in ("degree", "pronoun")]
            counts.as_whole_opinion[tuple(core)] += 1
    return counts


def learn_word_lists(
    labelled: Sequence[Labelled], language: Language, context_words: Sequence[str]
) -> tuple[list[Entry], list[str]]:
    """The lexicon, and the words other than nouns that are usually features.

    An opinion word stands mostly inside opinions. Its orientation is its weight in a regression of
    each opinion's polarity on its words, so that "great" gets the credit in "works great".
    """
    counts, grammar = _count(labelled, language), grammar_of(language.code)
    candidates = {
        words
        for words, count in counts.in_opinions.items()
        if words not in grammar.classes
        and all(word.replace("'", "").isalpha() for word in words)
        and count >= _LEAST_IN_OPINIONS * counts.anywhere[words]
        and _is_word_or_idiom(words, counts, language)
    }
    weights = _weights(
        counts.opinions, {words for words in candidates if len(words) == 1}, language
    )
    lexicon = {
        words: _orientation(weight)
        for words, weight in weights.items()
        if abs(weight) >= _LEAST_WEIGHT
    }
    signs: dict[Words, list[int]] = {words: [] for words in candidates}
    for words, sign in counts.opinions:
        core = tuple(
            word for word in words if grammar.classes.get((word,)) not in ("degree", "pronoun")
        )
        if core in signs:
            signs[core].append(sign)
    for words, own in sorted(signs.items()):
        if len(own) >= _LEAST_IDIOM_COUNT and own.count(0) > len(own) / 2:
            lexicon[words] = "neutral"
        elif (
            len(words) > 1
            and abs(mean := sum(own) / len(own)) > 0.7
            and np.sign(mean) != _read_as(words, weights, language)
        ):
            lexicon[words] = _orientation(mean)
    for word in context_words:
        lean = weights.get((word,), 0)
        lexicon[(word,)] = "context" + (
            "" if abs(lean) < _LEAST_WEIGHT else "+" if lean > 0 else "-"
        )
    feature_words = [
        word
        for word, count in sorted(counts.in_features.items())
        if count >= max(8, 0.3 * counts.anywhere[(word,)])
        and (word,) not in lexicon
        and word.isalpha()
        and language.parts_of_speech([word])[0] in ("verb", "adjective", "adverb")
    ]
    return sorted(
        (language.joiner.join(words), name) for words, name in lexicon.items()
    ), feature_words


def _is_word_or_idiom(words: Words, counts: _Counts, language: Language) -> bool:
    """A noun or a verb must be able to stand as an opinion alone: "junk", not "month"."""
    alone = counts.as_whole_opinion[words]
    if len(words) > 1:
        return alone >= max(_LEAST_IDIOM_COUNT, 0.25 * counts.anywhere[words])
    if counts.in_opinions[words] < _LEAST_WORD_COUNT or words[0] in language.stop_words:
        return False
    least = {"adjective": 0.03, "adverb": 0.06}.get(language.parts_of_speech(words)[0], 0.1)
    is_feature = counts.in_features[words[0]] > 0.5 * counts.in_opinions[words]
    return not is_feature and alone >= least * counts.in_opinions[words]


def _signed(words: Words, language: Language) -> dict[str, int]:
    """Each word, as -1 if it is negated. A wish says nothing of its words."""
    table, signed, turn, place = function_words(language.code), {}, 1, 0
    while place < len(words):
        end, kind = table.at(words, place) or (place + 1, None)
        if kind == "wish":
            return {}
        if kind is None:
            signed[words[place]] = turn
        turn, place = -turn if kind == "negation" else turn, end
    return signed


def _weights(
    opinions: list[tuple[Words, int]], candidates: set[Words], language: Language
) -> dict[Words, float]:
    rows = [
        (known, sign)
        for words, sign in opinions
        if sign
        and (
            known := {w: turn for w, turn in _signed(words, language).items() if (w,) in candidates}
        )
    ]
    vectorizer = DictVectorizer()
    features = vectorizer.fit_transform([row for row, _ in rows])
    regression = LogisticRegression(
        C=1.5, fit_intercept=False, class_weight="balanced", max_iter=300
    )
    regression.fit(features, [sign for _, sign in rows])
    # The classes were balanced, which pushes a word that only ever stands beside praise downwards.
    means = features.T @ np.array([sign for _, sign in rows]) / abs(features).sum(axis=0).A1
    weights = (
        regression.coef_[0] * (regression.coef_[0] * means > 0) * (np.abs(means) > _LEAST_MEAN)
    )
    return dict(zip(((word,) for word in vectorizer.feature_names_), weights.tolist(), strict=True))


def _read_as(words: Words, weights: dict[Words, float], language: Language) -> int:
    """The sign that the rules would give a phrase from its words. An idiom is one that
    they miss."""
    own = ((weights.get((word,), 0), turn) for word, turn in _signed(words, language).items())
    return int(
        np.sign(sum(np.sign(weight) * turn for weight, turn in own if abs(weight) >= _LEAST_WEIGHT))
    )


def _orientation(weight: float) -> str:
    return "positive" if weight > 0 else "negative"
