"""A phrase by its key, which its spellings and inflections share."""

from functools import lru_cache
from typing import NamedTuple

from reviewlens.text.languages import LANGUAGES, language_of_name


class Phrase(NamedTuple):
    key: str
    words: tuple[str, ...]
    language: str

    @property
    def text(self) -> str:
        return LANGUAGES[self.language].joiner.join(self.words)


@lru_cache(maxsize=200_000)
def phrase_of(text: str, language: str | None = None) -> Phrase:
    """The key is empty for a phrase of stop words, such as "it"."""
    reader = LANGUAGES[language] if language else language_of_name(text)
    words = reader.term_words(text)
    return Phrase(reader.key(words), tuple(words), reader.code)


@lru_cache(maxsize=200_000)
def gist_of(phrase: Phrase) -> Phrase:
    """Without its circumstances: "stopped working" for "stopped working after a week"."""
    language = LANGUAGES[phrase.language]
    cuts = (at for at, word in enumerate(phrase.words) if at and word in language.circumstances)
    words = phrase.words[: next(cuts, None)]
    return Phrase(language.key(words), words, phrase.language)
