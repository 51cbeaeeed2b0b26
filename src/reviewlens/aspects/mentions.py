"""Opinions as the aspect stage needs them: with term keys, their sentence and their topic."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reviewlens.aspects.topics import Vectors, unit
from reviewlens.records import TOPIC_SIZE, Opinion, Reading, Review, Span
from reviewlens.text.languages import LANGUAGES, language_of_name
from reviewlens.text.sentences import clause_ends, sentence_ends

_REACH = 120
"""Characters of context on either side, so that a text with no punctuation costs no more."""


class Phrase(NamedTuple):
    key: str
    words: tuple[str, ...]
    language: str

    @property
    def text(self) -> str:
        return LANGUAGES[self.language].joiner.join(self.words)


@lru_cache(maxsize=200_000)
def phrase_of(text: str, language: str | None = None) -> Phrase:
    """The key is empty for a phrase of stop words, such as "it"."""
    reader = LANGUAGES[language] if language else language_of_name(text)
    words = reader.term_words(text)
    return Phrase(reader.key(words), tuple(words), reader.code)


@lru_cache(maxsize=200_000)
def gist_of(phrase: Phrase) -> Phrase:
    """Without its circumstances: "stopped working" for "stopped working after a week"."""
    language = LANGUAGES[phrase.language]
    cuts = (at for at, word in enumerate(phrase.words) if at and word in language.circumstances)
    words = phrase.words[: next(cuts, None)]
    return Phrase(language.key(words), words, phrase.language)


@dataclass(frozen=True, slots=True)
class Mention:
    review: int
    paragraph: int
    sentence: int
    """These three are numbered through the whole batch."""
    feature: Phrase
    is_named: bool
    """Whether it has a feature at all; one such as "it" has no key."""
    opinion: Phrase
    start: int
    before: str
    """The sentence up to the feature, or up to the opinion words if there is no feature."""
    quote: str
    after: str
    clause: str
    topic: bytes

    @property
    def language(self) -> str:
        return self.opinion.language

    @property
    def said(self) -> Phrase:
        return gist_of(self.opinion if self.opinion.key else self.feature)


def mentions_of(read: Iterable[tuple[Review, Reading]]) -> list[Mention]:
    """One per opinion, in order."""
    numbers: dict[object, int] = {}
    return [
        mention
        for index, (review, reading) in enumerate(read)
        for field, text in review.fields()
        if (opinions := [opinion for own, opinion in reading.opinions if own == field])
        for mention in _in_text(index, field, text, opinions, reading.language, numbers)
    ]


def _in_text(
    review: int,
    field: str,
    text: str,
    opinions: list[Opinion],
    language: str,
    numbers: dict[object, int],
) -> Iterator[Mention]:
    sentences = [0, *sentence_ends(text)]
    clauses = sorted(sentences + clause_ends(text))
    paragraphs = [end for end in sentences if text[end - 1 : end] == "\n"]
    for opinion in opinions:
        focus = opinion.feature or opinion.extent
        indicated = (opinion.notes and opinion.notes.indicates) or ""
        sentence = _around(sentences, focus)
        paragraph = bisect_right(paragraphs, focus.start)
        yield Mention(
            review=review,
            paragraph=numbers.setdefault((review, field, "paragraph", paragraph), len(numbers)),
            sentence=numbers.setdefault(
                (review, field, bisect_right(sentences, focus.start)), len(numbers)
            ),
            feature=phrase_of(opinion.feature.of(text) if opinion.feature else indicated, language),
            is_named=opinion.feature is not None,
            opinion=phrase_of(opinion.words.of(text) if opinion.words else "", language),
            start=focus.start,
            before=text[sentence.start : focus.start],
            quote=focus.of(text),
            after=text[focus.end : sentence.end],
            clause=_around(clauses, opinion.words or focus).of(text),
            topic=opinion.topic,
        )


def _around(bounds: list[int], span: Span) -> Span:
    start = bounds[bisect_right(bounds, span.start) - 1]
    end = bounds[bisect_right(bounds, span.end - 1)]
    return Span(max(start, span.start - _REACH), min(end, span.end + _REACH))


def reader_topics(mentions: list[Mention]) -> Vectors:
    """Zeros where the engine gave no topic."""
    joined = b"".join(mention.topic or bytes(TOPIC_SIZE) for mention in mentions)
    return unit(np.frombuffer(joined, dtype=np.int8).reshape(-1, TOPIC_SIZE))
