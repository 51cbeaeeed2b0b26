"""A text as a person would see it, with the way back to the offsets of the stored text."""

import html
import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from reviewlens.records import Polarity, Span
from reviewlens.text.sentences import LOST_LINE_BREAK

_EMOJI: dict[Polarity, frozenset[str]] = {
    "positive": frozenset("👍👌😍🥰❤♥💕💖💗💙💚💛💜😘😊☺🙂😀😃😄😁🤩💯👏🤗"),
    "negative": frozenset("👎😡😠🤬😤😞😔😟🙁☹😢😣😖😫😩😒💩🤮🤢💔"),
}
_PICTURES = "\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff"
_TAG_NAMES = "a|b|br|div|em|font|h[1-6]|hr|i|img|li|ol|p|span|strong|u|ul"
_MARKUP = re.compile(
    # Shops put the rating before the title, or in place of one. The reviewer did not write it.
    r"(?P<stars>\A\s*(?:\d[.,]\d out of \d+ stars|(?:one|two|three|four|five) stars?\s*\Z))"
    # Nor the notice of the shop's video player, which a scraper takes along.
    r"|(?P<player>the media could not be loaded\."
    r"|sorry, this video is unsupported on this browser\."
    r"|your browser does not support html5 video\.)"
    rf"|(?P<tag></?(?:{_TAG_NAMES})(?:\s+[\w-]+=[^<>]{{0,500}}|\s?/?)>)"
    r"|(?P<entity>&(?:amp;)?(?:[a-z]{2,8}|#\d{1,6}|#x[0-9a-f]{1,5});)"
    rf"|(?P<emoji>[{_PICTURES}]+)"
    rf"|(?P<seam>(?-i:{LOST_LINE_BREAK}))",
    re.IGNORECASE,
)
_LINE_TAG = re.compile(r"</?(?:br|div|h\d|hr|li|p)\b", re.IGNORECASE)
_PLAIN_QUOTES = str.maketrans("’‘`´“”", "''''\"\"")


class _Edit(NamedTuple):
    shown: Span
    stored: Span


@dataclass(frozen=True, slots=True)
class PlainText:
    text: str
    edits: list[_Edit]

    def locate(self, start: int, end: int) -> Span:
        """The span of the stored text that reads as `text[start:end]`. It may be empty."""
        return Span(self._origin(start).start, self._origin(end - 1).end)

    def _origin(self, at: int) -> Span:
        place = bisect_right(self.edits, at, key=lambda edit: edit.shown.start)
        if place:
            shown, stored = self.edits[place - 1]
            if at < shown.end:
                return stored
            at += stored.end - shown.end
        return Span(at, at + 1)


def plain_text(stored: str, emoji_words: Mapping[Polarity, str]) -> PlainText:
    """Drop tags and the shop's own words, resolve entities, part sentences that were run together,
    and spell out the emoji that pass a judgement."""
    edits: list[_Edit] = []

    def edit(match: re.Match[str]) -> str:
        shown = _shown(match, emoji_words)
        start = match.start() + (edits[-1].shown.end - edits[-1].stored.end if edits else 0)
        edits.append(_Edit(Span(start, start + len(shown)), Span(*match.span())))
        return shown

    return PlainText(_MARKUP.sub(edit, stored.translate(_PLAIN_QUOTES)), edits)


def _shown(match: re.Match[str], emoji_words: Mapping[Polarity, str]) -> str:
    found = match.group()
    if match.lastgroup == "seam":
        return ". "
    if match.lastgroup in ("tag", "stars", "player"):
        return "\n" if _LINE_TAG.match(found) else " "
    if match.lastgroup == "entity":
        return html.unescape(html.unescape(found)).translate(_PLAIN_QUOTES)
    judgements = [polarity for polarity, signs in _EMOJI.items() if not signs.isdisjoint(found)]
    return f" {emoji_words[judgements[0]]} " if len(judgements) == 1 else " "
