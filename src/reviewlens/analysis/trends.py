"""Praise and complaints over time, with the real changes flagged."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

import numpy as np
import polars as pl

from reviewlens.analysis.statistics import ALPHA, Change, further_changes, strongest_change
from reviewlens.analysis.tables import COUNTED, counted_columns, frame_of
from reviewlens.analysis.wording import percent
from reviewlens.errors import StudyError
from reviewlens.records import OTHER, POLARITIES, Polarity
from reviewlens.store import counts
from reviewlens.store.counts import Count, Period
from reviewlens.store.database import Connection
from reviewlens.store.shown import Selection

Series = tuple[str, str, Polarity]
Totals = dict[str, dict[str, int]]
"""Each product's analysed reviews, by period."""

_FEWEST_HITS = 8
_NEW_BELOW = 0.005
_ALPHA_SHARE: dict[Polarity, float] = {"negative": 0.55, "positive": 0.15}
"""Most of the chance of a false alarm is spent on complaints. Some is kept in hand, as the tests
are approximate."""
_SCHEMA = {
    **dict.fromkeys(("period", "product", "aspect"), str),
    **COUNTED,
    "significant": bool,
    "change": str,
}


def usual_period(database: Connection, selection: Selection) -> Period:
    """The one that gives some ten to forty points."""
    study = counts.overview(database)
    if study.first_date is None or study.last_date is None:
        raise StudyError(
            "This study's reviews have no dates, so it has no trends. If its source has "
            "them, give --date-column."
        )
    first, last = (
        max(study.first_date, selection.since or ""),
        min(study.last_date, selection.until or "9"),
    )
    days = (
        datetime.date.fromisoformat(last[:8] + "01") - datetime.date.fromisoformat(first)
    ).days + int(last[8:])
    return "day" if days < 45 else "week" if days < 200 else "month" if days < 1200 else "quarter"


def trends(database: Connection, selection: Selection, by: Period | None = None) -> pl.DataFrame:
    """A row for each product, aspect and period with reviews. `period` is its first day.

    Products are followed apart, so that one that merely sells more does not look like a change.
    """
    if by not in (None, *get_args(Period)):
        raise StudyError(f"--by {by!r} is not a period. Use {', '.join(get_args(Period))}.")
    usual = usual_period(database, selection)
    totals: Totals = defaultdict(dict)
    for product, period, total in counts.analysed_by_period(database, selection, by or usual):
        totals[product][period] = total
    found: dict[tuple[str, str], dict[str, Count]] = defaultdict(dict)
    everything = replace(selection, aspects={}, polarities=POLARITIES)
    for count in counts.aspect_counts(database, everything, by or usual):
        if count.period:
            found[count.product, count.aspect][count.period] = count
    changes = defaultdict(list)
    for (product, aspect, polarity), change in _changes(found, totals):
        if polarity in selection.polarities_of(aspect):
            changes[product, aspect, list(totals[product])[change.period]].append(
                _described(polarity, change)
            )
    rows = []
    for (product, aspect), own in sorted(found.items()):
        for period, total in (
            totals[product].items() if not selection.aspects or aspect in selection.aspects else ()
        ):
            count = own.get(period) or Count(product, aspect, period, 0, 0, 0, 0, 0)
            said = "; ".join(changes.get((product, aspect, period), ()))
            rows.append(
                (
                    period,
                    product,
                    aspect,
                    *counted_columns(count, total, selection),
                    bool(said),
                    said or None,
                )
            )
    return frame_of(rows, _SCHEMA)


def _changes(
    found: dict[tuple[str, str], dict[str, Count]], totals: Totals
) -> Iterator[tuple[Series, Change]]:
    for polarity, share in _ALPHA_SHARE.items():
        series = {
            (product, aspect): np.array(
                [getattr(own.get(period), polarity, 0) for period in totals[product]], float
            )
            for (product, aspect), own in found.items()
            if aspect != OTHER and len(totals[product]) > 1
        }
        tested = {key: hits for key, hits in series.items() if hits.sum() >= _FEWEST_HITS}
        for (product, aspect), hits in tested.items():
            sizes, limit = (
                np.array(list(totals[product].values()), float),
                ALPHA * share / len(tested),
            )
            if (change := strongest_change(hits, sizes)).chance <= limit:
                yield from (
                    ((product, aspect, polarity), own)
                    for own in further_changes(hits, sizes, change, limit)
                )


def _described(polarity: Polarity, change: Change) -> str:
    noun = "praise" if polarity == "positive" else "complaints"
    if change.is_spike:
        return f"{noun} spiked to {percent(change.after)}, from a usual {percent(change.before)}"
    verb = "rose" if change.after > change.before else "fell"
    newly = "new " if polarity == "negative" and change.before < _NEW_BELOW else ""
    return f"{newly}{noun} {verb} from {percent(change.before)} to {percent(change.after)}"
