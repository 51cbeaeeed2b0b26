"""Numbers and names as they are shown."""

from collections import Counter
from collections.abc import Sequence


def percent(share: float) -> str:
    """A share that is not zero never looks like zero."""
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def short_names(names: Sequence[str], longest: int = 36) -> dict[str, str]:
    """Long names lose their middle, as shops put the brand first and the model last."""
    head = longest * 3 // 5
    short = [
        n if len(n) <= longest else f"{n[:head].rstrip()}…{n[head - longest + 1 :]}" for n in names
    ]
    uses = Counter(short)
    return {
        name: label if uses[label] == 1 else f"{label} ({place})"
        for place, (name, label) in enumerate(zip(names, short, strict=True), 1)
    }
