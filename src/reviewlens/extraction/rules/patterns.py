"""Language patterns that find the feature in a Pros or Cons segment (Liu, Hu and Cheng, 2005)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from reviewlens.records import Span
from reviewlens.text.language import Language

_LONGEST_SEGMENT = 12
"""Units. With it and three elements at most to a pattern, a match takes bounded time."""

_LONGEST_PATTERN = 3
_LONGEST_GAP = 2


class Unit(NamedTuple):
    """A word of a segment, or a run of nouns."""

    tag: str
    stem: str
    span: Span

    @property
    def slot(self) -> str:
        return f"[{self.tag}]"


class Pattern(NamedTuple):
    elements: tuple[str, ...]
    """Each is a stem, a <tag>, or the feature's [tag]. ^ and $ are the segment's two ends."""
    confidence: float

    @classmethod
    def parse(cls, text: str, confidence: float) -> "Pattern":
        elements = tuple(text.split(" "))
        if len(elements) > _LONGEST_PATTERN or sum(element[:1] == "[" for element in elements) != 1:
            raise ValueError(f"the pattern {text!r} needs one [feature] among three parts at most")
        return cls(elements, float(confidence))

    def feature_in(self, units: Sequence[Unit]) -> int | None:
        """The first unit that fits the slot. Words may stand between the elements, but not
        between an element and an end."""
        slot = next(at for at, element in enumerate(self.elements) if element[0] == "[")
        before, after = self.elements[:slot][::-1], self.elements[slot + 1 :]
        for place, unit in enumerate(units):
            if (
                unit.slot == self.elements[slot]
                and _follow(before, units[:place][::-1])
                and _follow(after, units[place + 1 :])
            ):
                return place
        return None


class Choice(NamedTuple):
    feature: Unit
    rivals: list[Unit]
    rule: str


def _follow(elements: Sequence[str], units: Sequence[Unit]) -> bool:
    if not elements:
        return True
    if elements[0] in ("^", "$"):
        return not units
    return any(
        elements[0] in (unit.stem, f"<{unit.tag}>") and _follow(elements[1:], units[place + 1 :])
        for place, unit in enumerate(units[: _LONGEST_GAP + 1])
    )


def units_of(segment: str, language: Language) -> list[Unit]:
    """Tagged and stemmed, less digits and punctuation."""
    tokens = [token for token in language.tokens(segment) if token[0][0].isalnum()]
    units: list[Unit] = []
    for (word, start, end), tag in zip(
        tokens, language.parts_of_speech([word for word, _, _ in tokens]), strict=True
    ):
        if tag == "noun" and units and units[-1].tag == "noun":
            start = units.pop().span.start
        if tag != "number":
            units.append(Unit(tag, language.stem(word), Span(start, end)))
    return units


def feature_of(units: Sequence[Unit], patterns: Iterable[Pattern]) -> Choice | None:
    """By the most confident pattern, or else the first noun phrase. A lone word is its own."""
    units = units[:_LONGEST_SEGMENT]
    for place, rule in _candidates(units, patterns):
        rivals = [
            unit for unit in units if unit is not units[place] and unit.tag in ("noun", "verb")
        ]
        return Choice(units[place], rivals, rule)
    return None


def _candidates(units: Sequence[Unit], patterns: Iterable[Pattern]) -> Iterator[tuple[int, str]]:
    if len(units) == 1 and units[0].tag != "other":
        yield 0, "standing alone"
    slots = {unit.slot for unit in units}
    for pattern in patterns:
        if (
            not slots.isdisjoint(pattern.elements)
            and (place := pattern.feature_in(units)) is not None
        ):
            yield place, f"the pattern {' '.join(pattern.elements)} ({pattern.confidence:.0%})"
    yield from (
        (place, "being a noun phrase") for place, unit in enumerate(units) if unit.tag == "noun"
    )
