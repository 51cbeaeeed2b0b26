"""The closed word classes of a language: negations, BUT words and so on."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources

from reviewlens.extraction.rules.phrases import PhraseTable, words_of
from reviewlens.text.languages import LANGUAGES

_CLASSES = ("degree", "pronoun", "and", "too", "negation", "wish", "unreal", "but", "not_negation")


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
    question: frozenset[str]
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
    no_feature, verbs, able, utmost = (
        frozenset(own[name].split(", ")) for name in ("no_feature", "verb", "able", "utmost")
    )
    question = frozenset(own["question"])
    return Grammar(classes, no_feature, verbs, able, utmost, question, own["reach"])


@cache
def function_words(language: str) -> PhraseTable[str]:
    return PhraseTable(grammar_of(language).classes.items())
