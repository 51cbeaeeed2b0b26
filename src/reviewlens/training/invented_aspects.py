"""Lists of aspects for hundreds of kinds of product, with phrases on each, as lessons."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources
from typing import NamedTuple

from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.mentions import Mention, clause_words
from reviewlens.text.languages import LANGUAGES, language_of_name
from reviewlens.training.topic_phrases import any_judgement, in_real_clauses, subjects

Words = tuple[str, ...]

EXAMPLES = 6
"""Of each aspect in a lesson."""
_KINDS_PER_LESSON = 12
_COMMON_LISTS, _COMMON_PER_LIST = 2, 10
_VERDICTS = 20
_SHARES = 0.04, 0.4, 0.18, 0.38
"""Of the examples, for each field of `Taught`."""
_JUDGED = 0.3


class Taught(NamedTuple):
    """One aspect."""

    names: list[Words]
    features: list[Words]
    opinions: list[Words]
    clauses: list[Words]


class Kind(NamedTuple):
    """Of product or service."""

    language: str
    aspects: list[Taught]


class Lesson(NamedTuple):
    names: list[Words]
    lists: list[int]
    """The list that each name is on."""
    examples: list[Words]
    """`EXAMPLES` for each name in turn."""
    verdicts: list[Words]
    """On no subject."""


def invented_kinds() -> list[Kind]:
    kinds: list[Kind] = []
    for language in LANGUAGES:
        source = resources.files(__package__) / "data" / f"aspects_{language}.txt"
        for line in source.read_text(encoding="utf-8").splitlines():
            if line.startswith("## "):
                kinds.append(Kind(language, []))
            elif line and not line.startswith("#"):
                parts = map(str.split, line.split(" :: "), ";,,|")
                kinds[-1].aspects.append(Taught(*(_words(part, language) for part in parts)))
    return kinds


def common_kinds(mentions: Sequence[Mention], chooser: random.Random) -> list[Kind]:
    """The common aspects in each language, with real clauses from `mentions`."""
    clauses = defaultdict(list)
    for phrase in in_real_clauses(mentions, chooser):
        clauses[phrase.subject].append(phrase.text)
    lists = [
        ([*aspect.names.values()], *subjects()[aspect.names["en"]], clauses[aspect.names["en"]])
        for aspect in common_aspects()[1:]
    ]
    return [
        Kind(language, [Taught(*(_in_language(part, language) for part in own)) for own in lists])
        for language in LANGUAGES
    ]


def _words(texts: Iterable[str], language: str) -> list[Words]:
    return list(filter(None, (tuple(clause_words(text, language)) for text in texts)))


def _in_language(texts: Iterable[str], language: str) -> list[Words]:
    return _words((text for text in texts if language_of_name(text).code == language), language)


def lessons(invented: list[Kind], common: list[Kind], chooser: random.Random) -> Iterator[Lesson]:
    """Without end."""
    verdicts = {language: _in_language(any_judgement(), language) for language in LANGUAGES}

    def example(aspect: Taught, language: str) -> Words:
        (phrases,) = chooser.choices(aspect, _SHARES)
        words = chooser.choice(phrases or aspect.names)
        is_judged = phrases is aspect.features and chooser.random() < _JUDGED
        return words + chooser.choice(verdicts[language]) if is_judged else words

    while True:
        kinds = chooser.sample(invented, _KINDS_PER_LESSON) + [
            Kind(kind.language, chooser.sample(kind.aspects, _COMMON_PER_LIST))
            for kind in common * _COMMON_LISTS
        ]
        taught = [(at, kind.language, a) for at, kind in enumerate(kinds) for a in kind.aspects]
        yield Lesson(
            [chooser.choice(aspect.names) for *_, aspect in taught],
            [at for at, *_ in taught],
            [example(aspect, language) for _, language, aspect in taught for _ in range(EXAMPLES)],
            [words for own in verdicts.values() for words in chooser.sample(own, _VERDICTS)],
        )
