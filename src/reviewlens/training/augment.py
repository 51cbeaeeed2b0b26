"""Makes labelled texts look like real writing: run together, unpunctuated, shouted, mistyped."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from reviewlens.evaluation.labelled import Labelled
from reviewlens.records import Opinion, Span

_PUNCTUATION = re.compile(r"[.,!;，。！；、]")
_WIDE_PUNCTUATION = re.compile(r"[，。！；、]")
_SPACE_AFTER_STOP = re.compile(r"(?<=[.,!]) ")
_INNER_LETTER = re.compile(r"(?<=[a-z]{2})[a-z](?=[a-z]{2})")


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


def roughened(item: Labelled, chooser: random.Random) -> Labelled:
    """Two texts in five get one kind of roughness."""
    text, draw = item.text, chooser.random()
    if draw < 0.10:
        recased = text.lower() if draw < 0.08 else text.upper()
        return replace(item, text=recased) if len(recased) == len(text) else item
    if draw < 0.15:
        return replace(item, text=_WIDE_PUNCTUATION.sub(" ", text))
    if draw < 0.23:
        return _without(item, {match.start() for match in _PUNCTUATION.finditer(text)})
    if draw < 0.28:
        return _without(item, {match.start() for match in _SPACE_AFTER_STOP.finditer(text)})
    if draw < 0.40:
        letters = _INNER_LETTER.finditer(text)
        return _without(item, {match.start() for match in letters if chooser.random() < 0.1})
    return item


def _without(item: Labelled, dropped: set[int]) -> Labelled:
    kept = [place not in dropped for place in range(len(item.text))]
    text = "".join(character for character, keep in zip(item.text, kept, strict=True) if keep)
    places = [0, *accumulate(kept)]
    return Labelled(text, tuple(_moved(opinion, places) for opinion in item.opinions))


def _moved(opinion: Opinion, places: Sequence[int]) -> Opinion:
    def move(span: Span | None) -> Span | None:
        return span and Span(*(places[min(at, len(places) - 1)] for at in span))

    return replace(opinion, feature=move(opinion.feature), words=move(opinion.words))
