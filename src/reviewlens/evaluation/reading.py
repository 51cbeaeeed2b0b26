"""How well an engine reads: opinions found, polarity of given features, and calibration."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewlens.evaluation import chinese_sets, english_sets
from reviewlens.evaluation.english_sets import DMASTE_SEEN, DMASTE_UNSEEN
from reviewlens.evaluation.labelled import Labelled
from reviewlens.evaluation.scoring import SPAN_TESTS, Score, calibration_error, matched, score
from reviewlens.extraction.engine import Engine
from reviewlens.extraction.known_features import KnownFeatures
from reviewlens.extraction.runner import read_reviews
from reviewlens.records import SIGNS, Opinion, Reading, Review, Span

EngineMaker = Callable[[KnownFeatures | None], Engine]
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


def _figure(name: str, measure: str, result: Score) -> Figure:
    return Figure(name, measure, result.f1, result.labelled, result.precision, result.recall)


def span_figures(name: str, texts: Marked) -> Iterator[Figure]:
    for measure, same in SPAN_TESTS.items():
        yield _figure(name, f"{measure} F1", score(texts, same))


def calibration_figure(name: str, texts: Marked) -> Figure:
    confidences = [opinion.confidence for found, _ in texts for opinion in found]
    right = [flag for found, labels in texts for flag in matched(found, labels, Span.overlaps)]
    return Figure(name, "calibration error", calibration_error(confidences, right), len(right))


def reader_figures(make_engine: EngineMaker, data: Path, split: str) -> Iterator[Figure]:
    """On `dev`, the sets that are for testing only are left alone."""
    engine = make_engine(None)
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
    if split == "test":
        name, products = "Hu and Liu, 5 products", english_sets.hu_and_liu(data)
    else:
        name, products = "MEMD", [list(english_sets.memd(data, split))]
    yield _figure(name, "F, features given", given_feature_score(make_engine, products))


def given_feature_score(make_engine: EngineMaker, products: Iterable[Sequence[Labelled]]) -> Score:
    """Each product is read with its own features as `--features`. Neutral counts as no answer."""
    right = answered = total = 0
    for items in products:
        wanted = [
            [o for o in item.opinions if o.feature and o.polarity != "neutral"] for item in items
        ]
        names = {
            o.feature.of(i.text)
            for i, own in zip(items, wanted, strict=True)
            for o in own
            if o.feature
        }
        usable = (name for name in names if len(name.split()) < 5 and name[0].isalnum())
        for (found, _), labels in zip(
            marked(make_engine(KnownFeatures(usable)), items), wanted, strict=True
        ):
            for label in labels:
                lean = _lean(found, label.extent if label.feature is None else label.feature)
                total += 1
                answered += lean != 0
                right += lean > 0 if label.polarity == "positive" else lean < 0
    return Score(right, answered, total)


def _lean(found: Iterable[Opinion], feature: Span) -> float:
    return sum(
        SIGNS[o.polarity] * o.confidence for o in found if o.feature and o.feature.overlaps(feature)
    )
