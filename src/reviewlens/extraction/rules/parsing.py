"""One pass over a text, which finds its sentences, clauses, features and opinion words."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from reviewlens.extraction.rules.grammar import Grammar
from reviewlens.extraction.rules.lexicon import Orientation
from reviewlens.extraction.rules.phrases import PhraseTable
from reviewlens.records import Span
from reviewlens.text.language import Language, Token

_LONGEST_SENTENCE = 80
"""Tokens. A text with no punctuation is cut, so that scoring stays linear in its length."""
_LONGEST_NOUN_RUN = 3
_DOUBTFUL = 0.2
"""The weight of a word that only WordNet vouches for, or that is part of a feature's name."""


@dataclass(slots=True)
class Place:
    first: int
    last: int
    """Tokens, both included."""
    span: Span
    clause: int
    segment: int
    """The part of the sentence between BUT words."""

    def distance(self, other: "Place") -> int:
        return max(self.first - other.last, other.first - self.last, 0)


@dataclass(slots=True)
class Feature(Place):
    is_known: bool = False
    joins_previous: bool = False
    """As in "screen and battery"."""


@dataclass(slots=True)
class OpinionWords(Place):
    word: str
    sign: int
    """After negation and the other rules. For a context word it is only a lean."""
    depends_on_context: bool
    is_negated: bool
    rules: str
    subject: int
    """The last pronoun before it in its clause, or -1."""
    weight: float
    """1, or less for words that may be no opinion."""


@dataclass(slots=True)
class Sentence:
    features: list[Feature] = field(default_factory=list)
    opinions: list[OpinionWords] = field(default_factory=list)
    opens_with_but: bool = False
    is_question: bool = False


@dataclass(frozen=True, slots=True)
class Vocabulary:
    language: Language
    grammar: Grammar
    phrases: PhraseTable[Orientation | str]
    """An opinion phrase's orientation, or another phrase's class."""
    feature_words: Collection[str]
    second_source: Callable[[str], int]
    """The sign of an adjective that the lexicon lacks, or 0."""


class Parser:
    def __init__(self, vocabulary: Vocabulary, text: str, known: Sequence[Span]) -> None:
        self._vocabulary = vocabulary
        self._tokens: list[Token] = vocabulary.language.tokens(text)
        is_listed, repair = vocabulary.phrases.starts_with, vocabulary.language.repair
        self._words = [word if is_listed(word) else repair(word) for word, _, _ in self._tokens]
        self._known, self._has_known = list(known[::-1]), bool(known)
        self._sentences = [Sentence()]
        self._clause = self._segment = self._sentence_start = 0
        self._start_clause()

    def sentences(self) -> list[Sentence]:
        vocabulary, words = self._vocabulary, self._words
        tags, place = vocabulary.language.parts_of_speech(words), 0
        while place < len(words):
            word, tag = words[place], tags[place]
            end, kind = vocabulary.phrases.at(words, place) or (place + 1, None)
            is_known = self._has_known and self._take_known(place, end)
            if kind is None and tag == "adjective" and (sign := vocabulary.second_source(word)):
                self._opinion(place, end, Orientation(sign), "by its WordNet neighbours", _DOUBTFUL)
            elif isinstance(kind, Orientation) and is_known and self._is_name(place, end, tag):
                self._opinion(place, end, kind, "in a feature's name", _DOUBTFUL)
            elif isinstance(kind, Orientation):
                self._opinion(place, end, kind, "")
            elif kind is not None:
                self._function_word(place, end, kind)
            elif self._modifiers and self._is_complaint(place, tag):
                self._opinion(place, end, Orientation(0), "")
            elif not is_known and (tag == "noun" or word in vocabulary.feature_words):
                self._noun(place)
            if end - self._sentence_start > _LONGEST_SENTENCE:
                self._start_sentence(end)
            place = end
        return self._sentences

    def _start_clause(self) -> None:
        self._clause += 1
        self._modifiers: list[tuple[int, int, str]] = []
        self._subject = self._conjunction = -1
        self._is_unreal = False

    def _start_sentence(self, place: int) -> None:
        if self._sentences[-1].features or self._sentences[-1].opinions:
            self._sentences.append(Sentence())
        self._sentences[-1].opens_with_but = False
        self._sentence_start = place
        self._start_clause()

    def _function_word(self, place: int, end: int, kind: str) -> None:
        if kind == "sentence_end":
            question = self._vocabulary.grammar.question
            self._sentences[-1].is_question = not question.isdisjoint(
                self._words[max(place - 1, 0) : end]
            )
            self._start_sentence(end)
        elif kind == "clause_end":
            self._start_clause()
            self._conjunction = place if self._words[place] == "," else -1
        elif kind == "but":
            self._sentences[-1].opens_with_but |= place == self._sentence_start
            self._segment += 1
            self._start_clause()
        elif kind == "and":
            self._modifiers.clear()
            self._conjunction = place
        elif kind == "pronoun":
            self._subject = place
        elif kind == "unreal":
            self._is_unreal = True
        elif kind != "not_negation":
            self._modifiers.append((place, end, kind))

    def _is_complaint(self, place: int, tag: str) -> bool:
        """A word with no orientation, straight after "too", or a verb such as "work" negated."""
        _, end, kind = self._modifiers[-1]
        if kind == "too":
            return end == place and tag in ("adjective", "adverb")
        return (
            kind == "negation"
            and place - end < 2
            and self._words[place] in self._vocabulary.grammar.verbs
        )

    def _is_name(self, place: int, end: int, tag: str) -> bool:
        """As in "hard drive" and "support", unlike the feature "expensive"."""
        whole = self._sentences[-1].features[-1].span
        return tag != "adjective" or whole != (self._tokens[place][1], self._tokens[end - 1][2])

    def _is_utmost(self, place: int, negation: int) -> bool:
        """As in "couldn't be happier" and "can't praise it enough", where nothing is negated."""
        grammar, words = self._vocabulary.grammar, self._words
        is_unable = not grammar.able.isdisjoint(words[max(negation - 1, 0) : negation + 1])
        return is_unable and not grammar.utmost.isdisjoint(words[max(place - 1, 0) : place + 4])

    def _opinion(
        self, place: int, end: int, orientation: Orientation, source: str, weight: float = 1
    ) -> None:
        reach = self._vocabulary.grammar.reach
        near = [modifier for modifier in self._modifiers if place - modifier[1] < reach]
        self._modifiers.clear()
        if self._is_unreal:
            return
        sign, depends = orientation
        rules = [source] if source else []
        first = place
        for start, stop, _ in reversed(near):
            first = start if first - stop < 2 else first
        negations = sum(
            kind == "negation" and not self._is_utmost(place, at) for at, _, kind in near
        )
        if any(kind == "too" and place - stop < 2 for _, stop, kind in near) and (
            depends or sign <= 0 or weight < 1
        ):
            sign, depends, weight = -1, False, 1
            rules.append("too")
        if any(kind == "wish" for _, _, kind in near):
            sign, depends, negations = -1, False, 0
            rules.append("a wish")
        if negations:
            rules.append(f"{negations} negation{'s' * (negations > 1)}")
        if negations % 2:
            sign = -sign or -1
        span = Span(self._tokens[first][1], self._tokens[end - 1][2])
        word = self._vocabulary.language.joiner.join(self._words[place:end])
        self._sentences[-1].opinions.append(
            OpinionWords(
                first,
                end - 1,
                span,
                self._clause,
                self._segment,
                word,
                sign,
                depends,
                negations % 2 == 1,
                ", ".join(rules),
                self._subject,
                weight,
            )
        )

    def _take_known(self, place: int, end: int) -> bool:
        """Whether these tokens are in one of the user's features, which is recorded at its
        start."""
        features, start, stop = (
            self._sentences[-1].features,
            self._tokens[place][1],
            self._tokens[end - 1][2],
        )
        while self._known and self._known[-1].start < stop:
            self._add_feature(place, self._known.pop(), is_known=True)
        is_inside = bool(features) and features[-1].is_known and start < features[-1].span.end
        if is_inside:
            features[-1].last = end - 1
        return is_inside

    def _noun(self, place: int) -> None:
        word, start, end = self._tokens[place]
        features = self._sentences[-1].features
        if features and features[-1].last == place - 1:
            previous = features[-1]
            if not previous.is_known and place - previous.first < _LONGEST_NOUN_RUN:
                previous.last, previous.span = place, Span(previous.span.start, end)
        elif word not in self._vocabulary.grammar.no_feature and (len(word) > 1 or word > "z"):
            self._add_feature(place, Span(start, end), is_known=False)

    def _add_feature(self, place: int, span: Span, is_known: bool) -> None:
        features = self._sentences[-1].features
        if features and not features[-1].is_known and features[-1].last == place - 1:
            features.pop()
        joins = (
            bool(features)
            and features[-1].last == self._conjunction - 1
            and place - self._conjunction < 3
        )
        features.append(Feature(place, place, span, self._clause, self._segment, is_known, joins))
