"""The closed word classes of a language: negations, BUT words and so on."""

import tomllib
from dataclasses import dataclass, fields
from functools import cache
from importlib import resources

from reviewlens.extraction.rules.phrases import PhraseTable, words_of
from reviewlens.text.languages import LANGUAGES

SIGNS = {"satisfaction": 1, "trouble": -1}
"""Classes that are only weak evidence, and give way to a lexicon's entry."""
_CLASSES = (
    *SIGNS,
    "degree",
    "pronoun",
    "and",
    "too",
    "negation",
    "wish",
    "unreal",
    "but",
    "not_negation",
)


@dataclass(frozen=True, slots=True)
class Grammar:
    classes: dict[tuple[str, ...], str]
    """The class of each phrase, and of each mark of punctuation."""
    no_feature: frozenset[str]
    """Nouns that name nothing to judge: "week", "lot"."""
    verbs: frozenset[str]
    """Neutral words that are a complaint when negated: "doesn't work"."""
    able: frozenset[str]
    utmost: frozenset[str]
    """With one of each, a negation is none: "could not be better"."""
    lacking: frozenset[str]
    being: frozenset[str]
    """The first kind negates a noun, as far as the second: "no drip lid is handy"."""
    opening: frozenset[str]
    thinking: frozenset[str]
    """A new clause ends a negation, except after the second kind: "I don't think it's good"."""
    ambiguous: frozenset[str]
    """Often no opinion, whatever a lexicon says: "top", "right"."""
    prepositions: frozenset[str]
    objects: frozenset[str]
    """The first kind is a verb before the second: "like it"."""
    question: frozenset[str]
    asking: frozenset[str]
    """What ends a question, and what opens one."""
    reach: int
    """How many words a negation or an opinion reaches over."""


@cache
def grammar_of(language: str) -> Grammar:
    source = resources.files(__package__) / "data" / "grammar.toml"
    own = tomllib.loads(source.read_text(encoding="utf-8"))[language]
    classes = {
        words_of(phrase, LANGUAGES[language]): name
        for name in _CLASSES
        for phrase in own[name].split(", ")
    }
    classes |= {(mark,): name for name in ("clause_end", "sentence_end") for mark in own[name]}
    lists = {field.name: frozenset(own[field.name].split(", ")) for field in fields(Grammar)[1:-1]}
    return Grammar(classes=classes, reach=own["reach"], **lists)


@cache
def function_words(language: str) -> PhraseTable[str]:
    return PhraseTable(grammar_of(language).classes.items())
