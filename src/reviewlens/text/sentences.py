"""Where sentences and clauses end, in English and Chinese."""

import re
from bisect import bisect_left, bisect_right

from reviewlens.records import Span

LOST_LINE_BREAK = r"(?<=[a-z]{3})(?=[A-Z][a-z]|I\b)"
"""Exports often drop line breaks: "Good bassPoor mic"."""

_SENTENCE_END = re.compile(
    # Most places fail this first look, which saves trying every kind of end there.
    r"(?=[A-Z.!?。！？…<\n\r\u2028\u2029]|\A\d) (?:"
    + LOST_LINE_BREAK
    + r"""
    | [\n\r\u2028\u2029]+
    | [!?。！？…]+ ["'”’)）]*
    | (?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bRs)(?<!\brs)(?<!\.)
      \.++ ["'”’)]* (?=\s|$)
    | (?<=[a-z)]{2}) \.++ (?=[A-Z]|\d[.)])
    | (?<!\.) \.{2,}+
    | <br\s?/?>
    | \A \d[.,]\d \s out \s of \s \d+ \s stars
    )""",
    re.VERBOSE,
)
_CLAUSE_END = re.compile(r"[,;:，；：、]|(?<=[\u4e00-\u9fff])\s")


def sentence_ends(text: str) -> list[int]:
    """The offset just after each sentence, the last being the length of the text."""
    return [match.end() for match in _SENTENCE_END.finditer(text)] + [len(text)]


def clause_ends(text: str) -> list[int]:
    return [match.end() for match in _CLAUSE_END.finditer(text)]


def sentence_around(text: str, ends: list[int], span: Span) -> Span:
    """The sentences that `span` touches, less outer space. `ends` is `sentence_ends(text)`."""
    before = bisect_right(ends, span.start)
    start = ends[before - 1] if before else 0
    end = ends[bisect_left(ends, span.end)]
    sentence = text[start:end]
    return Span(end - len(sentence.lstrip()), start + len(sentence.rstrip()))
