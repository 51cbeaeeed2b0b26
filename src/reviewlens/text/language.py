"""What the rest of the product needs to know of a language."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from reviewlens.records import Polarity
from reviewlens.text.markup import PlainText, plain_text

Token = tuple[str, int, int]
"""A word or a mark of punctuation, its start and its end."""


@dataclass(frozen=True, slots=True)
class Language:
    code: str
    joiner: str
    """What stands between two words."""
    emoji_words: Mapping[Polarity, str]
    standard_script: Callable[[str], str]
    """The same text, character for character, in the script that the models know."""
    words: Callable[[str], list[str]]
    """A text's words, in lower case and standard script, with their spelling repaired."""
    tokens: Callable[[str], list[Token]]
    """Its words as they are spelt, with their places, and the punctuation between them."""
    repair: Callable[[str], str]
    stem: Callable[[str], str]
    stop_words: frozenset[str]
    """Words that cannot start or end a term."""
    circumstances: frozenset[str]
    """Words that start the when or where of an opinion: "after", "within"."""
    parts_of_speech: Callable[[Sequence[str]], list[str]]
    """For words in a row: noun, verb, adjective, adverb, number or other."""
    looks_like_name: Callable[[str, str], bool]
    """Given the text before a phrase and the phrase: is it written as a brand, person or place?"""
    points_at_product: re.Pattern[str]
    """Matches the end of the text before a noun that stands for the product: "this", 这款."""

    def plain(self, stored: str) -> PlainText:
        return plain_text(self.standard_script(stored), self.emoji_words)

    def term_words(self, phrase: str) -> list[str]:
        """A phrase's words, less the stop words at either end."""
        words = self.words(self.plain(phrase).text)
        kept = [place for place, word in enumerate(words) if word not in self.stop_words]
        return words[kept[0] : kept[-1] + 1] if kept else []

    def key(self, words: Sequence[str]) -> str:
        """What the spellings and inflections of one term share."""
        return self.joiner.join(map(self.stem, words))
