"""A text as a person would see it, with the way back to the offsets of the stored text."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass

from reviewlens.records import Polarity, Span

_EMOJI: dict[Polarity, frozenset[str]] = {
    "positive": frozenset("👍👌😍🥰❤♥💕💖💗💙💚💛💜😘😊☺🙂😀😃😄😁🤩💯👏🤗"),
    "negative": frozenset("👎😡😠🤬😤😞😔😟🙁☹😢😣😖😫😩😒💩🤮🤢💔"),
}
_PICTURES = "\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff"
_TAG_NAMES = "a|b|br|div|em|font|h[1-6]|hr|i|img|li|ol|p|span|strong|u|ul"
_MARKUP = re.compile(
    # Shops put the star rating before the title, or in place of one. It is not the reviewer's words.
    r"(?P<stars>\A\s*(?:\d[.,]\d out of \d+ stars|(?:one|two|three|four|five) stars?\s*\Z))"
    rf"|(?P<tag></?(?:{_TAG_NAMES})(?:\s+[\w-]+=[^<>]{{0,500}}|\s?/?)>)"
    r"|(?P<entity>&(?:amp;)?(?:[a-z]{2,8}|#\d{1,6}|#x[0-9a-f]{1,5});)"
    rf"|(?P<emoji>[{_PICTURES}]+)",
    re.IGNORECASE,
)
_LINE_TAG = re.compile(r"</?(?:br|div|h\d|hr|li|p)\b", re.IGNORECASE)
_PLAIN_QUOTES = str.maketrans("’‘`´“”", "''''\"\"")


@dataclass(frozen=True, slots=True)
class PlainText:
    text: str
    origins: list[Span] | None = None
    """For each character, where it came from; None when no offset moved."""

    def locate(self, start: int, end: int) -> Span:
        """The span of the stored text that reads as `text[start:end]`."""
        if self.origins is None:
            return Span(start, end)
        return Span(self.origins[start].start, self.origins[end - 1].end)


def plain_text(stored: str, emoji_words: Mapping[Polarity, str]) -> PlainText:
    """Drop HTML tags and star prefixes, resolve entities, and spell out the emoji that pass a judgement."""
    stored = stored.translate(_PLAIN_QUOTES)
    pieces: list[str] = []
    origins: list[Span] = []
    done = 0
    for match in _MARKUP.finditer(stored):
        shown = _shown(match, emoji_words)
        pieces += [stored[done : match.start()], shown]
        origins += [Span(at, at + 1) for at in range(done, match.start())]
        origins += [Span(*match.span())] * len(shown)
        done = match.end()
    if not pieces:
        return PlainText(stored)
    origins += [Span(at, at + 1) for at in range(done, len(stored))]
    return PlainText("".join(pieces) + stored[done:], origins)


def _shown(match: re.Match[str], emoji_words: Mapping[Polarity, str]) -> str:
    found = match.group()
    if match.lastgroup in ("tag", "stars"):
        return "\n" if _LINE_TAG.match(found) else " "
    if match.lastgroup == "entity":
        return html.unescape(html.unescape(found)).translate(_PLAIN_QUOTES)
    judgements = [polarity for polarity, signs in _EMOJI.items() if not signs.isdisjoint(found)]
    return f" {emoji_words[judgements[0]]} " if len(judgements) == 1 else " "
