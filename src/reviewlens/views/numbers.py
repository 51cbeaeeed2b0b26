"""Numbers as they are shown."""


def percent(share: float) -> str:
    """A share that is not zero never looks like zero."""
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
