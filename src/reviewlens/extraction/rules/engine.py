"""The rules engine."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from reviewlens.extraction.known_features import KnownFeatures
from reviewlens.extraction.pros_and_cons import BARE_CONFIDENCE
from reviewlens.extraction.rules.grammar import SIGNS, grammar_of
from reviewlens.extraction.rules.lexicon import IGNORED, ORIENTATIONS, Entry, Orientation
from reviewlens.extraction.rules.model import load_model
from reviewlens.extraction.rules.parsing import Parser, Vocabulary
from reviewlens.extraction.rules.patterns import feature_of, units_of
from reviewlens.extraction.rules.phrases import PhraseTable, words_of
from reviewlens.extraction.rules.scoring import Tie, opinions_of
from reviewlens.records import Notes, Opinion, Polarity
from reviewlens.text.language import Language
from reviewlens.text.languages import LANGUAGES, language_of_name
from reviewlens.text.wordnet import neighbours_of

_RULES_VERSION = 4
_LONGEST_SEGMENT_TEXT = 100


class RulesEngine:
    threads = 1

    def __init__(
        self,
        model: Path | None = None,
        known: KnownFeatures | None = None,
        lexicon: Sequence[Entry] = (),
        replaces_lexicon: bool = False,
        tie: Tie = "earlier",
    ) -> None:
        self._models = {code: load_model(model, code) for code in LANGUAGES}
        self._known, self._tie = known, tie
        self._entries = {}
        for code, own in self._models.items():
            given = [entry for entry in lexicon if language_of_name(entry[0]).code == code]
            self._entries[code] = given if given and replaces_lexicon else [*own.lexicon, *given]
        self._vocabulary = cache(self._vocabulary_of)
        self.name = cache(self._name)

    def _name(self, language: str) -> str:
        parts = (
            _RULES_VERSION,
            self._models[language],
            self._entries[language],
            self._tie,
            self._known and sorted(self._known.phrases),
        )
        return f"rules-{language}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:8]}"

    def _vocabulary_of(self, code: str) -> Vocabulary:
        language, grammar = LANGUAGES[code], grammar_of(code)
        listed = {words_of(words, language): name for words, name in self._entries[code]}
        orientations = {
            words: ORIENTATIONS[name] for words, name in listed.items() if name != IGNORED
        }

        @lru_cache(maxsize=50_000)
        def second_source(word: str) -> int:
            """Where a word's neighbours in the lexicon all agree, it has their orientation."""
            if (word,) in listed:
                return 0
            known = (
                (orientations.get((other,)), turn) for other, turn in neighbours_of(word).items()
            )
            signs = [own.sign * turn for own, turn in known if own and not own.depends_on_context]
            return signs[0] if len(signs) > 1 and len(set(signs)) == 1 else 0

        phrases: dict[tuple[str, ...], Orientation | str] = {**orientations, **grammar.classes}
        phrases |= {words: own for words, own in orientations.items() if phrases[words] in SIGNS}
        return Vocabulary(
            language,
            grammar,
            PhraseTable(phrases.items()),
            frozenset(self._models[code].feature_words),
            second_source,
        )

    def read(self, texts: Sequence[str], language: Language) -> list[list[Opinion]]:
        vocabulary, mappings = self._vocabulary(language.code), self._models[language.code].mappings
        parsers = (
            Parser(vocabulary, text, self._known.find(text) if self._known else ())
            for text in texts
        )
        return [
            list(opinions_of(parser.sentences(), vocabulary.grammar.reach, self._tie, mappings))
            for parser in parsers
        ]

    def read_segment(
        self, segment: str, polarity: Polarity, found: list[Opinion], language: Language
    ) -> list[Opinion] | None:
        """Patterns choose the feature. If that is itself an opinion word, as in "too heavy", it
        only indicates one, and the opinion stays implicit."""
        is_known = self._known is not None and self._known.find(segment)
        if len(segment) > _LONGEST_SEGMENT_TEXT or len(found) > 1 or is_known:
            return None
        choice = feature_of(
            units_of(segment, language), self._models[language.code].patterns[polarity]
        )
        if choice is None:
            return None
        opinion = (
            found[0] if found else Opinion(choice.feature.span, None, polarity, BARE_CONFIDENCE)
        )
        notes = opinion.notes or Notes()
        notes = notes._replace(
            explanation="; ".join(
                filter(None, [notes.explanation, f"the feature by {choice.rule}"])
            )
        )
        unjudged = grammar_of(language.code).no_feature | language.stop_words
        names = [
            unit.span
            for unit in (choice.feature, *choice.rivals)
            if unit.tag in ("noun", "verb")
            and not (opinion.words and opinion.words.overlaps(unit.span))
            and unit.span.of(segment).lower() not in unjudged
        ]
        if choice.feature.span in names:
            return [
                replace(opinion, feature=names[0], notes=notes._replace(rivals=tuple(names[1:])))
            ]
        if not found and choice.feature.tag == "adjective":
            return [replace(opinion, feature=None, words=choice.feature.span, notes=notes)]
        return found
