"""Invented sentences that teach kinds of writing: negation, wishes, other products and so on."""

import random
import re
import tomllib
from collections.abc import Iterator
from importlib import resources

from reviewlens.evaluation.labelled import Labelled
from reviewlens.records import Opinion, Polarity, Span

_SLOT = re.compile(r"\$([a-z_]+)")
_MARK = re.compile(r"\[(?P<feature>.+?)\]|\{(?P<sign>[-+=])(?P<words>.+?)(?:\|(?P<of>[\d,]+))?\}")
_SIGNS: dict[str, Polarity] = {"+": "positive", "-": "negative", "=": "neutral"}


def invented_cases(language: str, count: int, seed: int) -> Iterator[Labelled]:
    """`count` filled templates, the kinds in equal parts."""
    source = resources.files(__package__) / "data" / f"cases_{language}.toml"
    cases = tomllib.loads(source.read_text(encoding="utf-8"))
    chooser = random.Random(seed)
    kinds = list(cases["kinds"].values())
    for number in range(count):
        template = chooser.choice(kinds[number % len(kinds)])
        marked = _SLOT.sub(lambda slot: chooser.choice(cases["slots"][slot[1]]), template)
        yield parse_marked(re.sub(r"[a-zA-Z]", lambda first: first[0].upper(), marked, count=1))


def parse_marked(marked: str) -> Labelled:
    """Read the notation described in data/cases_en.toml."""
    text, done = "", 0
    features: list[Span] = []
    judgements: list[tuple[Span, re.Match[str]]] = []
    for mark in _MARK.finditer(marked):
        quote = mark["feature"] or mark["words"]
        text += marked[done : mark.start()] + quote
        done = mark.end()
        span = Span(len(text) - len(quote), len(text))
        if mark["feature"]:
            features.append(span)
        else:
            judgements.append((span, mark))
    opinions = (
        Opinion(features[int(number) - 1] if number else None, span, _SIGNS[mark["sign"]])
        for span, mark in judgements
        for number in (mark["of"] or "").split(",")
    )
    return Labelled(text + marked[done:], tuple(opinions))
