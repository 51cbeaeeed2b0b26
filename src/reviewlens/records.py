"""The records that pass between the stages."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

Polarity = Literal["positive", "negative", "neutral"]
Field = Literal["title", "text", "pros", "cons"]

POLARITIES: tuple[Polarity, ...] = get_args(Polarity)
FIELDS: tuple[Field, ...] = get_args(Field)

SIGNS: dict[Polarity, int] = {"positive": 1, "negative": -1, "neutral": 0}
POLARITY_OF_SIGN: dict[int, Polarity] = {sign: polarity for polarity, sign in SIGNS.items()}

OVERALL = "overall"
OTHER = "other"

TOPIC_SIZE = 64

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Span(NamedTuple):
    """Code points of one field, end exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Notes(NamedTuple):
    """What a review alone leaves open about an opinion, and how it was found."""

    explanation: str = ""
    context_word: str | None = None
    """An opinion word such as "long", whose polarity depends on the feature."""
    is_negated: bool = False
    rivals: tuple[Span, ...] = ()
    """Other words of a Pros or Cons segment that could be its feature."""
    indicates: str | None = None
    """The feature that an implicit opinion's words are known to stand for."""
    is_unsure: bool = False
    """Whether its polarity should give way to a Pros or Cons heading."""

    def to_json(self) -> str:
        return _encode(self)

    @classmethod
    def from_json(cls, text: str) -> "Notes":
        explanation, word, is_negated, rivals, *rest = json.loads(text)
        return cls(explanation, word, is_negated, tuple(map(Span._make, rivals)), *rest)


@dataclass(frozen=True, slots=True)
class Opinion:
    """One judgement in one text. `feature` is None when it is implicit."""

    feature: Span | None
    words: Span | None
    polarity: Polarity
    confidence: float = 1.0
    topic: bytes = b""
    """TOPIC_SIZE signed bytes: a direction that is close for opinions on the same subject."""
    notes: Notes | None = None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """For other processes. A dataclass's own way is several times slower."""
        values = self.feature, self.words, self.polarity, self.confidence, self.topic, self.notes
        return Opinion, values

    def moved(self, move: Callable[[Span], Span]) -> "Opinion":
        """The same opinion, with every span in it moved."""
        notes = self.notes
        if notes and notes.rivals:
            notes = notes._replace(rivals=tuple(map(move, notes.rivals)))
        feature, words = self.feature and move(self.feature), self.words and move(self.words)
        return Opinion(feature, words, self.polarity, self.confidence, self.topic, notes)

    @property
    def extent(self) -> Span:
        """From the first of its words to the last."""
        first, second = self.feature or self.words, self.words or self.feature
        assert first and second
        return Span(min(first.start, second.start), max(first.end, second.end))


@dataclass(frozen=True, slots=True)
class Review:
    """Any one of the four text fields is enough. They are kept exactly as typed."""

    review_id: str
    product: str
    date: str | None = None
    rating: float | None = None
    title: str | None = None
    text: str | None = None
    pros: str | None = None
    cons: str | None = None

    def fields(self) -> Iterator[tuple[Field, str]]:
        return ((field, text) for field in FIELDS if (text := getattr(self, field)))

    @property
    def characters(self) -> int:
        return sum(len(text) for _, text in self.fields())


@dataclass(frozen=True, slots=True)
class Reading:
    """What an engine found in one review alone, in order of field and place."""

    language: str
    opinions: list[tuple[Field, Opinion]]
