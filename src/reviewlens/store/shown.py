"""Which reviews and opinions a selection takes, and under what names, corrections included."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewlens.records import POLARITIES, Polarity
from reviewlens.store.blocks import ABSENT, mark, records
from reviewlens.store.database import Connection, remembered
from reviewlens.store.search import search

Flags = NDArray[np.bool_]
Whole = NDArray[np.integer[Any]]


@dataclass(frozen=True, slots=True)
class Selection:
    """Names are exactly the study's. What is empty selects everything."""

    products: Sequence[str] = ()
    aspects: Mapping[str, Sequence[Polarity]] = field(default_factory=dict)
    polarities: Sequence[Polarity] = POLARITIES
    """For the aspects that have none of their own."""
    since: str | None = None
    until: str | None = None
    search: str | None = None
    """Words that an opinion's sentence must hold."""
    review_id: str | None = None

    def polarities_of(self, aspect: str) -> Sequence[Polarity]:
        return self.aspects.get(aspect) or self.polarities


class Labels(NamedTuple):
    """Merged products, or aspects, share a name."""

    names: list[str]
    """In alphabetical order."""
    places: Whole
    """The place of each one's name."""


@remembered
def products(database: Connection) -> Labels:
    """Of the reviews, by id."""
    names, places = _labels(database, "products", np.uint32)
    return Labels(names, places.take(records(database, "reviews")["product"]))


@remembered
def aspects(database: Connection) -> Labels:
    """Of the opinions."""
    names, places = _labels(database, "aspects", np.uint16)
    own = places.take(records(database, "verdicts")["aspect"])
    if moves := {mark(key): row for key, row in database.execute("SELECT * FROM moves")}:
        keys, features = np.array(sorted(moves)), records(database, "features")["key"]
        moved = np.flatnonzero(np.isin(features, keys))
        own[moved] = places[[moves[key] for key in keys]][keys.searchsorted(features[moved])]
    return Labels(names, own)


def _labels(database: Connection, table: str, kind: type) -> Labels:
    labels = dict(database.execute(f"SELECT id, label FROM {table}"))
    place_of = {name: place for place, name in enumerate(sorted(set(labels.values())))}
    places: Whole = np.zeros(max(labels, default=0) + 1, kind)
    places[list(labels)] = [place_of[name] for name in labels.values()]
    return Labels(list(place_of), places)


def hidden_labels(database: Connection) -> set[str]:
    return {label for (label,) in database.execute("SELECT label FROM aspects WHERE is_hidden")}


def chosen_reviews(database: Connection, selection: Selection) -> Flags:
    """By id: those of its products and dates."""
    reviews = records(database, "reviews")
    chosen: Flags = reviews["state"] != ABSENT
    if selection.products:
        names, places = products(database)
        chosen &= np.isin(names, selection.products).take(places)
    if selection.since:
        chosen &= reviews["day"] >= _day(selection.since)
    if selection.until:
        chosen &= (reviews["day"] > 0) & (reviews["day"] <= _day(selection.until))
    return chosen


def _day(date: str) -> int:
    """The 31st of a shorter month stands for its last day."""
    first = datetime.date.fromisoformat(f"{date[:8]}01")
    day = first + datetime.timedelta(int(date[8:]) - 1)
    return day.toordinal() - day.day * (day.month != first.month)


def only_review(database: Connection, review_id: str) -> Flags:
    chosen = np.zeros(len(records(database, "reviews")), bool)
    query = "SELECT id FROM reviews WHERE review_id = ?"
    chosen[[row for (row,) in database.execute(query, [review_id])]] = True
    return chosen


def chosen_opinions(database: Connection, selection: Selection) -> Flags:
    """Hidden aspects are left out, unless one review is asked for."""
    verdicts, (names, places) = records(database, "verdicts"), aspects(database)
    hidden = set() if selection.review_id else hidden_labels(database)
    wanted = np.array(
        [
            name not in hidden
            and (name in selection.aspects or not selection.aspects)
            and polarity in selection.polarities_of(name)
            for name in names
            for polarity in POLARITIES
        ],
        bool,
    )
    chosen = np.ones(len(verdicts), bool)
    if not wanted.all():
        chosen = wanted.take(places * len(POLARITIES) + verdicts["polarity"])
    if selection.products or selection.since or selection.until:
        chosen &= chosen_reviews(database, selection).take(verdicts["review"])
    if selection.review_id:
        chosen &= only_review(database, selection.review_id).take(verdicts["review"])
    if selection.search:
        chosen &= search(database, selection.search).opinions
    return chosen
