"""A user's filters, checked against the study."""

import datetime
import difflib
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypedDict

from reviewlens.errors import StudyError
from reviewlens.records import OTHER, OVERALL, POLARITIES, Polarity
from reviewlens.store import aspect_queries, corrections, counts, shown
from reviewlens.store.database import Connection
from reviewlens.store.shown import Selection
from reviewlens.store.sources import source_rows
from reviewlens.text.phrases import phrase_of

Names = str | Sequence[str] | None


class Filters(TypedDict, total=False):
    product: Names
    aspect: Names | Mapping[str, Names]
    """"battery", "screen:positive", or {"screen": "positive", "battery": None}."""
    polarity: Names
    since: str | datetime.date | None
    until: str | datetime.date | None
    search: str | None
    """Words in the sentence, in any letter case or script."""
    review_id: str | None


def selection_of(database: Connection, filters: Filters) -> Selection:
    if unknown := filters.keys() - Filters.__annotations__.keys():
        raise TypeError(
            f"unknown filter {unknown.pop()!r}: use {', '.join(Filters.__annotations__)}"
        )
    polarities = _polarities(filters.get("polarity")) or POLARITIES
    aspects: dict[str, list[Polarity]] = {}
    for name, own in _picks(database, filters.get("aspect")):
        aspect = aspect_named(database, name)
        aspects.setdefault(aspect, []).extend(_polarities(own) or polarities)
    since, until = _day(filters.get("since"), "since"), _day(filters.get("until"), "until")
    if since and until and since > until:
        raise StudyError(f"--since {since} is after --until {until}. Swap them.")
    if (since or until) and not counts.overview(database).first_date:
        raise StudyError("This study's reviews have no dates. Leave out --since and --until.")
    products = products_named(database, filters.get("product"))
    search = (filters.get("search") or "").strip() or None
    return Selection(products, aspects, polarities, since, until, search, filters.get("review_id"))


def with_every_aspect(database: Connection, selection: Selection) -> Selection:
    """The chosen aspects keep their own polarities."""
    labels = corrections.aspects_by_label(database) if selection.aspects else ()
    return replace(selection, aspects={name: selection.polarities_of(name) for name in labels})


def products_named(database: Connection, names: Names) -> list[str]:
    labels = corrections.products_by_label(database) if names else {}
    return list(dict.fromkeys(_named("product", name, labels) for name in _listed(names)))


def sources_named(database: Connection, names: Names) -> list[int]:
    """By label, path or URL."""
    known = defaultdict(list)
    for row, label, location, *_ in source_rows(database):
        for name in {label, location or label}:
            known[name].append(row)
    given = (os.path.abspath(n) if os.path.abspath(n) in known else n for n in _listed(names))
    return [row for name in given for row in known[_named("source", name, known)]]


def aspect_named(database: Connection, name: str) -> str:
    """By its name, or by a feature in it: "display" finds `screen`."""
    labels = corrections.aspects_by_label(database)
    if name.strip().casefold() not in map(str.casefold, labels):
        holder = aspect_queries.label_of_feature(database, phrase_of(name).key)
        name = name if holder in (None, OVERALL, OTHER) else str(holder)
    label = _named("aspect", name, labels)
    if label in shown.hidden_labels(database):
        raise StudyError(f"The aspect {label!r} is hidden. `aspects STUDY undo` brings it back.")
    return label


def _named(kind: str, name: str, names: Collection[str]) -> str:
    wanted = " ".join(name.split()).casefold()
    for matches in ([name] if name in names else [], [n for n in names if n.casefold() == wanted]):
        if matches:
            return matches[0]
    close = [n for n in names if wanted in n.casefold()] or difflib.get_close_matches(name, names)
    offered = ", ".join(map(repr, (close or list(names))[:30]))
    raise StudyError(
        f"The study has no {kind} {name!r}. {'Did you mean' if close else 'It has'}: {offered}"
    )


def _listed(names: Names) -> list[str]:
    return (
        [os.fspath(names)]
        if isinstance(names, str | os.PathLike)
        else [str(name) for name in names or ()]
    )


def _picks(
    database: Connection, aspect: Names | Mapping[str, Names]
) -> Iterable[tuple[str, Names]]:
    if isinstance(aspect, Mapping):
        return aspect.items()
    labels = corrections.aspects_by_label(database)
    parts = (pick.rsplit(":", pick not in labels) for pick in _listed(aspect))
    return [(name, polarities) for name, *polarities in parts]


def _polarities(names: Names) -> list[Polarity]:
    words = {word.strip().lower() for name in _listed(names) for word in re.split("[,+]", name)}
    if unknown := words.difference(POLARITIES):
        raise StudyError(f"{unknown.pop()!r} is not a polarity. Use {', '.join(POLARITIES)}.")
    return [polarity for polarity in POLARITIES if polarity in words]


def _day(given: str | datetime.date | None, option: str) -> str | None:
    """A year or a month stands for its first day in `since`, and for all its days in `until`."""
    if given is None:
        return None
    text = str(given).strip()[:10] if isinstance(given, datetime.date) else str(given).strip()
    first, last = (text + rest[max(len(text) - 4, 0) :] for rest in ("-01-01", "-12-31"))
    try:
        if len(text) not in (4, 7, 10) or datetime.date.fromisoformat(first).isoformat() != first:
            raise ValueError(text)
    except ValueError as error:
        raise StudyError(
            f"--{option} {text!r} is not a date. Write it as 2024-03-31, 2024-03 or 2024."
        ) from error
    return first if option == "since" else last
