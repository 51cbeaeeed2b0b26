"""Ratings as shops write them: 4, "4,5", "4/5", "5.0 out of 5 stars", "★★★★☆", "4星"."""

import re
import unicodedata
from collections.abc import Iterable

_NUMBER = r"\d{1,3}(?:[.,]\d+)?(?:e\+?0\d?)?"
_RATING = re.compile(
    rf"(?:rated |star ?)?(?P<value>{_NUMBER})\s*(?:stars?|星|颗星|分|%)?"
    rf"(?:\s*(?:/|out of|of|von|sur)\s*(?P<scale>{_NUMBER})\s*(?:stars?)?)?",
    re.IGNORECASE,
)
_STARS = re.compile("[★⭐]+☆*")
_SCALES = (5, 10, 100)


def parse_rating(cell: str) -> tuple[float, float | None] | None:
    """The rating, and its scale if the cell states one."""
    cell = unicodedata.normalize("NFKC", cell[:100]).strip().replace("\ufe0f", "")
    if _STARS.fullmatch(cell):
        return len(cell.rstrip("☆")), None
    if match := _RATING.fullmatch(cell):
        value, scale = (float(part.replace(",", ".")) for part in match.groups("0"))
        return (value, scale or None) if value <= _SCALES[-1] else None
    return None


def scale_of(ratings: Iterable[tuple[float, float | None]]) -> float | None:
    """The best possible rating: as stated, or else the least usual scale that holds them all."""
    tops = (scale or next(top for top in _SCALES if value <= top) for value, scale in ratings)
    return max(tops, default=None)
