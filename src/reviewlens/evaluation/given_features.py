"""Polarity with the features given, as Ding and Liu (2007) measure it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from reviewlens.engines import EngineOptions
from reviewlens.evaluation import english_sets
from reviewlens.evaluation.labelled import Labelled
from reviewlens.evaluation.scoring import Score
from reviewlens.extracting import extract
from reviewlens.progress import Progress
from reviewlens.records import SIGNS, Opinion, Span
from reviewlens.study import analyze
from reviewlens.text.sentences import sentence_ends

Products = list[list[Labelled]]


class _Quiet(Progress):
    def note(self, message: str) -> None:
        """The columns are our own, and need no report."""


def given_feature_sets(data: Path, split: str) -> dict[str, Products]:
    """The papers' products are for testing only, so on `dev` other sets stand in for them."""
    if split == "dev":
        return {
            "DMASTE": [list(english_sets.dmaste(data, split))],
            "MEMD": [list(english_sets.memd(data, split))],
        }
    return {
        "Hu and Liu, 5 products": list(english_sets.tagged_products(data, "huliu2004")),
        "Ding and Liu, 9 products": list(english_sets.tagged_products(data, "ding2008")),
    }


def sentence_by_sentence(items: Iterable[Labelled]) -> list[Labelled]:
    """Each sentence as a text of its own, which no other can sway."""
    return [
        Labelled(
            item.text[start:end],
            tuple(
                Opinion(opinion.feature.shifted(-start), None, opinion.polarity)
                for opinion in item.opinions
                if opinion.feature and start <= opinion.feature.start < end
            ),
        )
        for item in items
        for start, end in pairwise([0, *sentence_ends(item.text)])
    ]


def given_feature_score(
    options: EngineOptions,
    products: Iterable[Sequence[Labelled]],
    as_study: bool = False,
) -> Score:
    """Each product is read with its tagged features as `--features`: review by review, or as a
    study, which also learns context words. Neutral counts as no answer."""
    right = answered = total = 0
    for items in products:
        wanted = [
            (f"r{number}", opinion.feature, opinion.feature.of(item.text), SIGNS[opinion.polarity])
            for number, item in enumerate(items)
            for opinion in item.opinions
            if opinion.feature and opinion.polarity != "neutral"
        ]
        names = {name for _, _, name, _ in wanted if len(name.split()) < 4 and name[0].isalnum()}
        found = _found(items, options | {"features": sorted(names)}, as_study)
        for review, feature, _, sign in wanted:
            lean = sum(weight for span, weight in found[review] if span.overlaps(feature))
            total, answered, right = total + 1, answered + (lean != 0), right + (lean * sign > 0)
    return Score(right, answered, total)


def _found(
    items: Sequence[Labelled], options: EngineOptions, as_study: bool
) -> dict[str, list[tuple[Span, float]]]:
    reviews = [{"review_id": f"r{number}", "text": item.text} for number, item in enumerate(items)]
    if as_study:
        rows = analyze(reviews, progress=_Quiet(), **options).opinions().to_dicts()
    else:
        rows = [
            row
            for line in extract(reviews, progress=_Quiet(), **options)
            for row in line["opinions"]
        ]
    found = defaultdict(list)
    for row in rows:
        if row["feature"]:
            weight = SIGNS[row["polarity"]] * row["confidence"]
            found[row["review_id"]].append((Span(row["feature_start"], row["feature_end"]), weight))
    return found
