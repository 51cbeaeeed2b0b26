"""The reviews on a web page: from JSON-LD or microdata, or by a site file's selectors."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cssselect
import lxml.html
from lxml.etree import ParserError

from reviewlens.errors import SourceError
from reviewlens.sources.names import ROLES
from reviewlens.sources.options import Site

Record = dict[str, str]
Item = dict[str, Any]

_ATTRIBUTE = re.compile(r"(?P<selector>.*?)(?:@(?P<attribute>[\w-]+))?", re.DOTALL)
_NEXT_WORDS = re.compile(r"\W*(?:next(?: page)?|下一页|下一頁|[»›])\W*", re.IGNORECASE)
_DEEPEST = 30


class Page:
    def __init__(self, text: str, site: Site) -> None:
        self._site = site
        try:
            parser = lxml.html.HTMLParser(encoding="utf-8")
            self._tree = lxml.html.document_fromstring(text.encode(), parser=parser)
        except ParserError:
            self._tree = lxml.html.Element("html")

    def reviews(self) -> list[Record]:
        """With a key for each role that a review has."""
        if "review" in self._site:
            return list(map(self._selected, self._select(self._tree, self._site["review"])))
        from extruct.w3cmicrodata import MicrodataExtractor

        # A page that marks its reviews both ways has each of them twice.
        microdata = MicrodataExtractor().extract_items(self._tree, None)
        return max(_records(self._json_ld()), _records(list(map(_flattened, microdata))), key=len)

    def next_link(self) -> str | None:
        links = self._select(self._tree, self._site.get("next", "a[rel~=next], link[rel~=next]"))
        if not links and "next" not in self._site:
            links = [
                a for a in self._tree.iter("a") if _NEXT_WORDS.fullmatch(a.text_content()[:30])
            ]
        return next((link.get("href") for link in links if link.get("href")), None)

    def _json_ld(self) -> list[Any]:
        """A broken block, which is seldom that of the reviews, does not spoil the others."""
        blocks = []
        for script in self._tree.xpath("//script[@type='application/ld+json']"):
            with suppress(ValueError, RecursionError):
                blocks.append(json.loads(script.text or "", strict=False))
        return blocks

    def _selected(self, review: Any) -> Record:
        record: Record = {}
        for role in filter(self._site.__contains__, ROLES):
            parts = _ATTRIBUTE.fullmatch(self._site[role])
            assert parts is not None
            found = self._select(review, parts["selector"]) if parts["selector"] else [review]
            if role == "product" and not found:
                found = self._select(self._tree, parts["selector"])
            values = [
                e.get(parts["attribute"], "") if parts["attribute"] else _text_of(e) for e in found
            ]
            record[role] = "\n".join(values if role in ("text", "pros", "cons") else values[:1])
        return record

    @staticmethod
    def _select(element: Any, selector: str) -> list[Any]:
        try:
            return list(element.cssselect(selector))
        except cssselect.SelectorError as error:
            raise SourceError(
                f"The site file's {selector!r} is not a CSS selector: {error}."
            ) from error


def _text_of(element: Any) -> str:
    import html_text

    return str(html_text.extract_text(element))


def _flattened(value: Any, depth: int = 0) -> Any:
    """Microdata in the shape of JSON-LD."""
    if depth > _DEEPEST:
        return None
    if isinstance(value, list):
        return [_flattened(item, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    own = {name: _flattened(item, depth + 1) for name, item in value.get("properties", {}).items()}
    return own | {"@type": value.get("type"), "@id": value.get("id")}


def _type_of(item: Item) -> str:
    return _word(item.get("@type")).rpartition("/")[2]


def _word(value: Any, *keys: str) -> str:
    """The first plain value in `value`, looking in an object under `keys`."""
    for _ in range(_DEEPEST):
        if isinstance(value, list):
            value = value[0] if value else None
        elif isinstance(value, dict):
            value = next(
                (value[key] for key in (*keys, "@value") if value.get(key) is not None), None
            )
        else:
            return "" if value is None else str(value)
    return ""


def _walk(value: Any, owner: str, depth: int = 0) -> Iterator[tuple[Item, str]]:
    """Every object, with the name of the nearest thing around it that can be reviewed."""
    if isinstance(value, dict):
        yield value, owner
        if _type_of(value).endswith("Review"):
            return
        if value.keys() & {"review", "reviews"}:
            owner = _word(value.get("name")) or owner
        value = list(value.values())
    if isinstance(value, list) and depth < _DEEPEST:
        for item in value:
            yield from _walk(item, owner, depth + 1)


def _records(blocks: list[Any]) -> list[Record]:
    items = list(_walk(blocks, ""))
    reviews = [(item, owner) for item, owner in items if _type_of(item).endswith("Review")]
    rated = {
        _word(item.get("name"))
        for item, _ in items
        if "aggregateRating" in item or _type_of(item) == "Product"
    }
    rated.discard("")
    about = {_word(review.get("itemReviewed"), "name") for review, _ in reviews}
    # On a page about one product, its own name is surer than what each review calls it.
    subject = rated.pop() if len(rated) == 1 and len(about) == 1 else ""
    return [_record(review, owner or subject) for review, owner in reviews]


def _record(review: Item, product: str) -> Record:
    rating, best = (
        _word(review.get("reviewRating"), "ratingValue"),
        _word(review.get("reviewRating"), "bestRating"),
    )
    has_scale = rating and best and isinstance(review["reviewRating"], dict)
    identifier = _word(review.get("identifier"), "value") or _word(review.get("@id"))
    return {
        # An id such as "#review-1" or "_:b0" only numbers the reviews of one page.
        "id": ""
        if re.search(r"(?:^|\D)\d{0,3}$", identifier) and re.search(r"^_:|#\D*\d*$", identifier)
        else identifier,
        "product": product or _word(review.get("itemReviewed"), "name"),
        "date": _word(review.get("datePublished") or review.get("dateCreated")),
        "rating": f"{rating}/{best}" if has_scale else rating,
        "title": _word(review.get("name") or review.get("headline")),
        "text": _word(review.get("reviewBody") or review.get("description") or review.get("text")),
        "pros": _notes(review.get("positiveNotes")),
        "cons": _notes(review.get("negativeNotes")),
        "author": _word(review.get("author"), "name"),
    }


def _notes(notes: Any) -> str:
    items = notes.get("itemListElement") if isinstance(notes, dict) else notes
    return "\n".join(
        _word(item, "name") for item in (items if isinstance(items, list) else [items])
    )
