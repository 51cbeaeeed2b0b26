"""Compact tables of WordNet's nouns and adjectives, in English and Chinese."""

import gzip
from functools import cache
from importlib import resources
from typing import NamedTuple


class Senses(NamedTuple):
    synsets: tuple[str, ...]
    """Of the two commonest senses."""
    classes: tuple[str, ...]
    """The semantic classes of all its senses, as the numbers of WordNet's lexicographer files."""
    branches: tuple[str, ...]
    """Their ancestors just below the top level."""


@cache
def _table(name: str = "nouns") -> dict[str, str]:
    packed = (resources.files(__package__) / "data" / f"wordnet_{name}.tsv.gz").read_bytes()
    return dict(line.split("\t", 1) for line in gzip.decompress(packed).decode().splitlines())


def senses_of(key: str) -> Senses:
    """By term key. Empty for a word that WordNet does not have."""
    return Senses(*(tuple(column.split()) for column in _table().get(key, "\t\t").split("\t")))


@cache
def compatible_classes() -> frozenset[tuple[str, str]]:
    """The pairs of classes that some word belongs to together."""
    kinds = {tuple(columns.split("\t")[1].split()) for columns in _table().values()}
    return frozenset(
        (first, second) for classes in kinds for first in classes for second in classes
    )


def neighbours_of(adjective: str) -> dict[str, int]:
    """Its synonyms (1) and antonyms (-1), in its two commonest senses."""
    synonyms, antonyms = _table("adjectives").get(adjective, "\t").split("\t")
    return dict.fromkeys(synonyms.split(), 1) | dict.fromkeys(antonyms.split(), -1)
