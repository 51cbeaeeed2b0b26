"""Opinions as the aspect stage needs them: with term keys, their sentence and their topic."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from reviewlens.aspects.anchors import common_aspect_of_word
from reviewlens.aspects.matrices import Vectors, unit
from reviewlens.aspects.topics import topic_words
from reviewlens.records import TOPIC_SIZE, Opinion, Reading, Review, Span
from reviewlens.text.languages import LANGUAGES
from reviewlens.text.phrases import Phrase, gist_of, phrase_of
from reviewlens.text.sentences import clause_ends, sentence_ends

_REACH = 120
"""Characters of context on either side, so that a text with no punctuation costs no more."""
_CURRENCY = re.compile("[$£€¥￥₹]")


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
    shares_sentence: bool
    shares_clause: bool
    """With another opinion."""

    @property
    def language(self) -> str:
        return self.opinion.language

    @property
    def is_name(self) -> bool:
        """Whether its feature is written as a brand or a shop would be."""
        return LANGUAGES[self.language].looks_like_name(self.before, self.quote)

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
    foci = [opinion.feature or opinion.extent for opinion in opinions]
    in_sentences = [bisect_right(sentences, focus.start) for focus in foci]
    in_clauses = [bisect_right(clauses, (o.words or o.extent).start) for o in opinions]
    per_sentence, per_clause = Counter(in_sentences), Counter(in_clauses)
    for opinion, focus, in_sentence, in_clause in zip(
        opinions, foci, in_sentences, in_clauses, strict=True
    ):
        sentence, clause = _around(sentences, focus), _around(clauses, opinion.words or focus)
        feature = phrase_of(opinion.feature.of(text) if opinion.feature else "", language)
        if opinion.feature is None:
            indicated = opinion.notes and opinion.notes.indicates
            feature = (
                phrase_of(indicated)
                if indicated
                else _known_before(text[clause.start : focus.start], language)
            )
        paragraph = bisect_right(paragraphs, focus.start)
        yield Mention(
            review=review,
            paragraph=numbers.setdefault((review, field, "paragraph", paragraph), len(numbers)),
            sentence=numbers.setdefault((review, field, in_sentence), len(numbers)),
            feature=feature,
            is_named=opinion.feature is not None,
            opinion=phrase_of(opinion.words.of(text) if opinion.words else "", language),
            start=focus.start,
            before=text[sentence.start : focus.start],
            quote=focus.of(text),
            after=text[focus.end : sentence.end],
            clause=clause.of(text),
            topic=opinion.topic,
            shares_sentence=per_sentence[in_sentence] > 1,
            shares_clause=per_clause[in_clause] > 1,
        )


def _known_before(before: str, language: str) -> Phrase:
    """A well-known feature straight before opinion words that were read as implicit. Labelled sets
    often pass over the commonest, such as the 质量 of 质量很好, and so the reader does."""
    last = "".join(phrase_of(before[-20:], language).words[-1:])
    return phrase_of(last if common_aspect_of_word(last) else "", language)


def _around(bounds: list[int], span: Span) -> Span:
    start = bounds[bisect_right(bounds, span.start) - 1]
    end = bounds[bisect_right(bounds, span.end - 1)]
    return Span(max(start, span.start - _REACH), min(end, span.end + _REACH))


def reader_topics(mentions: Sequence[Mention]) -> Vectors:
    """Zeros where the engine gave no topic."""
    joined = b"".join(mention.topic or bytes(TOPIC_SIZE) for mention in mentions)
    return unit(np.frombuffer(joined, dtype=np.int8).reshape(-1, TOPIC_SIZE))


@lru_cache(maxsize=100_000)
def clause_words(text: str, language: str) -> Sequence[str]:
    """A currency sign counts as a word, as it is all that shows the subject of "good for $10"."""
    return tuple(LANGUAGES[language].words(_CURRENCY.sub(" dollars ", text)))


def clause_topics(mentions: Sequence[Mention]) -> Vectors:
    return topic_words().embed(clause_words(m.clause, m.language) for m in mentions)
