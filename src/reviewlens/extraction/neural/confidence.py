"""The chance that an opinion is right, from the chances that back it."""

import math
from collections.abc import Sequence

from reviewlens.extraction.neural.choices import Choice

UNCALIBRATED = [0.0, 1.0, 0.0, 0.0]


def evidence_of(choice: Choice) -> list[float]:
    mass, link = max(choice.mass, 1e-3), max(choice.link, 1e-3)
    together = min(mass * link * choice.polarity_chance, 0.99)
    return [1.0, math.log(together / (1 - together)), math.log(mass), math.log(link)]


def confidence_of(choice: Choice, calibration: Sequence[float]) -> float:
    """`calibration` is a logistic regression, fitted on dev data."""
    odds = sum(weight * term for weight, term in zip(calibration, evidence_of(choice), strict=True))
    return round(1 / (1 + math.exp(-odds)), 3)
