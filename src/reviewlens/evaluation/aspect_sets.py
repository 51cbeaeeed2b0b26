"""Public sets as small studies: what was read in them, and what the right aspects are."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from reviewlens.aspects.mentions import Mention, mentions_of
from reviewlens.evaluation.labelled import Labelled
from reviewlens.evaluation.reading import read_all, read_texts
from reviewlens.extraction.engine import Engine
from reviewlens.records import SIGNS, Opinion, Reading, Review

OPOSUM_DOMAINS = ("bags_and_cases", "bluetooth", "keyboards", "tv")

_CAR_STARS = {
    "空间": "space",
    "动力": "power",
    "操控": "manipulation",
    "油耗": "fuel",
    "舒适性": "comfort",
    "外观": "surface",
    "内饰": "trim",
    "性价比": "ratio",
}
_EMPLOYER_STARS = {
    "career opportunities": "score_career_opp",
    "compensation and benefits": "score_comp_and_benefits",
    "culture and values": "score_culture_and_values",
    "senior management": "score_senior_mgmt",
    "work life balance": "score_work_life_balance",
}


@dataclass(frozen=True, slots=True)
class AspectSet:
    mentions: list[Mention]
    right: dict[int, list[str]]
    """The right aspects of the mentions that are scored, by their index."""
    names: list[str]
    cases: int
    """How many would be scored if the reader found an opinion in each."""


@dataclass(frozen=True, slots=True)
class StarSet:
    mentions: list[Mention]
    signs: list[int]
    stars: list[dict[str, float]]
    """Each review's own stars, by aspect."""
    best_bad: int
    """So many stars or fewer are a complaint."""
    worst_good: int


def labelled_set(engine: Engine, labelled: Iterable[Labelled]) -> AspectSet:
    """The labelled opinions, each with the topic of the reader's opinion on the same words."""
    items = list(labelled)
    read, categories = [], []
    for (review, reading), item in zip(
        read_texts(engine, (i.text for i in items)), items, strict=True
    ):
        if reading.language != "other":
            labels = [
                pair
                for pair in zip(item.opinions, item.categories, strict=True)
                if pair[0].feature or pair[0].words
            ]
            read.append(
                (
                    review,
                    Reading(
                        reading.language, [("text", _with_topic(o, reading)) for o, _ in labels]
                    ),
                )
            )
            categories += [category.partition("#")[0] for _, category in labels]
    right = {index: [category] for index, category in enumerate(categories)}
    return AspectSet(mentions_of(read), right, sorted(set(categories)), len(right))


def _with_topic(label: Opinion, reading: Reading) -> Opinion:
    def shared(found: Opinion) -> int:
        pairs = ((found.words, label.words), (found.feature, label.feature))
        return sum(bool(ours and theirs and ours.overlaps(theirs)) for ours, theirs in pairs)

    nearest = max((found for _, found in reading.opinions), key=shared, default=label)
    return replace(label, topic=nearest.topic) if shared(nearest) else label


def oposum(engine: Engine, data: Path, domain: str, split: str) -> AspectSet:
    """Each segment is read alone, and takes the aspect of its first opinion."""
    path = data / "en" / "oposum" / f"{domain}-{split.replace('test', 'tst')}.asp"
    header, *lines = path.read_text(encoding="utf-8").split("\n")
    names = header.replace("_", " ").split("|")
    segments = [line.split("\t") for line in lines if "\t" in line]
    aspects = [
        [names[int(label)] for label in labels.split() if names[int(label)] != "None"]
        for _, labels in segments
    ]
    mentions = mentions_of(read_texts(engine, (text for text, _ in segments)))
    firsts = {mention.review: at for at, mention in reversed(list(enumerate(mentions)))}
    right = {at: aspects[segment] for segment, at in sorted(firsts.items()) if aspects[segment]}
    return AspectSet(
        mentions, right, [name for name in names if name != "None"], sum(map(bool, aspects))
    )


def car_posts(engine: Engine, data: Path) -> AspectSet:
    """Each opinion's right aspects are those of its post."""
    subjects = defaultdict(list)
    for row in _csv_rows(data / "zh" / "bdci2018_car" / "train.csv"):
        subjects[row["content"]].append(row["subject"])
    mentions = mentions_of(read_texts(engine, subjects))
    posts = list(subjects.values())
    right = {index: posts[mention.review] for index, mention in enumerate(mentions)}
    return AspectSet(mentions, right, sorted({name for post in posts for name in post}), len(right))


def _csv_rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file)


def car_stars(engine: Engine, data: Path) -> StarSet:
    with (data / "reviews" / "cars_zh.jsonl").open(encoding="utf-8") as file:
        rows = list(map(json.loads, file))
    reviews = [Review("", "", title=row.get("title"), text=row["content"]) for row in rows]
    return _star_set(engine, reviews, rows, _CAR_STARS, (3, 5))


def employer_stars(engine: Engine, data: Path) -> StarSet:
    rows = list(_csv_rows(data / "reviews" / "employers.csv"))
    reviews = [Review("", "", pros=row["pros"], cons=row["cons"]) for row in rows]
    return _star_set(engine, reviews, rows, _EMPLOYER_STARS, (2, 4))


def _star_set(
    engine: Engine,
    reviews: list[Review],
    rows: list[dict[str, str]],
    columns: dict[str, str],
    bounds: tuple[int, int],
) -> StarSet:
    read = read_all(engine, reviews)
    stars = [
        {
            name: float(row[column])
            for name, column in columns.items()
            if str(row.get(column))[:1].isdigit()
        }
        for row in rows
    ]
    signs = [SIGNS[opinion.polarity] for _, reading in read for _, opinion in reading.opinions]
    return StarSet(mentions_of(read), signs, stars, *bounds)
