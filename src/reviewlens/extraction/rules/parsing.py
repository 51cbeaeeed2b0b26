"""One pass over a text, which finds its sentences, clauses, features and opinion words."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from reviewlens.extraction.rules.grammar import SIGNS, Grammar
from reviewlens.extraction.rules.lexicon import Orientation
from reviewlens.extraction.rules.phrases import PhraseTable
from reviewlens.extraction.rules.scope import Modified, Modifier, Scope
from reviewlens.extraction.rules.sentence import (
    DOUBTFUL,
    FAINT,
    WEAK,
    Feature,
    OpinionWords,
    Sentence,
)
from reviewlens.records import Span
from reviewlens.text.language import Language, Token

_LONGEST_SENTENCE = 80
"""Tokens. A text with no punctuation is cut, so that scoring stays linear in its length."""
_LONGEST_NOUN_RUN = 3
_COMPLAINT = Orientation(-1)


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
        self._tags = vocabulary.language.parts_of_speech(self._words)
        self._known, self._has_known = list(known[::-1]), bool(known)
        self._sentences = [Sentence()]
        self._clause = self._segment = self._sentence_start = 0
        self._start_clause()

    def sentences(self) -> list[Sentence]:
        vocabulary, words = self._vocabulary, self._words
        place = 0
        while place < len(words):
            word, tag = words[place], self._tags[place]
            end, kind = vocabulary.phrases.at(words, place) or (place + 1, None)
            is_known = self._has_known and self._take_known(place, end)
            if self._scope.modifiers:
                self._scope.pass_word(place)
            if kind is None and tag == "adjective" and (sign := vocabulary.second_source(word)):
                self._opinion(place, end, Orientation(sign), DOUBTFUL, "by its WordNet neighbours")
            elif isinstance(kind, Orientation) and is_known and self._is_name(place, end, tag):
                self._opinion(place, end, kind, DOUBTFUL, "in a feature's name")
            elif isinstance(kind, Orientation):
                is_noun = tag == "noun" and not self._stands_as_verb(place)
                is_weak = word in vocabulary.grammar.ambiguous or (is_noun and kind.sign > 0)
                self._opinion(place, end, kind, WEAK if is_weak and end == place + 1 else 1)
            elif kind is not None:
                self._function_word(place, end, kind)
            elif self._scope.modifiers and self._scope.is_complaint(place, tag):
                self._opinion(place, end, Orientation(0), 1)
            else:
                if self._scope.modifiers and (is_known or tag in ("verb", "noun", "adjective")):
                    self._note_negated(place)
                if not is_known and (tag == "noun" or word in vocabulary.feature_words):
                    self._noun(place)
            if end - self._sentence_start > _LONGEST_SENTENCE:
                self._start_sentence(end)
            place = end
        return self._sentences

    def _start_clause(self) -> None:
        self._clause += 1
        self._scope = Scope(self._vocabulary.grammar, self._words)
        self._subject = self._conjunction = -1
        self._is_unreal = False

    def _start_sentence(self, place: int) -> None:
        last = self._sentences[-1]
        if last.features or last.opinions or last.hints:
            self._sentences.append(Sentence())
        self._sentences[-1].opens_with_but = False
        self._sentence_start = place
        self._start_clause()

    def _function_word(self, place: int, end: int, kind: str) -> None:
        if kind == "sentence_end":
            question = self._vocabulary.grammar.question
            if not question.isdisjoint(self._words[max(place - 1, 0) : end]):
                self._forget_question()
            self._start_sentence(end)
        elif kind == "clause_end":
            self._start_clause()
            self._conjunction = place if self._words[place] == "," else -1
        elif kind == "but":
            self._sentences[-1].opens_with_but |= place == self._sentence_start
            self._segment += 1
            self._start_clause()
        elif kind == "and":
            self._scope.modifiers.clear()
            self._conjunction = place
        elif kind == "pronoun":
            self._subject = place
        elif kind == "unreal":
            self._is_unreal = True
        elif kind in SIGNS:
            self._sign_of(place, end, kind)
        elif kind != "not_negation":
            self._scope.modifiers.append(Modifier(place, end, kind))

    def _forget_question(self) -> None:
        """A question judges nothing. It is the last clause, unless the sentence opens as one."""
        is_whole = self._words[self._sentence_start] in self._vocabulary.grammar.asking
        sentence = self._sentences[-1]
        for found in (sentence.opinions, sentence.hints):
            found[:] = [words for words in found if words.clause < self._clause and not is_whole]

    def _is_name(self, place: int, end: int, tag: str) -> bool:
        """As in "hard drive" and "support", unlike the feature "expensive"."""
        whole = self._sentences[-1].features[-1].span
        return tag != "adjective" or whole != (self._tokens[place][1], self._tokens[end - 1][2])

    def _stands_as_verb(self, place: int) -> bool:
        """First, after a subject or an adverb, or before "it": unlike "apps like maps"."""
        return (
            place == self._sentence_start
            or 0 <= self._subject >= place - 2
            or any(modifier.end == place for modifier in self._scope.modifiers)
            or not self._vocabulary.grammar.objects.isdisjoint(self._words[place + 1 : place + 2])
        )

    def _opinion(
        self, place: int, end: int, orientation: Orientation, weight: float, *source: str
    ) -> None:
        may_be_preposition = self._words[place] in self._vocabulary.grammar.prepositions
        if may_be_preposition and end == place + 1 and not self._stands_as_verb(place):
            return
        self._drop_negation_hint()
        modified = self._scope.apply(place, end, self._tags[place], orientation, weight == 1)
        if "too" in modified.rules or (
            weight == WEAK and modified.orientation.sign < 0 < orientation.sign
        ):
            weight = 1
        if modified.is_negated and modified.orientation.sign > 0:
            weight *= WEAK  # "not bad" is less than "good"
        modified.rules[:0] = [*source, *["in a condition"] * self._is_unreal]
        sentence = self._sentences[-1]
        if self._is_unreal:
            sentence.hints.append(self._words_at(place, end, modified, weight * FAINT))
        else:
            sentence.opinions.append(self._words_at(place, end, modified, weight))

    def _sign_of(self, place: int, end: int, kind: str) -> None:
        """Negated, trouble is none ("never had to"), and satisfaction is trouble."""
        if not self._scope.negation_before(place):
            modified = Modified(place, Orientation(SIGNS[kind]), False, [f"a sign of {kind}"])
            self._hint(end, modified, FAINT)
        elif SIGNS[kind] > 0:
            self._note_negated(end - 1)
        else:
            self._drop_negation_hint()
            self._scope.modifiers.clear()

    def _note_negated(self, place: int) -> None:
        """What is absent or does not happen is mostly missed: "no remote", "never replied"."""
        if negation := self._scope.negation_before(place):
            self._drop_negation_hint()
            self._hint(place + 1, Modified(negation.start, _COMPLAINT, True, ["negated"]), WEAK)

    def _drop_negation_hint(self) -> None:
        """A negation counts once, for the last word that it reaches."""
        hints, modifiers = self._sentences[-1].hints, self._scope.modifiers
        if hints and modifiers and hints[-1].is_negated and hints[-1].first >= modifiers[0].start:
            hints.pop()

    def _hint(self, end: int, modified: Modified, weight: float) -> None:
        if not self._is_unreal:
            self._sentences[-1].hints.append(self._words_at(modified.first, end, modified, weight))

    def _words_at(self, place: int, end: int, modified: Modified, weight: float) -> OpinionWords:
        return OpinionWords(
            modified.first,
            end - 1,
            Span(self._tokens[modified.first][1], self._tokens[end - 1][2]),
            self._clause,
            self._segment,
            self._vocabulary.language.joiner.join(self._words[place:end]),
            *modified.orientation,
            modified.is_negated,
            ", ".join(modified.rules),
            self._subject,
            weight,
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
