"""Micro F1 over (feature, opinion words, polarity), and calibration."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from reviewlens.records import Opinion, Span

SpanTest = Callable[[Span, Span], bool]
SPAN_TESTS: dict[str, SpanTest] = {"exact": Span.__eq__, "overlap": Span.overlaps}


@dataclass(frozen=True, slots=True)
class Score:
    right: int
    found: int
    labelled: int

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.labelled, 1)


def matched(found: Sequence[Opinion], labels: Sequence[Opinion], same: SpanTest) -> list[bool]:
    """Whether each found opinion is right. A label serves once; the most confident pick first."""
    unused = list(labels)
    right = [False] * len(found)
    for index in sorted(range(len(found)), key=lambda i: -found[i].confidence):
        label = next((label for label in unused if _agree(found[index], label, same)), None)
        if label is not None:
            unused.remove(label)
            right[index] = True
    return right


def _agree(found: Opinion, label: Opinion, same: SpanTest) -> bool:
    spans = ((found.feature, label.feature), (found.words, label.words))
    return found.polarity == label.polarity and all(
        ours is theirs if ours is None or theirs is None else same(ours, theirs)
        for ours, theirs in spans
    )


def score(texts: Iterable[tuple[Sequence[Opinion], Sequence[Opinion]]], same: SpanTest) -> Score:
    """`texts` gives each text's found opinions and its labels."""
    counts = [
        (sum(matched(found, labels, same)), len(found), len(labels)) for found, labels in texts
    ]
    return Score(*(sum(row[column] for row in counts) for column in range(3)))


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Expected calibration error over ten equal-width bins."""
    bins = np.minimum(np.multiply(confidences, 10).astype(int), 9)
    gaps = np.bincount(bins, weights=np.subtract(confidences, right))
    return float(np.abs(gaps).sum() / max(len(right), 1))
