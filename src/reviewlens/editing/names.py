"""The user's corrections to a study's aspects and products."""

from collections.abc import Sequence

import numpy as np

from reviewlens.analysis.selection import aspect_named, products_named
from reviewlens.aspects.grouping import Aspect
from reviewlens.errors import StudyError
from reviewlens.records import OTHER, OVERALL, TOPIC_SIZE
from reviewlens.store import aspect_queries, corrections
from reviewlens.store.corrections import Correction
from reviewlens.store.database import Connection
from reviewlens.store.grouping import add_aspect
from reviewlens.text.phrases import phrase_of

_LONGEST_NAME, _LONGEST_PRODUCT_NAME = 80, 300


def renaming(database: Connection, aspect: str, name: str) -> Correction:
    aspect, name = _changeable(database, aspect), _usable(name)
    labels = corrections.aspects_by_label(database)
    if any(name.casefold() == label.casefold() for label in labels if label != aspect):
        raise StudyError(f"There is an aspect {name!r} already. Use `merge` to join the two.")
    return Correction(f"renamed {aspect!r} to {name!r}", labels[aspect], label=name)


def merging(database: Connection, aspects: Sequence[str], into: str) -> Correction:
    target = aspect_named(database, into)
    merged = [
        name for name in (_changeable(database, aspect) for aspect in aspects) if name != target
    ]
    if not merged:
        raise StudyError(f"Nothing to merge into {target!r}. Name at least one other aspect.")
    labels = corrections.aspects_by_label(database)
    ids = [row for name in (target, *merged) for row in labels[name]]
    return Correction(f"merged {', '.join(map(repr, merged))} into {target!r}", ids, label=target)


def moving(database: Connection, features: Sequence[str], to: str) -> Correction:
    """An aspect of that name is made if there is none."""
    keys = [phrase_of(feature).key for feature in features]
    for feature, key in zip(features, keys, strict=True):
        if aspect_queries.label_of_feature(database, key) is None:
            raise StudyError(f"No review judges a feature {feature!r}. `aspects STUDY` lists them.")
    to, labels = _usable(to), corrections.aspects_by_label(database)
    if to.casefold() in map(str.casefold, labels):
        to = aspect_named(database, to)
        target = labels[to][0]
    else:
        target = add_aspect(database, Aspect(to, np.zeros((0, TOPIC_SIZE), dtype=np.float32)))
    return Correction(f"moved {', '.join(map(repr, features))} to {to!r}", [target], features=keys)


def hiding(database: Connection, aspects: Sequence[str]) -> Correction:
    names = [aspect_named(database, aspect) for aspect in aspects]
    labels = corrections.aspects_by_label(database)
    ids = [row for name in names for row in labels[name]]
    return Correction(f"hid {', '.join(map(repr, names))}", ids, hides=True)


def relabelling_products(
    database: Connection, products: Sequence[str], name: str, is_merge: bool
) -> Correction:
    labels, own = corrections.products_by_label(database), products_named(database, products)
    name = products_named(database, [name])[0] if is_merge else _usable(name, _LONGEST_PRODUCT_NAME)
    if not is_merge and name in labels:
        raise StudyError(f"There is a product {name!r} already. Use `merge` to join the two.")
    if set(own) <= {name}:
        raise StudyError(f"Nothing to merge into {name!r}. Name at least one other product.")
    listed = ", ".join(map(repr, own))
    description = f"merged {listed} into {name!r}" if is_merge else f"renamed {listed} to {name!r}"
    return Correction(
        description,
        products=[row for label in (*own, name) for row in labels.get(label, ())],
        label=name,
    )


def _changeable(database: Connection, aspect: str) -> str:
    name = aspect_named(database, aspect)
    if name in (OVERALL, OTHER):
        raise StudyError(
            f"`{name}` is in every study and keeps its name. Move features out of it instead."
        )
    return name


def _usable(name: str, longest: int = _LONGEST_NAME) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= longest or not name.isprintable():
        raise StudyError(
            f"{name[:100]!r} cannot be a name. Use 1 to {longest} printable characters."
        )
    return name
