"""Makes labelled texts look like real writing: run together, unpunctuated, shouted, mistyped."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from reviewlens.evaluation.labelled import Labelled
from reviewlens.records import Opinion, Span
from reviewlens.training.lessons import Example

_PUNCTUATION = re.compile(r"[.,!;，。！；、]")
_WIDE_PUNCTUATION = re.compile(r"[，。！；、]")
_SPACE_AFTER_STOP = re.compile(r"(?<=[.,!]) ")
_LONG_WORD = re.compile(r"[A-Za-z][a-z]{4,}")
_MISTYPED_WORDS = 0.25
_VOWELS = "aeiou"


def joined(parts: Sequence[Labelled], joiner: str) -> Labelled:
    text, opinions = "", []
    for part in parts:
        if text:
            text += joiner if text[-1].isalnum() else " " * (joiner[-1] == " ")
        places = range(len(text), len(text) + len(part.text) + 1)
        opinions += [_moved(opinion, places) for opinion in part.opinions]
        text += part.text
    return Labelled(text, tuple(opinions))


def in_groups(
    items: Sequence[Labelled], sizes: Sequence[int], joiner: str, chooser: random.Random
) -> Iterator[Labelled]:
    """Every item once, joined at random into texts of one of `sizes` items."""
    waiting = chooser.sample(items, len(items))
    while waiting:
        size = min(chooser.choice(sizes), len(waiting))
        yield joined([waiting.pop() for _ in range(size)], joiner)


def roughened(example: Example, chooser: random.Random) -> Example:
    """Two texts in five get one kind of roughness."""
    text, draw = example.text, chooser.random()
    if draw < 0.10:
        recased = text.lower() if draw < 0.08 else text.upper()
        return replace(example, text=recased) if len(recased) == len(text) else example
    if draw < 0.15:
        return replace(example, text=_WIDE_PUNCTUATION.sub(" ", text))
    if draw < 0.28:
        dropped = _PUNCTUATION if draw < 0.23 else _SPACE_AFTER_STOP
        return _edited(example, {match.start(): "" for match in dropped.finditer(text)})
    if draw < 0.40:
        edits: dict[int, str] = {}
        for word in _LONG_WORD.finditer(text):
            if chooser.random() < _MISTYPED_WORDS:
                edits |= _typo(text, chooser.randrange(word.start() + 1, word.end() - 1), chooser)
        return _edited(example, edits)
    return example


def _typo(text: str, place: int, chooser: random.Random) -> dict[int, str]:
    """A letter lost, doubled, swapped with the next, or a wrong vowel."""
    letter, draw = text[place], chooser.random()
    if draw < 0.15:
        return {place: letter * 2}
    if draw < 0.3:
        return {place: text[place + 1], place + 1: letter}
    if draw < 0.6 and letter in _VOWELS:
        return {place: chooser.choice(_VOWELS)}
    return {place: ""}


def _edited(example: Example, edits: dict[int, str]) -> Example:
    """`edits` gives what to write for some of the characters."""
    pieces = [edits.get(place, character) for place, character in enumerate(example.text)]
    text, answer = "".join(pieces), example.answer
    places = np.array([0, *accumulate(map(len, pieces))])
    features, opinions = (
        replace(spans, offsets=places.take(spans.offsets, mode="clip"))
        for spans in (answer.features, answer.opinions)
    )
    edited = replace(
        example, text=text, answer=replace(answer, features=features, opinions=opinions)
    )
    return edited if text.strip() else example


def _moved(opinion: Opinion, places: Sequence[int]) -> Opinion:
    def move(span: Span | None) -> Span | None:
        return span and Span(*(places[min(at, len(places) - 1)] for at in span))

    return replace(opinion, feature=move(opinion.feature), words=move(opinion.words))
