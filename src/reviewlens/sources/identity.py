"""What makes a row the same review as another, in this file or in a later export."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, time
from typing import NamedTuple

from reviewlens.records import FIELDS, Review
from reviewlens.sources.table import Table, is_missing

_COPY_SUFFIX = re.compile(
    r"(?:\s*[(（]\d[)）]|(?:\s+-\s+|[\s_])copy(?: \d+)?|\s*-?\s*的?副本)+$", re.I
)
_DISTINCTIVE_BYTES = 45


class Entry(NamedTuple):
    """A row with text, as read. The author only tells reviews apart, and is never stored."""

    place: int
    review: Review
    moment: datetime | None
    author: str | None


class Row(NamedTuple):
    line: int
    review: Review
    source_id: str | None
    """The source's own id, unless it is only a row number."""
    content: bytes
    """A digest of all that the review is, its product aside."""
    is_repeat: bool
    """Whether an earlier row of the same file is the same review."""


def identified(table: Table, id_column: str | None, entries: Sequence[Entry]) -> list[Row]:
    """Tells the rows that a scraper repeated from different people who wrote the same few words."""
    numbering = {name for name, cells in table.columns.items() if _is_row_number(cells)}
    other_columns = [cells for name, cells in table.columns.items() if name not in numbering]
    contents = [_content(entry) for entry in entries]
    ids = [(entry.review.product, entry.review.review_id) for entry in entries]
    contents_per_id = Counter(key for key, _ in set(zip(ids, contents, strict=True)))
    rows, seen = [], set[object]()
    copies: Counter[tuple[str, bytes]] = Counter()
    for entry, key, content in zip(entries, ids, contents, strict=True):
        review = entry.review
        has_id = review.review_id and id_column not in numbering and contents_per_id[key] == 1
        marks: list[object] = [(key, content)] if review.review_id else []
        if not has_id and _is_personal(entry):
            marks.append((content, digest(cells[entry.place] for cells in other_columns), key[0]))
        is_repeat = not seen.isdisjoint(marks)
        seen.update(marks)
        if not review.review_id:
            copies[review.product, content] += not is_repeat
            made_up = digest([review.product, content.hex(), str(copies[review.product, content])])
            review = replace(review, review_id=made_up.hex()[:12])
        rows.append(
            Row(
                table.lines[entry.place],
                review,
                review.review_id if has_id else None,
                content,
                is_repeat,
            )
        )
    return rows


def _content(entry: Entry) -> bytes:
    texts = (getattr(entry.review, name) or "" for name in FIELDS)
    return digest([*texts, str(entry.moment), str(entry.review.rating), entry.author or ""])


def _is_personal(entry: Entry) -> bool:
    """Whether an identical row can only be the same person's."""
    has_clock = entry.moment is not None and entry.moment.time() != time.min
    return has_clock or bool(entry.author) or is_distinctive(entry.review)


def digest(parts: Iterable[str]) -> bytes:
    """Spacing, line endings and the form of accents do not count: saving a file again
    changes them."""
    words = "\0".join(" ".join(part.split()) for part in parts)
    return hashlib.blake2b(unicodedata.normalize("NFC", words).encode(), digest_size=12).digest()


def _is_row_number(cells: Sequence[str]) -> bool:
    """Whole numbers with few gaps, in any order. Another export would number them otherwise."""
    filled = [cell.strip() for cell in cells if not is_missing(cell)]
    if not filled or not all(cell.isdecimal() and len(cell) < 9 for cell in filled):
        return False
    numbers = set(map(int, filled))
    in_a_run = max(numbers) - min(numbers) < 1.5 * len(numbers)
    return in_a_run and len(numbers) > len(filled) / 2 and (len(numbers) > 1 or max(numbers) < 2)


def is_distinctive(review: Review) -> bool:
    """Too long for two people to write by chance: some eight words, or fifteen Chinese
    characters."""
    return sum(len(text.strip().encode()) for _, text in review.fields()) >= _DISTINCTIVE_BYTES


def product_in_name(file_stem: str) -> str:
    """A file's name less what a browser or a file manager adds to a copy."""
    return _COPY_SUFFIX.sub("", file_stem).strip() or file_stem
