"""JSON and JSON Lines to records."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from reviewlens.errors import SourceError
from reviewlens.sources.names import fit_of

_SPACE = re.compile(r"\s*")


def json_records(label: str, text: str) -> Iterator[tuple[int, object]]:
    """One document, or one after another as in JSON Lines."""
    documents = _documents(label, text)
    first = list(islice(documents, 2))
    if len(first) == 1 and (records := _listed_records(first[0][1])) is not None:
        return enumerate(records, 1)
    return chain(first, documents)


def _documents(label: str, text: str) -> Iterator[tuple[int, object]]:
    decoder = json.JSONDecoder(strict=False)
    line, end = 1, 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", end, start)
        try:
            document, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise SourceError(
                f"{label}, line {line}: what starts here is not valid JSON ({error}). "
                "Mend or remove it."
            ) from error
        yield line, document
        line += text.count("\n", start, end)


def _listed_records(document: object) -> list[object] | None:
    """The reviews of a list, or of a wrapper such as {"product": "A", "reviews": [...]}."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else None
    lists = [found for value in document.values() if (found := _listed_records(value))]
    objects = max((found for found in lists if isinstance(found[0], dict)), key=len, default=None)
    if objects is None or any(
        fit_of(key, "text") == 3 and isinstance(value, str) for key, value in document.items()
    ):
        return None
    product = {key: value for key, value in document.items() if fit_of(key, "product")}
    return [product | record if isinstance(record, dict) else record for record in objects]
