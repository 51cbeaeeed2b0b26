"""How each shipped model is made."""

from dataclasses import dataclass

from reviewlens.training.fit import Pace


@dataclass(frozen=True, slots=True)
class Epoch:
    """What share of each kind of example one pass takes."""

    labelled: float = 0
    """Of the set that is labelled in the product's way."""
    cases: int = 0
    """How many invented sentences."""
    other_sets: float = 0
    taught: float = 0
    """Of the texts that the teacher has labelled."""


@dataclass(frozen=True, slots=True)
class Stage:
    epochs: tuple[Epoch, ...]
    pace: Pace


@dataclass(frozen=True, slots=True)
class Learner:
    encoder: str
    window: int
    stages: tuple[Stage, ...]
    layers: tuple[int, ...] | None = None
    dropout: float = 0.1
    is_adapted: bool = False
    """Whether it first reads the unlabelled texts, to get used to them."""


@dataclass(frozen=True, slots=True)
class Recipe:
    teacher: Learner
    teachers: int
    """How many are trained, each from its own seed. The student learns their mean."""
    student: Learner
    other_sets: dict[str, float]
    """The share of each that a teacher sees, told whose convention it follows."""
    longest_unlabelled: int
    stop: str
    """What to put between sentences that are joined into one text."""
    joins_labelled: bool
    """Whether the labelled texts are so short that they must be joined to look like reviews."""
    prunes_vocabulary: bool = False


def _distilling(epochs: int, rate: float) -> tuple[Stage, ...]:
    """The last short stage is rich in the kinds of writing that real texts seldom show."""
    return (
        Stage((Epoch(1, 4000, taught=1),) * epochs, Pace(rate, 0.95, 1.5e-3, batch_tokens=8000)),
        Stage((Epoch(1, 6000, taught=0.15),), Pace(5e-5, 0.95, 2e-4, batch_tokens=4000)),
    )


RECIPES = {
    "en": Recipe(
        teacher=Learner(
            "FacebookAI/roberta-large",
            window=128,
            stages=(
                Stage((Epoch(0.5, other_sets=1),), Pace(4e-5, 0.96, 7e-4, batch_tokens=2500)),
                Stage((Epoch(1, 1000),) * 4, Pace(3e-5, 0.96, 5e-4, batch_tokens=1200)),
            ),
        ),
        teachers=3,
        student=Learner(
            "intfloat/e5-small-v2",
            window=128,
            layers=tuple(range(10)),
            stages=_distilling(16, 2e-4),
            dropout=0.05,
        ),
        other_sets={"memd": 1, "asqp_phone": 1, "oats": 0.3, "shoes": 1, "mams": 0.6},
        longest_unlabelled=4000,
        stop=". ",
        joins_labelled=False,
    ),
    "zh": Recipe(
        teacher=Learner(
            "google-bert/bert-base-chinese",
            window=96,
            stages=(
                Stage(
                    (Epoch(0.5, 500, other_sets=1), *(Epoch(1, 1500),) * 3),
                    Pace(7e-5, 0.92, batch_tokens=1500),
                ),
            ),
            is_adapted=True,
        ),
        teachers=4,
        student=Learner(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            window=72,
            stages=(
                *_distilling(12, 3e-4),
                Stage((Epoch(0.3, 3000, taught=0.02),), Pace(3e-5, 0.95, 1e-4)),
            ),
            dropout=0.05,
        ),
        other_sets={"bdci2017": 1},
        longest_unlabelled=600,
        stop="。",
        joins_labelled=True,
        prunes_vocabulary=True,
    ),
}
