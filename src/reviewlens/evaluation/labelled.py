"""A text with its right opinions, and the JSON Lines that users give them in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewlens.errors import SourceError
from reviewlens.records import FIELDS, POLARITIES, Opinion, Span
from reviewlens.sources.formats import text_lines
from reviewlens.sources.json_records import json_records
from reviewlens.sources.table import cell_of
from reviewlens.text.languages import LANGUAGES, language_of

_EXAMPLE = '{"text": "Great sound", "opinions": [{"feature": "sound", "opinion": "Great", "polarity": "positive"}]}'


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    opinions: tuple[Opinion, ...]
    categories: tuple[str, ...] = ()
    """One per opinion, in the sets that have them."""


def find_quote(text: str, quote: str | None) -> Span | None:
    return Span(text.index(quote), text.index(quote) + len(quote)) if quote else None


def read_labels(path: Path) -> list[Labelled]:
    """A review a line: its text fields, and `opinions` as `extract` writes them."""
    labelled: list[Labelled] = []
    for line, record in json_records(str(path), "\n".join(text_lines(path))):
        try:
            labelled += _fields_of(record)
        except ValueError as error:
            raise SourceError(
                f"{path}, line {line}: {error}. A line looks like {_EXAMPLE}"
            ) from error
    if not any(item.opinions for item in labelled):
        raise SourceError(f"{path} has no labelled opinion. A line looks like {_EXAMPLE}")
    return labelled


def _fields_of(record: object) -> Iterator[Labelled]:
    if not isinstance(record, dict) or not isinstance(labels := record.get("opinions"), list):
        raise ValueError("it has no list of `opinions`")
    texts = {field: cell_of(record[field]) for field in FIELDS if record.get(field)}
    if not texts or not all(
        isinstance(label, dict) and str(label.get("field", "text")) in texts for label in labels
    ):
        raise ValueError("the text that it labels is missing")
    for field, text in texts.items():
        own = (label for label in labels if label.get("field", "text") == field)
        yield Labelled(text, tuple(_opinion_of(label, text) for label in own))


def _opinion_of(label: dict[str, Any], text: str) -> Opinion:
    if label.get("polarity") not in POLARITIES:
        raise ValueError(
            f"the polarity {label.get('polarity')!r} is none of {', '.join(POLARITIES)}"
        )
    feature, words = _span_of(label, "feature", text), _span_of(label, "opinion", text)
    if feature is None and words is None:
        raise ValueError("an opinion has neither a feature nor opinion words")
    return Opinion(feature, words, label["polarity"])


def _span_of(label: dict[str, Any], name: str, text: str) -> Span | None:
    """From offsets or, where the words stand once in the text, from the words alone."""
    quote, start, end = (label.get(name + suffix) for suffix in ("", "_start", "_end"))
    if start is None and end is None:
        if quote and (not isinstance(quote, str) or text.count(quote) != 1):
            raise ValueError(
                f"{quote!r} does not stand exactly once in the text, so it needs {name}_start and {name}_end"
            )
        return find_quote(text, quote)
    is_span = isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)
    if not is_span or quote not in (None, text[start:end]):
        raise ValueError(f"{name}_start and {name}_end do not point at its words in the text")
    return Span(start, end)


def by_language(labelled: Iterable[Labelled]) -> dict[str, list[Labelled]]:
    """Less those in languages that cannot be analysed."""
    groups = defaultdict(list)
    for item in labelled:
        groups[language_of(item.text)].append(item)
    return {code: groups[code] for code in LANGUAGES if code in groups}
