"""Opinions as the rows that `extract` and `opinions` show."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from reviewlens.records import POLARITIES, Field, Opinion, Span
from reviewlens.text.sentences import sentence_around, sentence_ends

Label = Mapping[str, Any]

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


def opinion_of_label(label: Label, text: str) -> Opinion:
    """The reverse of `opinion_row`. Raises ValueError with what is wrong."""
    if label.get("polarity") not in POLARITIES:
        raise ValueError(
            f"the polarity {label.get('polarity')!r} is none of {', '.join(POLARITIES)}"
        )
    feature, words = _span_of(label, "feature", text), _span_of(label, "opinion", text)
    if feature is None and words is None:
        raise ValueError("an opinion has neither a feature nor opinion words")
    return Opinion(feature, words, label["polarity"])


def _span_of(label: Label, name: str, text: str) -> Span | None:
    """From offsets or, where the words stand once in the text, from the words alone."""
    quote, start, end = (label.get(name + suffix) for suffix in ("", "_start", "_end"))
    if start is None and end is None:
        if quote and (not isinstance(quote, str) or text.count(quote) != 1):
            raise ValueError(
                f"{quote!r} does not stand exactly once in the text, so it needs {name}_start "
                f"and {name}_end"
            )
        return find_quote(text, quote)
    span = Span(start, end) if isinstance(start, int) and isinstance(end, int) else Span(0, 0)
    if not 0 <= span.start < span.end <= len(text) or quote not in (None, span.of(text)):
        raise ValueError(f"{name}_start and {name}_end do not point at its words in the text")
    return span


def find_quote(text: str, quote: str | None) -> Span | None:
    return Span(text.index(quote), text.index(quote) + len(quote)) if quote else None
