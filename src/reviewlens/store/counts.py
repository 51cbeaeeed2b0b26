"""Counts of reviews. One that praises an aspect three times counts once."""

import datetime
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from reviewlens.records import POLARITIES
from reviewlens.store import shown
from reviewlens.store.blocks import ABSENT, ANALYSED, NOT_ANALYSED, UNFINISHED, records
from reviewlens.store.database import Connection, remembered
from reviewlens.store.shown import Flags, Selection, Whole

Period = Literal["day", "week", "month", "quarter"]

PRAISES, FAULTS, IS_NEUTRAL = (1 << place for place in range(len(POLARITIES)))
_VERDICTS = 1 << len(POLARITIES)
_LENGTHS: dict[Period, str] = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q"}
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_IN_CACHE = 1 << 16


class Count(NamedTuple):
    product: str
    aspect: str
    period: str | None
    positive: int
    negative: int
    neutral: int
    both: int
    """Reviews that praise and fault it."""
    reviews: int


class Judgements(NamedTuple):
    """One for each review and aspect that it judges, in that order."""

    review: Whole
    aspect: Whole
    verdict: Whole
    """PRAISES, FAULTS and IS_NEUTRAL, as bits."""


class Overview(NamedTuple):
    reviews: int
    analysed: int
    other_language: int
    with_opinions: int
    opinions: int
    unfinished: int
    """Reviews that are yet to be read, or to have their opinions placed."""
    skipped: int
    """Rows that had no text, or repeated another."""
    first_date: str | None
    last_date: str | None


@remembered
def overview(database: Connection) -> Overview:
    reviews, judging = records(database, "reviews"), records(database, "verdicts")["review"]
    days = reviews["day"][reviews["day"] > 0]
    first, last = (
        datetime.date.fromordinal(end(days)).isoformat() if len(days) else None
        for end in (np.min, np.max)
    )
    return Overview(
        reviews=len(reviews) - reviews_in_state(database, ABSENT),
        analysed=reviews_in_state(database, ANALYSED),
        other_language=reviews_in_state(database, NOT_ANALYSED),
        with_opinions=int(np.count_nonzero(_is_first(judging))),
        opinions=len(judging),
        unfinished=reviews_in_state(database, UNFINISHED),
        skipped=database.execute("SELECT count(*) FROM skipped").fetchone()[0],
        first_date=first,
        last_date=last,
    )


def reviews_in_state(database: Connection, state: int) -> int:
    return int(np.count_nonzero(records(database, "reviews")["state"] == state))


def _is_first(ordered: Whole) -> Flags:
    """Of each run of equal values."""
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first


def _analysed(database: Connection, selection: Selection) -> Flags:
    is_analysed = records(database, "reviews")["state"] == ANALYSED
    return shown.chosen_reviews(database, selection) & is_analysed


def analysed_counts(database: Connection, selection: Selection) -> dict[str, int]:
    """How many of each product's reviews were analysed, the most reviewed first."""
    names, places = shown.products(database)
    totals = np.bincount(places[_analysed(database, selection)])
    return {names[at]: int(totals[at]) for at in np.argsort(-totals, stable=True) if totals[at]}


def judgements(database: Connection, chosen: Flags) -> Judgements:
    """In pieces that fit the processor's cache, each a sort of (review, aspect, polarity)."""
    verdicts, aspects = records(database, "verdicts"), shown.aspects(database).places
    starts = sorted({_first_of_review(verdicts, at) for at in range(0, len(verdicts), _IN_CACHE)})
    pieces = []
    for piece in map(slice, [0, *starts[1:]], [*starts[1:], None]):
        own = verdicts[piece]
        keys = own["review"].astype(np.int64) << 18 | aspects[piece].astype(np.int64) << 2
        keys = np.sort((keys | own["polarity"])[chosen[piece]])
        firsts = np.flatnonzero(_is_first(keys >> 2))
        verdict = np.bitwise_or.reduceat(1 << (keys & 3).astype(np.uint8), firsts)
        keys = keys.take(firsts)
        pieces.append(((keys >> 18).astype(np.uint32), (keys >> 2).astype(np.uint16), verdict))
    return Judgements(*map(np.concatenate, zip(*pieces, strict=True)))


def _first_of_review(verdicts: NDArray[np.void], place: int) -> int:
    while place and verdicts[place - 1]["review"] == verdicts[place]["review"]:
        place -= 1
    return place


@remembered
def _periods(database: Connection, by: Period | None) -> tuple[list[str | None], Whole]:
    """Each period's first day, after None for no date; and each review's place among them. Weeks
    start on Monday."""
    days = records(database, "reviews")["day"]
    if by is None:
        return [None], np.zeros(len(days), np.uint32)
    used = np.flatnonzero(np.bincount(days)[1:]) + 1
    firsts = pl.Series(used - _EPOCH).cast(pl.Date).dt.truncate(_LENGTHS[by]).cast(pl.String)
    places = np.zeros(days.max() + 1, np.uint32)
    places[used] = firsts.rle_id().to_numpy() + 1
    return [None, *firsts.unique(maintain_order=True)], places.take(days)


def _groups(database: Connection, by: Period | None) -> Whole:
    """Each review's product and period, as one number."""
    periods, places = _periods(database, by)
    return shown.products(database).places.astype(np.int64) * len(periods) + places


def aspect_counts(
    database: Connection, selection: Selection, by: Period | None = None
) -> list[Count]:
    products, aspects = shown.products(database).names, shown.aspects(database).names
    periods, _ = _periods(database, by)
    review, aspect, verdict = judgements(database, shown.chosen_opinions(database, selection))
    firsts = _groups(database, by) * (len(aspects) * _VERDICTS)
    keys = firsts.astype(np.min_scalar_type(firsts.max() + (1 << 19))).take(review)
    keys += aspect.astype(keys.dtype) * _VERDICTS + verdict
    keys, sizes = np.unique(keys, return_counts=True)
    cells, places = np.unique(keys // _VERDICTS, return_inverse=True)
    columns = (
        np.bincount(places, sizes * (keys & bits == bits)).astype(int).tolist()
        for bits in (PRAISES, FAULTS, IS_NEUTRAL, PRAISES | FAULTS, 0)
    )
    named = np.unravel_index(cells.astype(int), (len(products), len(periods), len(aspects)))
    return [
        Count(products[product], aspects[aspect], periods[period], *own)
        for product, period, aspect, *own in zip(*named, *columns, strict=True)
    ]


def analysed_by_period(
    database: Connection, selection: Selection, by: Period
) -> list[tuple[str, str, int]]:
    """Product, period and analysed reviews, in that order. Undated reviews are left out."""
    products, (periods, _) = shown.products(database).names, _periods(database, by)
    groups, sizes = np.unique(
        _groups(database, by)[_analysed(database, selection)], return_counts=True
    )
    return [
        (products[group // len(periods)], period, size)
        for group, size in zip(groups.tolist(), sizes.tolist(), strict=True)
        if (period := periods[group % len(periods)])
    ]


def ratings(database: Connection, selection: Selection) -> NDArray[np.float64]:
    """By review id, out of five. NaN unless it is selected, analysed and rated."""
    own = records(database, "ratings")
    known = dict(database.execute("SELECT id, rating_scale FROM sources WHERE rating_scale > 0"))
    scales = np.array([known.get(row, np.nan) for row in range(own["source"].max() + 1)])
    return np.where(
        _analysed(database, selection), own["rating"] * 5 / scales.take(own["source"]), np.nan
    )
