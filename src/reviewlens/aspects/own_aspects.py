"""The user's own aspects: names alone, or a file with a line each of `name: example, example`."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from reviewlens.aspects.anchors import anchors, common_features, embed_texts, subjects_of
from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.discovery import empty_grouping
from reviewlens.aspects.grouping import Aspect, Grouping
from reviewlens.aspects.matrices import unit
from reviewlens.errors import SourceError
from reviewlens.records import OTHER, OVERALL
from reviewlens.sources.decoding import text_lines
from reviewlens.text.phrases import phrase_of

OwnAspects = Mapping[str, Sequence[str]]
"""Example phrases by name."""
AspectsGiven = str | os.PathLike[str] | Sequence[str] | OwnAspects

MOST_OWN_ASPECTS = 200
_MOST_EXAMPLES = 20_000
_SYNONYM = 0.9
_SIDE = 0.9
"""What is only a side of an aspect speaks for it a little less than what names it."""
_IN_EVERY_STUDY = frozenset({OVERALL, OTHER, "整体", "总体", "其他", "其它"})
_COMMA = re.compile(r"[,，、]")
_LINE = re.compile(r"(?P<name>(?:\\.|[^:：\\])*)(?:[:：](?P<examples>.*))?")
_PARTS_OF_NAME = re.compile(r"\s*(?:[/&+]|\band\b|和|与)\s*")


def given_aspects(given: AspectsGiven | None) -> OwnAspects | None:
    """A string is a file if there is one of that name, or else names separated by commas."""
    own: OwnAspects
    if given is None:
        return None
    if isinstance(given, Mapping):
        own = {
            name: [phrases] if isinstance(phrases, str) else list(phrases)
            for name, phrases in given.items()
        }
    elif isinstance(given, os.PathLike) or (
        isinstance(given, str) and (os.path.isfile(given) or given.endswith(".txt"))
    ):
        own = parse_aspects(text_lines(Path(given)), str(given))
    else:
        own = {name: [] for name in (listed(given) if isinstance(given, str) else given)}
    examples = sum(map(len, own.values()))
    if (
        not 0 < len({name.casefold() for name in own} - _IN_EVERY_STUDY) <= MOST_OWN_ASPECTS
        or examples > _MOST_EXAMPLES
    ):
        raise SourceError(
            f"--aspects gave {len(own)} aspects and {examples} examples. Give from 1 to "
            f"{MOST_OWN_ASPECTS} aspects, with up to {_MOST_EXAMPLES:,} examples in all."
        )
    return own


def listed(names: str) -> list[str]:
    return [name.strip() for name in _COMMA.split(names) if name.strip()]


def parse_aspects(lines: Iterable[str], label: str) -> OwnAspects:
    own: dict[str, list[str]] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith("#"):
            parts = _LINE.fullmatch(line)
            name = re.sub(r"\\(.)", r"\1", parts["name"]).strip() if parts else ""
            if not parts or not name or name.casefold() in map(str.casefold, own):
                raise SourceError(
                    f"{label}, line {number}: {line[:60]!r} has no name, or repeats one. "
                    "Write each aspect once, as `name` or `name: example, example`."
                )
            own[name] = listed(parts["examples"] or "")
            if len(own) > MOST_OWN_ASPECTS:
                break
    return own


def format_aspects(own: OwnAspects) -> str:
    escaped = (re.sub(r"[:：\\]|^#", r"\\\g<0>", name) for name in own)
    return "".join(
        f"{name}: {', '.join(examples)}\n"
        for name, examples in zip(escaped, own.values(), strict=True)
    )


def grouping_of(own: OwnAspects) -> Grouping:
    """An aspect also takes in the common aspects that it names, and those within them."""
    texts = {
        name: [name, *_parts_of(name), *phrases]
        for name, phrases in own.items()
        if name.casefold() not in _IN_EVERY_STUDY
    }
    owners: dict[str, str] = {}
    for kept in (slice(1), slice(None)):  # a name outranks another aspect's example
        for name, phrases in texts.items():
            for text in phrases[kept]:
                owners.setdefault(phrase_of(text).key, name)
    owners.pop("", None)
    shares = _shares(texts, owners)
    return empty_grouping(
        [
            Aspect(
                name,
                np.vstack(
                    [
                        unit(embed_texts(phrases)),
                        *(share * anchors()[at] for at, share in shares[name].items()),
                    ]
                ),
                sorted(key for key, owner in owners.items() if owner == name),
            )
            for name, phrases in texts.items()
        ]
    )


def _shares(names: Collection[str], owners: Mapping[str, str]) -> dict[str, dict[int, float]]:
    """How fully each name stands for each common aspect. `owners` has each key's name."""
    named: dict[int, str] = {}
    for key, name in owners.items():
        if common := common_features().get(key):
            named.setdefault(common, name)
    unknown = [name for name in names if name not in named.values()]
    for name, common in zip(
        unknown, subjects_of(unit(embed_texts(unknown)), _SYNONYM), strict=True
    ):
        if common:
            named.setdefault(int(common), name)
    shares: dict[str, dict[int, float]] = {name: {} for name in names}
    for at, aspect in enumerate(common_aspects()):
        keys = [phrase_of(broader).key for broader in aspect.part_of + aspect.within]
        found = [owners.get(key) or named.get(common_features().get(key, 0)) for key in keys]
        if at in named:
            shares[named[at]][at] = 1
        else:
            # "Colour" is a side of both the screen and the looks, and its context must decide.
            sides = list(filter(None, found[: len(aspect.part_of)]))
            for name in sides or list(filter(None, found))[:1]:
                shares[name][at] = _SIDE
    return shares


def _parts_of(name: str) -> list[str]:
    """Those of "size/weight", and of "feel comfort" if it is no term of its own and each
    word is."""
    phrase = phrase_of(name)
    is_list = phrase.key not in common_features() and all(
        phrase_of(word).key in common_features() for word in phrase.words
    )
    return list(phrase.words) if is_list else _PARTS_OF_NAME.split(name)
