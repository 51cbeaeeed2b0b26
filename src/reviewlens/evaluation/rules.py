"""Ding and Liu's two tables, and the features of Pros and Cons."""

from collections import Counter
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import get_args

from reviewlens.aspects.refinement import commonest
from reviewlens.aspects.settings import Refinement
from reviewlens.engines import EngineOptions
from reviewlens.evaluation.given_features import (
    Products,
    given_feature_score,
    given_feature_sets,
    sentence_by_sentence,
)
from reviewlens.evaluation.reading import Figure, figure_of
from reviewlens.evaluation.scoring import Score
from reviewlens.extraction.pros_and_cons import is_nothing, segments_of
from reviewlens.extraction.rules.lexicon import read_lexicon
from reviewlens.extraction.rules.model import load_model
from reviewlens.extraction.rules.patterns import Pattern, feature_of, units_of
from reviewlens.records import Polarity, Span
from reviewlens.text.english import ENGLISH, review_words
from reviewlens.text.phrases import phrase_of

_LEXICON_SIZES = (20, 60, 100, 200)
_FILES: dict[str, Polarity] = {"Pros": "positive", "Cons": "negative"}


def rules_figures(options: EngineOptions, data: Path, split: str) -> Iterator[Figure]:
    sets, theirs = given_feature_sets(data, split), data / "en" / "opinion_lexicon"
    readers: dict[str, EngineOptions] = {
        "rules, Hu and Liu's lexicon": {
            "engine": "rules",
            "lexicon": theirs,
            "replace_lexicon": True,
        },
        "rules": options | {"engine": "rules"},
        "neural": {"engine": "neural"},
    }
    for name, products in sets.items():
        for reader, own in readers.items():
            yield figure_of(
                name,
                f"F, features given: {reader}",
                given_feature_score(own, products, as_study=True),
            )
    yield from _small_lexicon_figures(
        [items for products in sets.values() for items in products], theirs
    )
    if split == "test":
        yield from _pros_and_cons_figures(data, options)


def _small_lexicon_figures(products: Products, lexicon: Path) -> Iterator[Figure]:
    """The lexicon's commonest adjectives and adverbs are given; its others, and the shipped
    context words, are left for the context rules to learn."""
    listed = dict(read_lexicon(lexicon))
    shipped = {word for word, name in load_model(None, "en").lexicon if name.startswith("context")}
    modifiers = [
        w
        for w in review_words()
        if w in listed
        and w not in shipped
        and ENGLISH.parts_of_speech([w])[0] in ("adjective", "adverb")
    ]
    apart = list(map(sentence_by_sentence, products))
    for size in _LEXICON_SIZES:
        given = {word: listed[word] for word in modifiers[:size]}
        with_context = dict.fromkeys([*shipped, *modifiers[size:]], "context") | given
        for label, words, texts, as_study in (
            ("no context rule", given, apart, False),
            ("the rule between sentences", given, products, False),
            ("all context rules", with_context, products, True),
        ):
            options: EngineOptions = {"engine": "rules", "lexicon": words, "replace_lexicon": True}
            score = given_feature_score(options, texts, as_study)
            yield figure_of("all products", f"F, {size} opinion words, {label}", score)


def _pros_and_cons_figures(data: Path, options: EngineOptions) -> Iterator[Figure]:
    """A feature is right if it overlaps a labelled one. The refinements count over every tenth
    line, which is the study that the labelled segments are in."""
    model = options.get("model")
    patterns = load_model(Path(model) if model else None, "en").patterns
    lines = {
        name: (data / "en" / "pros_cons" / f"Integrated{name}.txt").read_text("latin-1").split("\n")
        for name in _FILES
    }
    counts = Counter(
        phrase_of(candidates[0].of(line), "en").key
        for name, polarity in _FILES.items()
        for line in lines[name][9::10]
        for segment in segments_of(line, Span(line.find(">") + 1, max(line.rfind("<"), 0)))
        if (candidates := _candidates(line, segment, patterns[polarity]))
    )
    labels = (resources.files(__package__) / "data" / "pros_cons_features.txt").read_text("utf-8")
    for refinement in get_args(Refinement):
        right = found = total = 0
        for name, number, *places in (
            line.split() for line in labels.splitlines() if line[0] != "#"
        ):
            line, (segment, *features) = (
                lines[name][int(number) - 1],
                (Span(*map(int, p.split(":"))) for p in places),
            )
            total += len(features)
            if candidates := _candidates(line, segment, patterns[_FILES[name]]):
                found += 1
                right += any(
                    map(commonest(line, candidates, "en", counts, refinement).overlaps, features)
                )
        yield figure_of(
            "Pros and Cons", f"feature F, refinement {refinement}", Score(right, found, total)
        )


def _candidates(line: str, segment: Span, patterns: list[Pattern]) -> list[Span]:
    if is_nothing(segment.of(line)):
        return []
    choice = feature_of(units_of(segment.of(line), ENGLISH), patterns)
    return (
        [unit.span.shifted(segment.start) for unit in (choice.feature, *choice.rivals)]
        if choice
        else []
    )
