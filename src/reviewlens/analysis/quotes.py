"""A few different sentences behind each count."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from reviewlens.extraction.rows import sentence_of
from reviewlens.records import POLARITIES, Polarity, Span
from reviewlens.store import queries
from reviewlens.store.database import Connection
from reviewlens.store.queries import Page, ShownOpinion
from reviewlens.store.shown import Selection, chosen_opinions

Mark = Literal["feature", "opinion", None]

_PAGE, _VARIED = 30, 4
_REACH, _WORD = 100, 15
_LONGEST_GAP = 120
_LONGEST_MARK = 150
_CANDIDATES_PER_QUOTE = 4


@dataclass(frozen=True, slots=True)
class Quote:
    review_id: str
    product: str
    aspect: str
    polarity: Polarity
    date: str | None
    rating: float | None
    field: str
    pieces: list[tuple[str, Mark]]


def quotes(
    database: Connection, selection: Selection, per_bar: int
) -> dict[tuple[str, str, Polarity], list[Quote]]:
    """By product, aspect and polarity. Opinions that say something new come before repeats."""
    candidates = defaultdict(list)
    chosen = chosen_opinions(database, selection)
    best = queries.best_opinions(database, chosen, per_bar * _CANDIDATES_PER_QUOTE)
    for shown in queries.opinions_at(database, best):
        candidates[shown.product, shown.aspect, shown.opinion.polarity].append(shown)
    return {
        bar: [quote_of(shown) for shown in _varied(own)[:per_bar]]
        for bar, own in candidates.items()
    }


def evidence(
    database: Connection, selection: Selection, offset: int, varied: bool
) -> tuple[int, list[Quote]]:
    """How many opinions are selected, and a page of them; or a few of each polarity that differ."""
    chosen = chosen_opinions(database, selection)
    total = int(np.count_nonzero(chosen))
    if not varied:
        page = Page(_PAGE, offset).of(np.flatnonzero(chosen))
        return total, list(map(quote_of, queries.opinions_at(database, page)))
    best = queries.best_opinions(database, chosen, _PAGE)[: _PAGE * 10]
    found = list(queries.opinions_at(database, best))
    by_polarity = (
        [shown for shown in found if shown.opinion.polarity == polarity] for polarity in POLARITIES
    )
    return total, [quote_of(shown) for own in by_polarity for shown in _varied(own)[:_VARIED]]


def _varied(candidates: list[ShownOpinion]) -> list[ShownOpinion]:
    fresh: list[ShownOpinion] = []
    repeats: list[ShownOpinion] = []
    seen: set[object] = set()
    for shown in candidates:
        sentence = sentence_of(shown.text, shown.opinion, _REACH).of(shown.text).casefold()
        words = (shown.opinion.words or shown.opinion.extent).of(shown.text).casefold()
        if seen.isdisjoint([("review", shown.review_id), ("sentence", sentence)]):
            (repeats if ("words", words) in seen else fresh).append(shown)
            seen.update([("review", shown.review_id), ("sentence", sentence), ("words", words)])
    return fresh + repeats


def quote_of(shown: ShownOpinion) -> Quote:
    text, opinion = shown.text, shown.opinion
    near, whole = sentence_of(text, opinion, _REACH), sentence_of(text, opinion, _REACH + 1)
    if whole.start < near.start and (space := text.find(" ", near.start, near.start + _WORD)) >= 0:
        near = Span(space + 1, near.end)
    if whole.end > near.end and (space := text.rfind(" ", near.end - _WORD, near.end)) >= 0:
        near = Span(near.start, space)
    marked: list[tuple[Span | None, Mark]] = [
        (opinion.feature, "feature"),
        (opinion.words, "opinion"),
    ]
    cuts = sorted({*near, *(edge for span, _ in marked if span for edge in span)})
    pieces: list[tuple[str, Mark]] = [("…", None)] * (whole.start < near.start)
    for part in map(Span._make, pairwise(cuts)):
        mark = next((mark for span, mark in marked if span and span.overlaps(part)), None)
        words, longest = part.of(text), _LONGEST_MARK if mark else _LONGEST_GAP
        if len(words) > longest:
            words = f"{words[: longest // 2]} … {words[-longest // 2 :]}"
        pieces.append((words, mark))
    pieces += [("…", None)] * (whole.end > near.end)
    return Quote(
        shown.review_id,
        shown.product,
        shown.aspect,
        opinion.polarity,
        shown.date,
        shown.rating,
        shown.field,
        pieces,
    )
