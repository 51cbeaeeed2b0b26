"""How well an engine reads: opinions found, polarity of given features, and calibration."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewlens.engines import EngineOptions, choice_of, engine_of
from reviewlens.evaluation import chinese_sets, english_sets
from reviewlens.evaluation.english_sets import DMASTE_SEEN, DMASTE_UNSEEN
from reviewlens.evaluation.given_features import given_feature_score, given_feature_sets
from reviewlens.evaluation.labelled import Labelled
from reviewlens.evaluation.scoring import SPAN_TESTS, Score, calibration_error, matched, score
from reviewlens.extraction.engine import Engine
from reviewlens.extraction.runner import read_reviews
from reviewlens.records import Opinion, Reading, Review, Span

Marked = list[tuple[Sequence[Opinion], Sequence[Opinion]]]
"""Each text's found opinions and its labels."""


class Figure(NamedTuple):
    set: str
    measure: str
    value: float
    count: int  # type: ignore[assignment]
    """How many labels, or cases, it rests on."""
    precision: float | None = None
    recall: float | None = None


def read_all(engine: Engine, reviews: Sequence[Review]) -> list[tuple[Review, Reading]]:
    size = sum(review.characters for review in reviews)
    return [pair for chunk in read_reviews(engine, reviews, size) for pair in chunk]


def read_texts(engine: Engine, texts: Iterable[str]) -> list[tuple[Review, Reading]]:
    return read_all(engine, [Review("", "", text=text) for text in texts])


def marked(engine: Engine, labelled: Iterable[Labelled]) -> Marked:
    items = list(labelled)
    read = read_texts(engine, (item.text for item in items))
    return [
        ([o for _, o in reading.opinions], item.opinions)
        for (_, reading), item in zip(read, items, strict=True)
    ]


def figure_of(name: str, measure: str, result: Score) -> Figure:
    return Figure(name, measure, result.f1, result.labelled, result.precision, result.recall)


def span_figures(name: str, texts: Marked) -> Iterator[Figure]:
    for measure, same in SPAN_TESTS.items():
        yield figure_of(name, f"{measure} F1", score(texts, same))


def calibration_figure(name: str, texts: Marked) -> Figure:
    confidences = [opinion.confidence for found, _ in texts for opinion in found]
    right = [flag for found, labels in texts for flag in matched(found, labels, Span.overlaps)]
    return Figure(name, "calibration error", calibration_error(confidences, right), len(right))


def reader_figures(options: EngineOptions, data: Path, split: str) -> Iterator[Figure]:
    """On `dev`, the sets that are for testing only are left alone."""
    engine = engine_of(choice_of(options))
    groups = {"seen": DMASTE_SEEN} | ({"unseen": DMASTE_UNSEEN} if split == "test" else {})
    for group, domains in groups.items():
        pooled: Marked = []
        for domain in domains:
            texts = marked(engine, english_sets.dmaste(data, split, [domain]))
            yield from span_figures(f"DMASTE {domain}", texts)
            pooled += texts
        yield from span_figures(f"DMASTE, {group}", pooled)
        yield calibration_figure(f"DMASTE, {group}", pooled)
    makeup = marked(engine, chinese_sets.makeup(data, split))
    yield from span_figures("makeup", makeup)
    yield calibration_figure("makeup", makeup)
    yield from span_figures("food", marked(engine, chinese_sets.food(data, split)))
    name, products = next(iter(given_feature_sets(data, split).items()))
    yield figure_of(name, "F, features given", given_feature_score(options, products))
