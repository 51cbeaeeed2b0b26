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


@dataclass(frozen=True, slots=True)
class Recipe:
    teacher: Learner
    student: Learner
    other_sets: dict[str, float]
    """The share of each that the teacher sees, told whose convention it follows."""
    unlabelled: dict[str, int]
    """How many characters of each export or set the teacher labels for the student."""
    longest_unlabelled: int
    stop: str
    """What to put between sentences that are joined into one text."""
    joins_labelled: bool
    """Whether the labelled texts are so short that they must be joined to look like reviews."""
    prunes_vocabulary: bool = False


_FINISH = Stage((Epoch(0.5, 4000, taught=0.2),), Pace(8e-5, 0.92, 3e-4, batch_tokens=1000))
"""A last short pass, rich in the kinds of writing that the teacher's texts seldom show."""

RECIPES = {
    "en": Recipe(
        teacher=Learner(
            "FacebookAI/roberta-base",
            window=128,
            stages=(
                Stage((Epoch(other_sets=1),), Pace(6e-5, 0.92, frozen_layers=2)),
                Stage((Epoch(1, 1000),) * 4, Pace(6e-5, 0.92, head_rate=7e-4, frozen_layers=2)),
            ),
        ),
        student=Learner(
            "sentence-transformers/all-MiniLM-L6-v2",
            window=128,
            stages=(
                Stage(
                    (*(Epoch(1, 1500, taught=1),) * 3, Epoch(1, 2500, taught=0.3)),
                    Pace(3.5e-4, 0.92, head_rate=1.5e-3, batch_tokens=1000),
                ),
                _FINISH,
            ),
            dropout=0.0,
        ),
        other_sets={"memd": 0.7, "asqp_phone": 0.7, "oats": 0.15, "shoes": 1, "mams": 0.4},
        unlabelled={
            "earphones.csv": 1_400_000,
            "phones": 1_700_000,
            "speakers.csv": 500_000,
            "hotels.csv": 250_000,
            "app_store.csv": 20_000,
            "pros_cons": 400_000,
            "memd": 1_000_000,
            "oats": 1_300_000,
            "asqp_phone": 300_000,
            "shoes": 160_000,
        },
        longest_unlabelled=1500,
        stop=". ",
        joins_labelled=False,
    ),
    "zh": Recipe(
        teacher=Learner(
            "google-bert/bert-base-chinese",
            window=96,
            stages=(
                Stage(
                    (Epoch(1 / 3, 500, other_sets=1), Epoch(1, 1500, 1 / 6), Epoch(1, 1500)),
                    Pace(7e-5, 0.92, frozen_layers=3),
                ),
            ),
        ),
        student=Learner(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            window=72,
            layers=(0, 1, 2, 3, 4, 5),
            stages=(
                Stage(
                    (*(Epoch(1, 1500, taught=1),) * 3, Epoch(1, 2000, taught=0.3)),
                    Pace(3.5e-4, 0.92, head_rate=1.5e-3, batch_tokens=1000),
                ),
                _FINISH,
            ),
            dropout=0.0,
        ),
        other_sets={"bdci2017": 0.7, "food": 0.25},
        unlabelled={
            "shopping_zh.zip": 550_000,
            "phones_zh.csv": 130_000,
            "air_conditioners_zh.csv": 150_000,
            "bdci2017": 150_000,
            "food": 100_000,
        },
        longest_unlabelled=200,
        stop="。",
        joins_labelled=True,
        prunes_vocabulary=True,
    ),
}
