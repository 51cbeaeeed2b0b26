"""Cuts texts into windows of tokens that the encoder can take, at sentence ends where it can."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from reviewlens.text.sentences import clause_ends, sentence_ends

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

_IS_LETTER = np.array([chr(code).isalpha() for code in range(0x250)] + [False])
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3001)] + [False])


@dataclass(frozen=True, slots=True)
class Window:
    """Part of one text. Each array has a row per token, the opening and closing marks included."""

    text_index: int
    ids: Ints
    offsets: Ints
    """(tokens, 2): each token's start and end in the whole text."""
    edges: Flags
    """(tokens, 2): whether a span may start, and end, on the token."""

    def tokens_of(self, spans: Ints) -> tuple[Ints, Flags]:
        """The (first, last) tokens that cover each span, and whether it lies in this window."""
        starts, ends = self.offsets[1:-1].T
        firsts = np.searchsorted(ends, spans[:, 0], "right") + 1
        lasts = np.searchsorted(starts, spans[:, 1])
        inside = (spans[:, 0] >= starts[0] - 1) & (spans[:, 1] <= ends[-1] + 1) & (firsts <= lasts)
        return np.stack([firsts, lasts], axis=1), inside


def cut_windows(texts: Sequence[str], tokenizer: Tokenizer, size: int) -> list[Window]:
    """Windows of at most `size` tokens and their two marks, which together hold every token."""
    encodings = tokenizer.encode_batch(list(texts))
    return [
        window
        for index, (text, encoding) in enumerate(zip(texts, encodings, strict=True))
        for window in _windows_of(index, text, encoding, size)
    ]


def _windows_of(index: int, text: str, encoding: Encoding, size: int) -> list[Window]:
    ids = np.array(encoding.ids, dtype=np.int64)
    if len(ids) <= 2:
        return []
    offsets, edges = _token_edges(text, np.array(encoding.offsets, dtype=np.int64))
    if len(ids) - 2 <= size:
        return [Window(index, ids, offsets, edges)]
    cuts = _cuts(text, offsets[1:-1, 0], edges[1:-1, 0], size)
    rows = [np.r_[0, start + 1 : end + 1, -1] for start, end in pairwise(cuts)]
    return [Window(index, ids[row], offsets[row], edges[row]) for row in rows]


def _token_edges(text: str, offsets: Ints) -> tuple[Ints, Flags]:
    """Offsets less any leading space, and the token edges that are not inside a Latin word."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le"), dtype=np.uint32)
    starts, ends = offsets.T
    starts += _IS_SPACE.take(codes[starts + 1], mode="clip") & (starts < ends)
    letters = _IS_LETTER.take(codes, mode="clip")
    inside_word = letters[:-1] & letters[1:]
    return offsets, ~inside_word[offsets] & (starts < ends)[:, None]


def _cuts(text: str, starts: Ints, word_starts: Flags, size: int) -> list[int]:
    """Token positions to cut at: a sentence end, or else a clause end, or else between words."""
    choices = [
        np.searchsorted(starts, sentence_ends(text)),
        np.searchsorted(starts, clause_ends(text)),
        np.flatnonzero(word_starts),
        np.arange(len(starts)),
    ]
    cuts = [0]
    while len(starts) - cuts[-1] > size:
        # Leave a few tokens for the last window: a stray word is read badly without its context.
        limit = min(cuts[-1] + size, len(starts) - 4)
        reachable = (places[: np.searchsorted(places, limit, "right")] for places in choices)
        cuts.append(next(int(p[-1]) for p in reachable if len(p) and p[-1] > cuts[-1]))
    return [*cuts, len(starts)]
