"""The subjects that many kinds of product share."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources


@dataclass(frozen=True, slots=True)
class CommonAspect:
    names: dict[str, str]
    """By language."""
    features: list[str]
    opinions: list[str]
    part_of: list[str]
    """Broader aspects that it is a side of, the likeliest first."""
    within: list[str]
    """Others that take it in, on a user's own list."""


@cache
def common_aspects() -> list[CommonAspect]:
    """`overall` comes first."""
    source = resources.files(__package__) / "data" / "common_aspects.toml"
    aspects = []
    for name, entry in tomllib.loads(source.read_text(encoding="utf-8")).items():
        lists = [
            [*filter(None, entry.pop(kind, "").split(", "))]
            for kind in ("features", "opinions", "part_of", "within")
        ]
        aspects.append(CommonAspect({"en": name, **entry}, *lists))
    return aspects
