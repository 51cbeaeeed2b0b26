"""Chooses among a segment's rival features by the study's counts (Liu et al., 2005)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from reviewlens.aspects.settings import Refinement
from reviewlens.records import Opinion, Reading, Review, Span
from reviewlens.text.languages import LANGUAGES
from reviewlens.text.phrases import Phrase, phrase_of


def feature_counts(read: Iterable[tuple[Review, Reading]]) -> Counter[str]:
    """How often each term was taken for a feature."""
    return Counter(
        phrase_of(opinion.feature.of(getattr(review, field)), reading.language).key
        for review, reading in read
        for field, opinion in reading.opinions
        if opinion.feature
    )


def refined(
    review: Review, reading: Reading, counts: Counter[str], refinement: Refinement
) -> Reading:
    """frequent-noun lets a commoner noun replace a noun; frequent-term any commoner term
    any other."""

    if refinement == "none":
        return reading

    def best(text: str, opinion: Opinion) -> Opinion:
        if not (opinion.feature and opinion.notes and opinion.notes.rivals):
            return opinion
        chosen = commonest(
            text, [opinion.feature, *opinion.notes.rivals], reading.language, counts, refinement
        )
        return replace(opinion, feature=chosen)

    return Reading(
        reading.language, [(f, best(getattr(review, f), o)) for f, o in reading.opinions]
    )


def commonest(
    text: str, spans: list[Span], language: str, counts: Counter[str], refinement: Refinement
) -> Span:
    """The first of `spans` is the pattern's choice, and wins a tie."""
    if refinement == "none":
        return spans[0]
    phrases = {span: phrase_of(span.of(text), language) for span in spans}
    if refinement == "frequent-noun":
        spans = (
            [span for span in spans if _is_noun(phrases[span])]
            if _is_noun(phrases[spans[0]])
            else spans[:1]
        )
    return max(spans, key=lambda span: counts[phrases[span].key] if phrases[span].key else 0)


def _is_noun(phrase: Phrase) -> bool:
    return LANGUAGES[phrase.language].parts_of_speech(phrase.words)[-1:] == ["noun"]
