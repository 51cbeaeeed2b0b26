"""Learns what "long" means for each feature, from the whole study (Ding and Liu, 2007).

An opinion tends to agree with its neighbour, unless a BUT word stands between them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from reviewlens.extraction.rules.grammar import function_words
from reviewlens.records import SIGNS, Opinion, Reading, Review
from reviewlens.text.languages import LANGUAGES
from reviewlens.text.wordnet import neighbours_of

AND, NO_CONJUNCTION, NEXT_SENTENCE = "conjunction", "same sentence", "neighbouring sentence"
SYNONYM, ANTONYM, ASPECT = "synonym", "antonym", "aspect"

_WEIGHTS = {AND: 2, NO_CONJUNCTION: 2, NEXT_SENTENCE: 1}
_FURTHEST = 150


class Link(NamedTuple):
    """Two opinions of one review, by their place in it, the first with a context word."""

    opinion: int
    other: int
    turn: int
    """1 if they should agree, -1 across a BUT."""
    rule: str


class Pair(NamedTuple):
    feature: str
    """A term key; empty for an implicit opinion."""
    word: str


class Evidence(NamedTuple):
    """Links of one kind, counted, with negations already taken into account."""

    pair: Pair
    other: Pair | None
    """None where the neighbour's polarity is certain, and `turn` is then the vote itself."""
    turn: int
    rule: str
    times: int
    example: int
    """An opinion that shows it."""


class Learned(NamedTuple):
    sign: int
    rule: str
    agreeing: int
    against: int
    example: int | None


def context_word(opinion: Opinion) -> str | None:
    return opinion.notes.context_word if opinion.notes else None


def links_of(review: Review, reading: Reading) -> Iterator[Link]:
    for (at, (field, first)), (to, (next_field, second)) in pairwise(enumerate(reading.opinions)):
        if (
            field == next_field
            and (context_word(first) or context_word(second))
            and first.words
            and second.words
            and first.words != second.words
        ):
            between = getattr(review, field)[first.words.end : second.words.start]
            if len(between) <= _FURTHEST and (found := _relation(between, reading.language)):
                for own, other, opinion, neighbour in (
                    (at, to, first, second),
                    (to, at, second, first),
                ):
                    if context_word(opinion) and (
                        context_word(neighbour) or SIGNS[neighbour.polarity]
                    ):
                        yield Link(own, other, *found)


def _relation(between: str, language: str) -> tuple[int, str] | None:
    """None for opinions more than one sentence apart."""
    words = [
        word for word, _, _ in LANGUAGES[language].tokens(LANGUAGES[language].plain(between).text)
    ]
    kinds = [
        (function_words(language).at(words, place) or (0, ""))[1] for place in range(len(words))
    ]
    ends = sum(kind == "sentence_end" != before for before, kind in pairwise(["", *kinds]))
    if ends > 1:
        return None
    rule = NEXT_SENTENCE if ends else AND if {"and", "but"} & set(kinds) else NO_CONJUNCTION
    return -1 if "but" in kinds else 1, rule


def learn_context(
    evidence: Iterable[Evidence], aspects: Mapping[Pair, int | None]
) -> dict[Pair, Learned]:
    """Majority votes, then synonyms and antonyms, until nothing changes; then the same aspect.

    `aspects` has every pair in the study, with its aspect, or None for `overall` and `other`.
    """
    by_pair = defaultdict(list)
    for item in evidence:
        by_pair[item.pair].append(item)
    learned: dict[Pair, Learned] = {}
    unsettled = sorted(aspects)
    while True:
        new = {pair: vote for pair in unsettled if (vote := _vote(by_pair[pair], learned))}
        new = new or {pair: vote for pair in unsettled if (vote := _by_neighbours(pair, learned))}
        if not new:
            return learned | _by_aspect(unsettled, learned, aspects)
        learned |= new
        unsettled = [pair for pair in unsettled if pair not in new]


def _vote(evidence: list[Evidence], learned: Mapping[Pair, Learned]) -> Learned | None:
    votes = [
        (item.turn * (learned[item.other].sign if item.other else 1), item)
        for item in evidence
        if item.other is None or item.other in learned
    ]
    total = sum(sign * item.times * _WEIGHTS[item.rule] for sign, item in votes)
    if not total:
        return None
    agreeing = [item for sign, item in votes if sign * total > 0]
    best = max(agreeing, key=lambda item: (_WEIGHTS[item.rule], item.times))
    against = sum(item.times for sign, item in votes if sign * total < 0)
    return Learned(
        1 if total > 0 else -1, best.rule, sum(i.times for i in agreeing), against, best.example
    )


def _by_neighbours(pair: Pair, learned: Mapping[Pair, Learned]) -> Learned | None:
    known = [
        (turn, learned[other])
        for word, turn in neighbours_of(pair.word).items()
        if (other := Pair(pair.feature, word)) in learned
    ]
    total = sum(turn * other.sign * other.agreeing for turn, other in known)
    if not total:
        return None
    turn, source = max(
        (item for item in known if item[0] * item[1].sign * total > 0),
        key=lambda item: item[1].agreeing,
    )
    return source._replace(sign=turn * source.sign, rule=SYNONYM if turn > 0 else ANTONYM)


def _by_aspect(
    unsettled: list[Pair], learned: Mapping[Pair, Learned], aspects: Mapping[Pair, int | None]
) -> dict[Pair, Learned]:
    """An aspect stands in for its features, under its number as a key."""
    totals: Counter[Pair] = Counter()
    examples = {}
    for pair, own in sorted(learned.items()):
        if aspects[pair] is not None:
            whole = Pair(str(aspects[pair]), pair.word)
            totals[whole] += own.sign * own.agreeing
            examples[whole, own.sign] = own.example
    of_aspect = {
        whole: Learned(sign, ASPECT, abs(total), 0, examples[whole, sign])
        for whole, total in totals.items()
        if (sign := (total > 0) - (total < 0))
    }
    wholes = {
        pair: Pair(str(aspects[pair]), pair.word) for pair in unsettled if aspects[pair] is not None
    }
    found = {
        pair: of_aspect.get(whole) or _by_neighbours(whole, of_aspect)
        for pair, whole in wholes.items()
    }
    return {pair: own._replace(rule=ASPECT) for pair, own in found.items() if own}
