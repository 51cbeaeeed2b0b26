"""Readers of the public Chinese labelled sets. Each takes the data folder and a split."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from reviewlens.evaluation.english_sets import asqp
from reviewlens.evaluation.labelled import Labelled
from reviewlens.extraction.rows import find_quote
from reviewlens.records import Opinion, Polarity, Span

_POLARITY: dict[str, Polarity] = {
    **dict.fromkeys(("正面", "1"), "positive"),
    **dict.fromkeys(("负面", "-1"), "negative"),
    **dict.fromkeys(("中性", "0"), "neutral"),
}


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def _split_of(review_id: str) -> str:
    return {0: "test", 1: "dev"}.get(int(review_id) % 10, "train")


def makeup(data: Path, split: str) -> Iterator[Labelled]:
    labels = defaultdict(list)
    for review_id, *label in _rows(data / "zh" / "makeup" / "labels.csv")[1:]:
        labels[review_id].append(label)
    for review_id, text in _rows(data / "zh" / "makeup" / "reviews.csv")[1:]:
        if _split_of(review_id) == split:
            rows = labels[review_id]
            opinions = (
                Opinion(_placed(text, *row[0:2]), _placed(text, *row[3:5]), _POLARITY[row[7]])
                for row in rows
            )
            yield Labelled(text, tuple(opinions), tuple(row[6] for row in rows))


def _placed(text: str, quote: str, start: str) -> Span | None:
    """A few rows have wrong offsets; their quote says where the span is."""
    if quote == "_":
        return None
    span = Span(int(start), int(start) + len(quote))
    return find_quote(text, quote) if span.of(text) != quote and quote in text else span


def food(data: Path, split: str) -> Iterator[Labelled]:
    """Dev and test come without the texts that also stand in train."""
    folder = data / "zh" / "food"
    trained = set() if split == "train" else {item.text for item in asqp(folder / "train.txt")}
    return (item for item in asqp(folder / f"{split}.txt") if item.text not in trained)


def bdci2017(data: Path, split: str) -> Iterator[Labelled]:
    """Quotes with no offsets, split by id as makeup is. Texts with unclear places are left out."""
    for review_id, text, *columns in _rows(data / "zh" / "bdci2017" / "train.csv"):
        features, words, polarities = (column.split(";")[:-1] for column in columns)
        quotes = [quote for quote in features + words if quote != "NULL"]
        if (
            _split_of(review_id) == split
            and 0 < len(words) == len(features) == len(polarities)
            and all(text.count(quote) == 1 for quote in quotes)
            and set(polarities) <= _POLARITY.keys()
        ):
            opinions = (
                Opinion(
                    find_quote(text, feature.replace("NULL", "")),
                    find_quote(text, word.replace("NULL", "")),
                    _POLARITY[polarity],
                )
                for feature, word, polarity in zip(features, words, polarities, strict=True)
            )
            yield Labelled(text, tuple(opinions))
