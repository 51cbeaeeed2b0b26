"""What a study has learned of its aspects. It is stored, and places any later opinion."""

from dataclasses import dataclass, field

from reviewlens.aspects.matrices import Vectors

IN_OVERALL, IN_OTHER = 0, 1
"""The places of `overall` and `other` among a grouping's aspects."""


@dataclass(frozen=True, slots=True)
class Aspect:
    name: str
    topics: Vectors
    """(examples, TOPIC_SIZE): an opinion close to any of these is on this aspect."""
    features: list[str] = field(default_factory=list)
    """The keys of the features that name it. Those of `overall` are the pruned ones."""
    first_name: str = ""
    """As it was found or given, once it is stored. Renaming it must not change what it takes in."""


@dataclass(frozen=True, slots=True)
class Association:
    """A tie between opinion words and an aspect."""

    key: str
    words: str
    aspect: int
    strength: float


@dataclass(frozen=True, slots=True)
class Grouping:
    aspects: list[Aspect]
    associations: list[Association]
    is_closed: bool
    """Whether the aspects are the user's own list, to which none is added."""
