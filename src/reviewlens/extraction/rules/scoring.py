"""From a sentence's features and opinion words to its opinions (Ding and Liu, 2007).

A feature's score is the sum, over the opinion words of its BUT segment, of orientation divided by
distance. Opinion words belong to their nearest feature, or to none.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from reviewlens.extraction.rules.sentence import DOUBTFUL, Feature, OpinionWords, Sentence
from reviewlens.records import POLARITY_OF_SIGN, Notes, Opinion

Tie = Literal["earlier", "later"]

_NEARBY_SENTENCES = 12
_OTHER_CLAUSE = 3
"""How many words further away another clause counts as."""
_AFTER_BUT = 0.4
"""What follows a BUT often goes on about a given feature before it, and counts this much."""
_NEIGHBOURS, _LEAN = 0.04, 0.1
"""The most that the sentences around a given feature add to its score, and their lean to praise."""
_SURE, _UNSURE, _BORROWED = 0.7, 0.4, 0.3
"""Confidence, by kind of evidence. It ranks opinions, and is not calibrated."""


def _sign(score: float) -> int:
    return (score > 1e-9) - (score < -1e-9)


def _distance(feature: Feature, words: OpinionWords) -> int:
    return feature.distance(words) + _OTHER_CLAUSE * (feature.clause != words.clause)


def opinions_of(
    sentences: Sequence[Sentence], reach: int, tie: Tie, mappings: Mapping[str, str]
) -> Iterator[Opinion]:
    for number, sentence in enumerate(sentences):
        attached: dict[int, list[OpinionWords]] = {}
        for words in sentence.opinions:
            owner = _nearest(sentence.features, words, reach, tie)
            if owner is None:
                yield _implicit(words, mappings)
            else:
                attached.setdefault(owner, []).append(words)
        _share_along_lists(sentence.features, attached)
        for place, feature in enumerate(sentence.features):
            if feature.is_known:
                if opinion := _of_known(feature, attached.get(place, ()), sentences, number):
                    yield opinion
            elif place in attached:
                yield _scored(feature, attached[place], sentence)


def _nearest(features: Sequence[Feature], words: OpinionWords, reach: int, tie: Tie) -> int | None:
    """In its own clause. Before it, a pronoun in between is the subject: "I got the case and it is
    great". The feature that it stands straight before is its own: "great sound"."""
    best, least = None, reach + 1
    for place, feature in enumerate(features):
        if feature.clause == words.clause and not feature.last < words.subject:
            distance = feature.distance(words)
            if distance < least or (distance == least and best is not None and tie == "later"):
                best, least = place, distance
    return best


def _share_along_lists(
    features: Sequence[Feature], attached: dict[int, list[OpinionWords]]
) -> None:
    """In "great screen and battery" and "screen and battery are great", both are judged."""
    for place in range(1, len(features)):
        earlier = attached.get(place - 1)
        if (
            features[place].joins_previous
            and earlier
            and place not in attached
            and features[place].clause == features[place - 1].clause
        ):
            attached[place] = earlier
    for place in range(len(features) - 1, 0, -1):
        later = [words for words in attached.get(place, ()) if words.first > features[place].last]
        if features[place].joins_previous and later:
            attached.setdefault(place - 1, later)


def _described(words: OpinionWords) -> str:
    value = f"{words.sign:+d}{' unless context says otherwise' * words.depends_on_context}"
    value += f" × {words.weight:.2g}" * (words.weight < 1)
    return f"{words.word!r} {value}{f' ({words.rules})' if words.rules else ''}"


def _implicit(words: OpinionWords, mappings: Mapping[str, str]) -> Opinion:
    indicates = mappings.get(words.word)
    explanation = f"{_described(words)}; no feature near"
    explanation += f", but it indicates {indicates!r}" if indicates else ""
    context_word = words.word if words.depends_on_context else None
    notes = Notes(explanation, context_word, words.is_negated, indicates=indicates)
    return Opinion(
        None,
        words.span,
        POLARITY_OF_SIGN[words.sign],
        _UNSURE if context_word else _SURE,
        notes=notes,
    )


def _is_itself(feature: Feature, words: OpinionWords) -> bool:
    covers = words.span.start <= feature.span.start and feature.span.end <= words.span.end
    return covers and words.weight > DOUBTFUL


def _decides_alone(feature: Feature, words: OpinionWords) -> bool:
    return words.depends_on_context or not words.sign or _is_itself(feature, words)


def _plainest(feature: Feature, own: Sequence[OpinionWords]) -> OpinionWords:
    return min(
        own,
        key=lambda words: (
            not _is_itself(feature, words),
            words.weight <= DOUBTFUL,
            words.depends_on_context,
            feature.distance(words),
        ),
    )


def _evidence(feature: Feature, sentence: Sentence) -> list[OpinionWords]:
    return sentence.opinions + sentence.hints if feature.is_known else sentence.opinions


def _in_segment(feature: Feature, sentence: Sentence) -> list[OpinionWords]:
    return [words for words in _evidence(feature, sentence) if words.segment == feature.segment]


def _scored(feature: Feature, own: Sequence[OpinionWords], sentence: Sentence) -> Opinion:
    nearest = _plainest(feature, own)
    if _decides_alone(feature, nearest):
        why = "; the feature is its own opinion word" * _is_itself(feature, nearest)
        context_word = nearest.word if nearest.depends_on_context else None
        notes = Notes(_described(nearest) + why, context_word, nearest.is_negated)
        polarity = POLARITY_OF_SIGN[nearest.sign]
        return Opinion(
            feature.span, nearest.span, polarity, _UNSURE if context_word else _SURE, notes=notes
        )
    score, explanation = _sum(feature, _in_segment(feature, sentence))
    sign = _sign(score) or nearest.sign
    agreeing = min(
        (words for words in own if words.sign == sign), key=feature.distance, default=nearest
    )
    confidence = _SURE if agreeing.sign == sign else _UNSURE
    return Opinion(
        feature.span, agreeing.span, POLARITY_OF_SIGN[sign], confidence, notes=Notes(explanation)
    )


def _sum(feature: Feature, opinions: Sequence[OpinionWords]) -> tuple[float, str]:
    terms = [
        (words, max(_distance(feature, words), 1))
        for words in opinions
        if words.sign and not words.depends_on_context
    ]
    score = sum(words.weight * words.sign / distance for words, distance in terms)
    return score, f"{' + '.join(f'{_described(w)} / {d}' for w, d in terms)} = {score:+.2f}"


def _of_known(
    feature: Feature, own: Sequence[OpinionWords], sentences: Sequence[Sentence], number: int
) -> Opinion | None:
    """A given feature is judged by its segment. Other segments, and the sentences around it, decide
    where that says little."""
    sentence = sentences[number]
    inside = _in_segment(feature, sentence)
    score, explanation = _sum(feature, inside)
    around = _around(sentences, number)
    plainest = _plainest(feature, own) if own else None
    if plainest and plainest.depends_on_context and not plainest.sign:
        # A context word that leans neither way takes after the rest, until the study settles it.
        lean = POLARITY_OF_SIGN[_sign(score + around)]
        return replace(_scored(feature, own, sentence), polarity=lean)
    if plainest and _decides_alone(feature, plainest):
        return _scored(feature, own, sentence)
    leaning = [words for words in inside if words.sign and words.depends_on_context]
    if leaning and not score:
        return _scored(feature, leaning, sentence)
    across, across_why = _sum(feature, _across_but(feature, sentence, is_judged=bool(score)))
    sign = _sign(score + across + around)
    if not sign:
        return _scored(feature, own, sentence) if own else None
    reasons = [explanation] * bool(score)
    if sign == _sign(score):
        agreeing = (words for words in inside if words.sign == sign)
        words = min(agreeing, key=lambda w: (w not in own, feature.distance(w)))
        span, confidence = words.span, _SURE if words in own else _UNSURE
    else:
        reasons += [across_why] * bool(across)
        span, confidence = None, _UNSURE
        if sign != _sign(score + across):
            reasons.append(f"the sentences around it = {around:+.2f}")
            confidence = _BORROWED
    notes = Notes("; ".join(reasons))
    return Opinion(feature.span, span, POLARITY_OF_SIGN[sign], confidence, notes=notes)


def _across_but(feature: Feature, sentence: Sentence, is_judged: bool) -> list[OpinionWords]:
    """A little of what follows a BUT. With nothing of its own, the opposite of what precedes."""
    later = [
        replace(words, weight=_AFTER_BUT * words.weight, rules=_with("after BUT", words))
        for words in _evidence(feature, sentence)
        if words.segment > feature.segment
    ]
    return later + [
        replace(words, sign=-words.sign, rules=_with("the opposite, across BUT", words))
        for words in sentence.opinions
        if words.segment == feature.segment - 1 and not is_judged
    ]


def _with(rule: str, words: OpinionWords) -> str:
    return f"{words.rules}, {rule}" if words.rules else rule


def _around(sentences: Sequence[Sentence], number: int) -> float:
    """The rule between sentences, the nearer the more. An opening BUT turns against those
    before."""
    first = max(number - _NEARBY_SENTENCES, 0)
    score = sum(
        words.weight
        * words.sign
        / abs(other - number) ** 0.5
        * (-1 if other < number and sentences[number].opens_with_but else 1)
        for other, nearby in enumerate(sentences[first : number + _NEARBY_SENTENCES + 1], first)
        if other != number
        for words in (*nearby.opinions, *nearby.hints)
    )
    return _NEIGHBOURS * math.tanh(score / 2 + _LEAN) if score else 0
