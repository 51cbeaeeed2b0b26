"""What the parser finds in a sentence."""

from dataclasses import dataclass, field

from reviewlens.records import Span

WEAK, FAINT, DOUBTFUL = 0.5, 0.2, 0.05
"""The weights of words that say less than a plain opinion word."""


@dataclass(slots=True)
class Place:
    first: int
    last: int
    """Tokens, both included."""
    span: Span
    clause: int
    segment: int
    """The part of the sentence between BUT words."""

    def distance(self, other: "Place") -> int:
        return max(self.first - other.last, other.first - self.last, 0)


@dataclass(slots=True)
class Feature(Place):
    is_known: bool = False
    joins_previous: bool = False
    """As in "screen and battery"."""


@dataclass(slots=True)
class OpinionWords(Place):
    word: str
    sign: int
    """After negation and the other rules. For a context word it is only a lean."""
    depends_on_context: bool
    is_negated: bool
    rules: str
    subject: int
    """The last pronoun before it in its clause, or -1."""
    weight: float
    """1, or less for words that may be no opinion."""


@dataclass(slots=True)
class Sentence:
    features: list[Feature] = field(default_factory=list)
    opinions: list[OpinionWords] = field(default_factory=list)
    hints: list[OpinionWords] = field(default_factory=list)
    """No opinions by themselves, but evidence on a given feature: "no remote", "had to"."""
    opens_with_but: bool = False
