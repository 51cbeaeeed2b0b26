"""How a source is to be read. A study keeps this, to read the source again."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from reviewlens.errors import SourceError
from reviewlens.sources.dates import DateOrder
from reviewlens.sources.names import ROLES, Role

Site = Mapping[str, Any]
"""A site file: CSS selectors by name, and how to crawl."""

SELECTORS = ("review", "next", *ROLES)
CRAWL_SETTINGS = {"delay": 1.0, "timeout": 30.0, "pages": 200}
_CRAWL_LIMITS = {"delay": (0, 600), "timeout": (0.1, 600), "pages": (1, 10_000)}


@dataclass(frozen=True, slots=True)
class SourceOptions:
    columns: Mapping[Role, str] = field(default_factory=dict)
    """The user's own choices. An empty name means that no column has the role."""
    product_name: str | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None
    site: Site = field(default_factory=dict)


def parse_site(text: str, label: str) -> Site:
    try:
        site = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SourceError(
            f'{label} is not valid TOML: {error}. Write lines such as review = ".review"'
        ) from error
    for name, value in site.items():
        if name in _CRAWL_LIMITS:
            least, most = _CRAWL_LIMITS[name]
            if not isinstance(value, int | float) or not least <= value <= most:
                raise SourceError(
                    f"{label}: {name} is {value!r}. Give a number from {least} to {most:,}."
                )
        elif name not in SELECTORS or not isinstance(value, str):
            raise SourceError(
                f"{label}: {name} = {value!r} is not understood. Give CSS selectors for "
                f"{', '.join(SELECTORS)}."
            )
    if "review" not in site and site.keys() & set(ROLES):
        raise SourceError(
            f"{label} needs `review`: the selector of the element around each review."
        )
    return site
