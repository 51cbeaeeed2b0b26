"""The public data that may be trained on. Sets marked test only are not named here."""

import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from reviewlens.evaluation import chinese_sets, english_sets
from reviewlens.evaluation.labelled import Labelled
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.reviews import read_exports

LabelledSet = Callable[[Path, str], Iterator[Labelled]]

EXPORTS = {
    "en": ("earphones.csv", "speakers.csv", "phones", "hotels.csv", "app_store.csv"),
    "zh": ("shopping_zh.zip", "phones_zh.csv", "air_conditioners_zh.csv"),
}
LABELLED: dict[str, dict[str, LabelledSet]] = {
    "en": {
        "dmaste": english_sets.dmaste,
        "memd": english_sets.memd,
        "asqp_phone": english_sets.asqp_phone,
        "oats": english_sets.oats,
        "shoes": english_sets.shoes,
        "mams": english_sets.mams,
    },
    "zh": {
        "makeup": chinese_sets.makeup,
        "bdci2017": chinese_sets.bdci2017,
        "food": chinese_sets.food,
    },
}
"""The first set of each language is labelled in the product's way."""
_TOKEN_GAP = re.compile(r"(?<![A-Za-z]) | (?![A-Za-z])")


@cache
def _held_out(data: Path) -> frozenset[str]:
    texts = set()
    for split in ("dev", "test"):
        sets = [read(data, split) for own in LABELLED.values() for read in own.values()]
        sets.append(english_sets.dmaste(data, split, english_sets.DMASTE_UNSEEN))
        sets.append(english_sets.asqp(data / "zh" / "food" / f"{split}.txt"))
        texts |= {item.text.strip() for items in sets for item in items}
    return frozenset(texts)


@cache
def training_split(data: Path, language: str, name: str) -> list[Labelled]:
    """Less the texts that also stand in a dev or test file."""
    items = LABELLED[language][name](data, "train")
    return [item for item in items if item.text.strip() not in _held_out(data)]


def export_texts(data: Path, name: str) -> list[str]:
    """The distinct titles, texts, pros and cons of one real export."""
    exports = read_exports(data / "reviews" / name, SourceOptions())
    texts = (text for export in exports for row in export.rows for _, text in row.review.fields())
    return _distinct(data, texts)


def pros_and_cons(data: Path) -> list[str]:
    """Every tenth line is kept back, to measure on."""
    paths = sorted((data / "en" / "pros_cons").glob("Integrated*.txt"))
    lines = (path.read_text(encoding="latin-1").split("\n") for path in paths)
    kept = (line for own in lines for number, line in enumerate(own, 1) if number % 10)
    return _distinct(data, (re.sub("</?(Pros|Cons)>", "", line) for line in kept))


def chinese_threads(data: Path) -> list[str]:
    """The training sentences of the sets about cars and phones, whose labels are of no use here."""
    threads = json.loads((data / "zh" / "diaasq" / "train.json").read_text(encoding="utf-8"))
    texts = [_TOKEN_GAP.sub("", text) for thread in threads for text in thread["sentences"]]
    for path in sorted((data / "zh" / "coqe").glob("*/train.txt")):
        texts += re.findall(r"^(.+)\t[01]$", path.read_text(encoding="utf-8"), re.MULTILINE)
    return _distinct(data, texts)


PLAIN_TEXTS = {"en": pros_and_cons, "zh": chinese_threads}


def unlabelled_sources(data: Path, language: str) -> list[list[str]]:
    """The texts of each export, and then the plain texts."""
    return [*(export_texts(data, name) for name in EXPORTS[language]), PLAIN_TEXTS[language](data)]


def _distinct(data: Path, texts: Iterable[str]) -> list[str]:
    held_out = _held_out(data)
    return [text for text in dict.fromkeys(map(str.strip, texts)) if text and text not in held_out]


def sample_of(texts: list[str], characters: int, longest: int, seed: int) -> list[str]:
    """Texts at random, up to about that many characters in all."""
    chosen = []
    for text in random.Random(seed).sample(texts, len(texts)):
        if characters > 0 and len(text) <= longest:
            chosen.append(text)
            characters -= len(text)
    return chosen
