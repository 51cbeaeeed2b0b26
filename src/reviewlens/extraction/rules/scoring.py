"""From a sentence's features and opinion words to its opinions (Ding and Liu, 2007).

A feature's score is the sum, over the opinion words of its BUT segment, of orientation divided by
distance. Opinion words belong to their nearest feature, or to none.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from reviewlens.extraction.rules.parsing import Feature, OpinionWords, Sentence
from reviewlens.records import POLARITY_OF_SIGN, Notes, Opinion

Tie = Literal["earlier", "later"]

_NEARBY_SENTENCES = 6
_OTHER_CLAUSE = 3
"""How many words further away another clause counts as."""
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
        if sentence.is_question:
            continue
        attached: dict[int, list[OpinionWords]] = {}
        for words in sentence.opinions:
            owner = _nearest(sentence.features, words, reach, tie)
            if owner is None:
                yield _implicit(words, mappings)
            else:
                attached.setdefault(owner, []).append(words)
        _share_along_lists(sentence.features, attached)
        for place, feature in enumerate(sentence.features):
            if place in attached:
                scored = _scored(feature, attached[place], sentence)
                yield _with_lean(scored, feature, sentences, number) if feature.is_known else scored
            elif feature.is_known and (opinion := _from_further_off(feature, sentences, number)):
                yield opinion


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
    value += f" × {words.weight}" * (words.weight < 1)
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


def _scored(feature: Feature, own: Sequence[OpinionWords], sentence: Sentence) -> Opinion:
    def is_itself(words: OpinionWords) -> bool:
        covers = words.span.start <= feature.span.start and feature.span.end <= words.span.end
        return covers and words.weight == 1

    nearest = min(
        own,
        key=lambda words: (
            not is_itself(words),
            -words.weight,
            words.depends_on_context,
            feature.distance(words),
        ),
    )
    if nearest.depends_on_context or is_itself(nearest) or not nearest.sign:
        why = "; the feature is its own opinion word" * is_itself(nearest)
        context_word = nearest.word if nearest.depends_on_context else None
        notes = Notes(_described(nearest) + why, context_word, nearest.is_negated)
        polarity = POLARITY_OF_SIGN[nearest.sign]
        return Opinion(
            feature.span, nearest.span, polarity, _UNSURE if context_word else _SURE, notes=notes
        )
    score, explanation = _sum(
        feature, [words for words in sentence.opinions if words.segment == feature.segment]
    )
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


def _with_lean(
    opinion: Opinion, feature: Feature, sentences: Sequence[Sentence], number: int
) -> Opinion:
    """A context word that leans neither way takes after the opinions around it, for now."""
    if opinion.polarity != "neutral" or not (opinion.notes and opinion.notes.context_word):
        return opinion
    around = _from_further_off(feature, sentences, number)
    return replace(opinion, polarity=around.polarity) if around else opinion


def _from_further_off(
    feature: Feature, sentences: Sequence[Sentence], number: int
) -> Opinion | None:
    """For a known feature with no opinion words of its own: its segment's, or the opposite of those
    across a BUT, or else the neighbouring sentences'."""
    sentence = sentences[number]
    inside = [words for words in sentence.opinions if words.segment == feature.segment]
    across = [words for words in sentence.opinions if words.segment == feature.segment - 1]
    for opinions, turn, rule in ((inside, 1, ""), (across, -1, "the opposite, across BUT, of ")):
        score, explanation = _sum(feature, opinions)
        if sign := turn * _sign(score):
            words = min(opinions, key=feature.distance).span if turn > 0 else None
            return Opinion(
                feature.span,
                words,
                POLARITY_OF_SIGN[sign],
                _UNSURE,
                notes=Notes(rule + explanation),
            )
    if any(words.sign for words in inside):
        return _scored(feature, inside, sentence)
    # The sentences around it, the nearer the more. An opening BUT turns against those before.
    score = sum(
        words.weight
        * words.sign
        / abs(other - number)
        * (-1 if other < number and sentence.opens_with_but else 1)
        for other in range(
            max(number - _NEARBY_SENTENCES, 0), min(number + _NEARBY_SENTENCES + 1, len(sentences))
        )
        if other != number
        for words in sentences[other].opinions
    )
    if not _sign(score):
        return None
    notes = Notes(f"the opinion words of the sentences around it = {score:+.2f}")
    return Opinion(feature.span, None, POLARITY_OF_SIGN[_sign(score)], _BORROWED, notes=notes)
