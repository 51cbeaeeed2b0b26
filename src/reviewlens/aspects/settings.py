"""The choices of the aspect stage. The defaults are those that measured best on dev data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args

from reviewlens.errors import StudyError

Scoring = Literal["combination", "association", "left-first", "right-first"]
Refinement = Literal["none", "frequent-noun", "frequent-term"]


@dataclass(frozen=True, slots=True)
class AspectSettings:
    count: int | None = None
    """How many aspects to find. By default the study decides."""

    # A term's content is these representations side by side, each with its share of the weight.
    topic_weight: float = 1.0
    pmi_weight: float = 0.0
    embedded_context_weight: float = 0.0
    reader_weight: float = 0.3
    """Within a topic vector: what the reader made of the words in context, against the
    words alone."""

    alpha: float = 0.9
    """Similarity is alpha * content + (1 - alpha) * links between features and opinion words."""

    common_aspects: bool = True
    """Whether well-known names of different aspects, such as sound and bass, cannot link."""
    shared_words: bool = True
    synonyms: bool = True
    semantic_classes: bool = False
    paragraphs: bool = False
    shared_opinions: bool = True
    """Whether like aspects that are judged in the same words, such as pay and wages, are one."""

    least_power: float = 0.0
    """A term is pruned unless its share of the study exceeds its share of general reviews
    by this."""
    same_aspect: float = 0.6
    """Groups of terms at least this similar are one aspect."""
    least_reviews: int = 30
    """With fewer, and under a fifth of all, an aspect joins a broader one: bass joins sound."""
    least_similarity: float = 0.45
    """How well an opinion must fit an aspect, not to go to `other`."""

    scoring: Scoring = "combination"
    association_links: int = 200
    association_weight: float = 0.18
    adjacency_weight: float = 0.02
    sentence_weight: float = 0.7

    context: bool = True
    """Whether to learn the polarity of context words, such as "long", from the study."""
    refinement: Refinement = "none"


def checked_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The user's changes to the defaults, less any that are None."""
    defaults = asdict(AspectSettings())
    changes = {name: value for name, value in given.items() if value is not None}
    for name, value in changes.items():
        if name not in defaults:
            raise StudyError(f"There is no setting {name!r}. Use one of: {', '.join(defaults)}.")
        if choices := get_args({"scoring": Scoring, "refinement": Refinement}.get(name)):
            fits, needed = value in choices, " or ".join(choices)
        elif isinstance(defaults[name], bool):
            fits, needed = isinstance(value, bool), "true or false"
        elif isinstance(defaults[name], float):
            fits, needed = (
                isinstance(value, int | float) and 0 <= value <= 1,
                "a number from 0 to 1",
            )
        else:
            fits, needed = (
                isinstance(value, int) and 0 < value <= 1000,
                "a whole number from 1 to 1000",
            )
        if not fits:
            raise StudyError(f"The setting {name} cannot be {value!r}. Give {needed}.")
    return changes
