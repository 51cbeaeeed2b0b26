"""The records that pass between the stages."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

Polarity = Literal["positive", "negative", "neutral"]
Field = Literal["title", "text", "pros", "cons"]

POLARITIES: tuple[Polarity, ...] = get_args(Polarity)
FIELDS: tuple[Field, ...] = get_args(Field)

SIGNS: dict[Polarity, int] = {"positive": 1, "negative": -1, "neutral": 0}

OVERALL = "overall"
OTHER = "other"

TOPIC_SIZE = 64


class Span(NamedTuple):
    """Code points of one field, end exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Opinion:
    """One judgement in one text. `feature` is None when it is implicit."""

    feature: Span | None
    words: Span | None
    polarity: Polarity
    confidence: float = 1.0
    topic: bytes = b""
    """TOPIC_SIZE signed bytes: a direction that is close for opinions on the same subject."""

    @property
    def extent(self) -> Span:
        """From the first of its words to the last."""
        spans = [span for span in (self.feature, self.words) if span]
        return Span(min(span.start for span in spans), max(span.end for span in spans))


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
