"""Opinion words, phrases and idioms: a line each of the words, then their orientation."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from reviewlens.errors import SourceError
from reviewlens.extraction.rules.phrases import LONGEST_PHRASE
from reviewlens.sources.decoding import text_lines

MOST_ENTRIES = 200_000


class Orientation(NamedTuple):
    sign: int
    """For a context word, how it leans where a study has not settled it."""
    depends_on_context: bool = False


ORIENTATIONS = {
    "positive": Orientation(1),
    "negative": Orientation(-1),
    "neutral": Orientation(0),
    "context": Orientation(0, True),
    "context+": Orientation(1, True),
    "context-": Orientation(-1, True),
}
IGNORED = "ignore"
"""Takes a word out of the shipped lexicon."""

Entry = tuple[str, str]
_LINE = re.compile(r"(?P<words>.*[^\s,])[\s,]+(?P<orientation>[^\s,]+)")


def read_lexicon(path: Path) -> list[Entry]:
    """A file, or a folder of .txt files. In a file named after an orientation, such as
    positive-words.txt, a line needs only its words."""
    files = [path]
    if path.is_dir():
        files = sorted(
            file for file in path.glob("*.txt") if not file.name.lower().startswith("readme")
        )
    entries: list[Entry] = []
    for file in files:
        default = next((name for name in ORIENTATIONS if file.name.lower().startswith(name)), None)
        entries += parse_lexicon(text_lines(file), str(file), default)
    if not entries:
        raise SourceError(f"{path} holds no lexicon entry. Write lines such as `flaky negative`.")
    return entries


def parse_lexicon(lines: Iterable[str], label: str, default: str | None = None) -> Iterator[Entry]:
    names = (*ORIENTATIONS, IGNORED)
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line[0] in "#;":
            continue
        parts = _LINE.fullmatch(line) if len(line) < 200 else None
        words, orientation = line, default
        if parts and parts["orientation"].lower() in names:
            words, orientation = parts["words"], parts["orientation"].lower()
        is_too_long = len(words.split()) > LONGEST_PHRASE or len(words) > 100
        if orientation is None or is_too_long or number > MOST_ENTRIES:
            raise SourceError(
                f"{label}, line {number}: {line[:60]!r} is not a lexicon entry. Write up to "
                f"{LONGEST_PHRASE} words, then one of: {', '.join(names)}. "
                f"A lexicon may have {MOST_ENTRIES:,} lines."
            )
        yield words, orientation
