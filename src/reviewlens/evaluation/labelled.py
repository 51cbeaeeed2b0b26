"""A text with its right opinions, and the JSON Lines that users give them in."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from reviewlens.errors import SourceError
from reviewlens.extraction.rows import opinion_of_label
from reviewlens.records import FIELDS, Opinion
from reviewlens.sources.decoding import text_lines
from reviewlens.sources.json_records import json_records
from reviewlens.sources.table import cell_of
from reviewlens.store.database import is_study
from reviewlens.study import Study
from reviewlens.text.languages import LANGUAGES, language_of

_EXAMPLE = json.dumps(
    {
        "text": "Great sound",
        "opinions": [{"feature": "sound", "opinion": "Great", "polarity": "positive"}],
    }
)


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    opinions: tuple[Opinion, ...]
    categories: tuple[str, ...] = ()
    """One per opinion, in the sets that have them."""


def read_labels(path: Path) -> list[Labelled]:
    """A review a line: its text fields, and `opinions` as `extract` writes them. Or a study,
    for the reviews that were corrected in it."""
    labelled: list[Labelled] = []
    records = (
        enumerate(Study(path).labels(), 1)
        if is_study(path)
        else json_records(str(path), "\n".join(text_lines(path)))
    )
    for line, record in records:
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
        own = [label for label in labels if label.get("field", "text") == field]
        aspects = tuple(str(label.get("aspect") or "") for label in own)
        yield Labelled(text, tuple(opinion_of_label(label, text) for label in own), aspects)


def by_language(labelled: Iterable[Labelled]) -> dict[str, list[Labelled]]:
    """Less those in languages that cannot be analysed."""
    groups = defaultdict(list)
    for item in labelled:
        groups[language_of(item.text)].append(item)
    return {code: groups[code] for code in LANGUAGES if code in groups}
