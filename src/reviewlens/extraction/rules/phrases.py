"""Finds listed phrases among tokens, in time linear in the tokens."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from reviewlens.text.language import Language

Value = TypeVar("Value")

LONGEST_PHRASE = 8


def words_of(phrase: str, language: Language) -> tuple[str, ...]:
    """Empty for a phrase such as "a+", whose words alone would be another phrase."""
    text = language.plain(phrase).text
    words = tuple(word for word, _, _ in language.tokens(text))
    return words if len("".join(words)) >= len("".join(text.replace("-", "").split())) else ()


class PhraseTable(Generic[Value]):
    def __init__(self, entries: Iterable[tuple[tuple[str, ...], Value]]) -> None:
        """Of two entries for one phrase, the later wins."""
        self.values = {words: value for words, value in entries if words}
        sizes: dict[str, set[int]] = {}
        for words in self.values:
            sizes.setdefault(words[0], set()).add(len(words))
        self._sizes = {first: sorted(own, reverse=True) for first, own in sizes.items()}

    def starts_with(self, word: str) -> bool:
        return word in self._sizes

    def at(self, words: Sequence[str], place: int) -> tuple[int, Value] | None:
        """The end and the value of the longest phrase that starts at `place`."""
        for size in self._sizes.get(words[place], ()):
            value = self.values.get(tuple(words[place : place + size]))
            if value is not None and place + size <= len(words):
                return place + size, value
        return None
