"""Readers of the public English labelled sets. Each takes the data folder and a split."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

from reviewlens.evaluation.labelled import Labelled
from reviewlens.extraction.rows import find_quote
from reviewlens.records import Opinion, Polarity, Span

DMASTE_SEEN = ("electronics", "home", "fashion", "beauty")
DMASTE_UNSEEN = ("book", "grocery", "pet")

_POLARITY: dict[str, Polarity] = {
    **dict.fromkeys(("POS", "positive"), "positive"),
    **dict.fromkeys(("NEG", "negative"), "negative"),
    **dict.fromkeys(("NEU", "neutral"), "neutral"),
}
_JOINS_LEFT = re.compile(r"[.,!?;:)%]|['/_-]\w|n't$|/$|'$")
_FEATURE_TAG = re.compile(r"(\w[^,\[\]{}]*)[\[{]([+-])\d?[\]}]")
_CONTRACTED = frozenset({"s", "t", "m", "d", "re", "ve", "ll"})


def join_tokens(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """Tokenised text back in ordinary writing, and each token's place in it."""
    text, places, previous = "", [], ""
    for token in tokens:
        joined = (
            _JOINS_LEFT.match(token)
            or previous in ("", "(", "$", "/")
            or (previous == "'" and token in _CONTRACTED)
            or (token == '"' and text.count('"') % 2)
            or (previous == '"' and text.count('"') % 2)
        )
        text += token if joined else f" {token}"
        places.append(Span(len(text) - len(token), len(text)))
        previous = token
    return text, places


def hashed_lines(path: Path) -> Iterator[tuple[str, list[list]]]:  # type: ignore[type-arg]
    """Lines of the form `text####[labels]`."""
    for line in path.read_text(encoding="utf-8").split("\n"):
        if "####" in line:
            text, _, rest = line.rpartition("####[")
            yield text, ast.literal_eval("[" + rest.partition("####")[0])


def _covering(places: Sequence[Span], first: int, last: int) -> Span | None:
    return Span(places[first].start, places[last].end) if 0 <= first <= last < len(places) else None


def dmaste(data: Path, split: str, domains: Sequence[str] = DMASTE_SEEN) -> Iterator[Labelled]:
    for domain in domains:
        for line, triples in hashed_lines(data / "en" / "dmaste" / domain / f"{split}.txt"):
            text, places = join_tokens(line.split())
            opinions = (
                Opinion(
                    _covering(places, feature[0], feature[-1]),
                    _covering(places, words[0], words[-1]),
                    _POLARITY[polarity],
                )
                for feature, words, polarity in triples
            )
            yield Labelled(text, tuple(opinions))


def memd(data: Path, split: str) -> Iterator[Labelled]:
    for path in sorted((data / "en" / "memd").glob(f"*/{split.title()}.json")):
        for sentence in json.loads(path.read_text(encoding="utf-8")):
            text, places = join_tokens(sentence["raw_words"].split())
            quads = sentence["quadruples"]
            opinions = (
                Opinion(
                    _covering(places, quad["aspect"]["from"], quad["aspect"]["to"] - 1),
                    _covering(places, quad["opinion"]["from"], quad["opinion"]["to"] - 1),
                    _POLARITY[quad["sentiment"]],
                )
                for quad in quads
            )
            yield Labelled(text, tuple(opinions), tuple(quad["category"] for quad in quads))


def asqp(path: Path) -> Iterator[Labelled]:
    """The Datastory sets. Where the second span is missing, the first holds the opinion words."""
    polarities: dict[str, Polarity] = {"0": "negative", "1": "neutral", "2": "positive"}
    for text, quads in hashed_lines(path):
        opinions = []
        for _, first, second, polarity in quads:
            spans = [Span(*map(int, place.split(","))) for place in (first, second)]
            present = [span for span in spans if 0 <= span.start < span.end]
            feature, words = [None, None, *present][-2:]
            opinions.append(Opinion(feature, words, polarities[polarity]))
        yield Labelled(text, tuple(opinions), tuple(quad[0] for quad in quads))


def asqp_phone(data: Path, split: str) -> Iterator[Labelled]:
    return asqp(data / "en" / "asqp_phone" / f"{split}.txt")


def oats(data: Path, split: str) -> Iterator[Labelled]:
    for path in sorted((data / "en" / "oats").glob(f"*_{split}.txt")):
        yield from _quoted_quads(path)


def shoes(data: Path, split: str) -> Iterator[Labelled]:
    return _quoted_quads(data / "en" / "shoes" / f"{split}.txt")


def _quoted_quads(path: Path) -> Iterator[Labelled]:
    """Sets that quote their spans. A text is left out when a quote is not in it."""
    for line, quads in hashed_lines(path):
        text = join_tokens(line.split())[0]
        opinions = []
        for feature, _, polarity, words in quads:
            quotes = [None if q == "NULL" else join_tokens(q.split())[0] for q in (feature, words)]
            if polarity not in _POLARITY or any(quote and quote not in text for quote in quotes):
                break
            spans = [find_quote(text, quote) for quote in quotes]
            opinions.append(Opinion(spans[0], spans[1], _POLARITY[polarity]))
        else:
            yield Labelled(text, tuple(opinions), tuple(quad[1] for quad in quads))


def mams(data: Path, split: str) -> Iterator[Labelled]:
    path = data / "en" / "mams" / f"{split.replace('dev', 'val')}.xml"
    for sentence in ElementTree.parse(path).iter("sentence"):
        opinions = (
            Opinion(
                Span(int(term.attrib["from"]), int(term.attrib["to"])),
                None,
                _POLARITY[term.attrib["polarity"]],
            )
            for term in sentence.iter("aspectTerm")
        )
        yield Labelled(sentence.findtext("text", ""), tuple(opinions))


def tagged_products(data: Path, folder: str) -> Iterator[list[Labelled]]:
    """Hu, Ding and Liu's reviews of each product, with the tagged features that stand in their
    sentence. One file marks no reviews, and is read ten sentences at a time."""
    for path in sorted((data / "en" / folder).glob("*.txt")):
        if path.name != "README.txt":
            reviews = path.read_text(encoding="latin-1").split("[t]")
            sentences = [
                [line for line in review.split("\n") if "##" in line] for review in reviews
            ]
            if len(sentences) == 1:
                sentences = [sentences[0][at : at + 10] for at in range(0, len(sentences[0]), 10)]
            yield [_tagged_review(lines) for lines in sentences if lines]


def _tagged_review(lines: list[str]) -> Labelled:
    text, opinions = "", []
    for line in lines:
        tags, _, tokens = line.partition("##")
        sentence = join_tokens(tokens.split())[0]
        for feature, sign in _FEATURE_TAG.findall(tags):
            if found := re.search(rf"\b{re.escape(feature.strip())}\b", sentence, re.IGNORECASE):
                span = Span(*found.span()).shifted(len(text))
                opinions.append(Opinion(span, None, "positive" if sign == "+" else "negative"))
        text += f"{sentence}\n"
    return Labelled(text, tuple(opinions))
