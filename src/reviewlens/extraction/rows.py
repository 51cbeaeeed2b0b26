"""Opinions as the rows that `extract` and `opinions` show."""

from functools import lru_cache
from typing import Any

from reviewlens.records import Field, Opinion, Span
from reviewlens.text.sentences import sentence_around, sentence_ends

_REACH = 500
"""A text with no punctuation is one sentence, and must not be repeated whole for each opinion."""

_sentence_ends = lru_cache(maxsize=8)(sentence_ends)


def sentence_of(text: str, opinion: Opinion, reach: int = _REACH) -> Span:
    extent = opinion.extent
    sentence = sentence_around(text, _sentence_ends(text), extent)
    start, end = max(sentence.start, extent.start - reach), min(sentence.end, extent.end + reach)
    return Span(min(start, extent.start), max(end, extent.end))


def opinion_row(field: Field, text: str, opinion: Opinion) -> dict[str, Any]:
    row: dict[str, Any] = {"field": field}
    for name, span in (("feature", opinion.feature), ("opinion", opinion.words)):
        row[name] = span and span.of(text)
        row[f"{name}_start"], row[f"{name}_end"] = span or (None, None)
    sentence = sentence_of(text, opinion).of(text)
    return row | {
        "polarity": opinion.polarity,
        "confidence": opinion.confidence,
        "sentence": sentence,
    }


def explanation_of(opinion: Opinion) -> str:
    own = opinion.notes and opinion.notes.explanation
    return own or f"read by the neural model, with a confidence of {opinion.confidence}"
