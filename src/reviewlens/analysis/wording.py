"""Numbers and names as they are shown."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from unicodedata import east_asian_width


def percent(share: float) -> str:
    """A share that is not zero never looks like zero."""
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def short_names(names: Sequence[str], longest: int = 36) -> dict[str, str]:
    """Long names lose their middle, as shops put the brand first and the model last. A Chinese
    character counts as two, being twice as wide."""
    head = longest * 3 // 5
    short = [
        name
        if _fitting(name, longest) == name
        else f"{_fitting(name, head).rstrip()}…{_fitting(name[::-1], longest - head - 1)[::-1]}"
        for name in names
    ]
    uses = Counter(short)
    return {
        name: label if uses[label] == 1 else f"{label} ({place})"
        for place, (name, label) in enumerate(zip(names, short, strict=True), 1)
    }


def _fitting(text: str, width: int) -> str:
    widths = accumulate(
        1 + (east_asian_width(character) in "WF") for character in text[: width + 1]
    )
    return text[: sum(total <= width for total in widths)]
