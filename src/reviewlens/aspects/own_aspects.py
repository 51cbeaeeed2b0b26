"""The user's own aspects: names alone, or a file with a line each of `name: example, example`."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from reviewlens.aspects.anchors import anchors, common_features, embed_texts
from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.discovery import empty_grouping
from reviewlens.aspects.grouping import Aspect, Grouping
from reviewlens.aspects.topics import unit
from reviewlens.errors import SourceError
from reviewlens.records import OTHER, OVERALL
from reviewlens.sources.decoding import text_lines
from reviewlens.text.phrases import phrase_of

OwnAspects = Mapping[str, Sequence[str]]
"""Example phrases by name."""
AspectsGiven = str | os.PathLike[str] | Sequence[str] | OwnAspects

MOST_OWN_ASPECTS = 200
_MOST_EXAMPLES = 20_000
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
    holders: dict[int, str] = {}
    for key, name in owners.items():
        if common := common_features().get(key):
            holders.setdefault(common, name)
    named = dict(holders)
    for index, aspect in enumerate(common_aspects()):
        keys = [phrase_of(broader).key for broader in aspect.part_of + aspect.within]
        found = (owners.get(key) or named.get(common_features().get(key, 0)) for key in keys)
        if index not in named and (holder := next(filter(None, found), None)):
            holders[index] = holder
    return empty_grouping(
        [
            Aspect(
                name,
                np.vstack(
                    [
                        unit(embed_texts(phrases)),
                        anchors()[[at for at, own in holders.items() if own == name]],
                    ]
                ),
                sorted(key for key, owner in owners.items() if owner == name),
            )
            for name, phrases in texts.items()
        ]
    )


def _parts_of(name: str) -> list[str]:
    """Those of "size/weight", and of "feel comfort" if it is no term of its own and each
    word is."""
    phrase = phrase_of(name)
    is_list = phrase.key not in common_features() and all(
        phrase_of(word).key in common_features() for word in phrase.words
    )
    return list(phrase.words) if is_list else _PARTS_OF_NAME.split(name)
