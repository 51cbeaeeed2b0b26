"""What the benchmarks read: real reviews, and any number of new ones made of their sentences."""

import csv
import datetime
import random
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from reviewlens.sources.options import SourceOptions
from reviewlens.sources.reviews import read_exports
from reviewlens.text.languages import LANGUAGES, language_of
from reviewlens.text.sentences import sentence_ends

EXPORTS = {
    "en": ["phones", "earphones.csv", "speakers.csv", "employers.csv"],
    "zh": ["shopping_zh.zip"],
}
_PRODUCTS, _DAYS = 12, 1000


@cache
def _texts(data: Path, language: str) -> list[str]:
    paths = (data / "reviews" / name for name in EXPORTS[language])
    rows = (row for path in paths for e in read_exports(path, SourceOptions()) for row in e.rows)
    return sorted({"\n".join(text for _, text in row.review.fields()) for row in rows})


def real(data: Path, language: str, count: int) -> list[str]:
    return random.Random(0).sample(_texts(data, language), count)


def recombined(data: Path, language: str, count: int, seed: int = 0) -> Iterator[str]:
    """Two to six real sentences each, so that no two are the same."""
    own = (text for text in _texts(data, language) if language_of(text) == language)
    cut = (text[a:b].strip() for text in own for a, b in pairwise([0, *sentence_ends(text)]))
    sentences, chooser = sorted({text for text in cut if len(text) > 3}), random.Random(seed)
    stop = "." if LANGUAGES[language].joiner else "。"
    sentences = [text + stop * text[-1].isalnum() for text in sentences]
    for _ in range(count):
        yield LANGUAGES[language].joiner.join(chooser.sample(sentences, chooser.randint(2, 6)))


def saved(texts: Iterable[str], name: str) -> Path:
    """As an export, with products, dates and ratings at random."""
    chooser, first = random.Random(0), datetime.date(2022, 1, 1)
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["product", "date", "rating", "text"])
        for text in texts:
            date = first + datetime.timedelta(chooser.randrange(_DAYS))
            writer.writerow([f"P{chooser.randrange(_PRODUCTS)}", date, chooser.randint(1, 5), text])
    return Path(name)
