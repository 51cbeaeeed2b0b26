"""The feature phrases that a user gives with --features."""

import re
from collections.abc import Iterable
from itertools import pairwise

from reviewlens.errors import SourceError
from reviewlens.records import Span
from reviewlens.text.chinese import CHINESE
from reviewlens.text.english import ENGLISH

_MOST_FEATURES = 100_000
_LONGEST_FEATURE = 8
_PIECE = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_JOINING = re.compile(r"[ \t'/&+.-]*")


def _stems(pieces: Iterable[str]) -> tuple[str, ...]:
    return tuple(ENGLISH.stem(piece.lower()) for piece in pieces)


class KnownFeatures:
    def __init__(self, lines: Iterable[str], label: str = "the features given") -> None:
        self.phrases: list[str] = []
        self._keys: set[tuple[str, ...]] = set()
        for number, line in enumerate(lines, 1):
            pieces = _PIECE.findall(CHINESE.standard_script(line))
            words = sum(1 if piece.isascii() else 0.5 for piece in pieces)
            if line.strip() and not line.lstrip().startswith("#"):
                if not 0 < words <= _LONGEST_FEATURE or number > _MOST_FEATURES:
                    raise SourceError(
                        f"{label}, line {number}: {line.strip()[:60]!r} is not a feature. Give one "
                        f"phrase of up to {_LONGEST_FEATURE} words a line, {_MOST_FEATURES:,} "
                        "at most."
                    )
                self.phrases.append(line.strip())
                self._keys.add(_stems(pieces))
        self._lengths = sorted({len(key) for key in self._keys}, reverse=True)

    def find(self, text: str) -> list[Span]:
        """Where the phrases stand, in any letter case or inflection; the longest where
        they nest."""
        pieces = list(_PIECE.finditer(text))
        stems = _stems(piece[0] for piece in pieces)
        found, at = [], 0
        while at < len(pieces):
            sizes = (size for size in self._lengths if at + size <= len(pieces))
            size = next((size for size in sizes if stems[at : at + size] in self._keys), 1)
            own = pieces[at : at + size]
            gaps = (text[left.end() : right.start()] for left, right in pairwise(own))
            is_phrase = stems[at : at + size] in self._keys and all(map(_JOINING.fullmatch, gaps))
            if is_phrase:
                found.append(Span(own[0].start(), own[-1].end()))
            at += size if is_phrase else 1
        return found
