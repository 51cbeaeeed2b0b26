"""The languages that can be analysed, and which one a text is in."""

from reviewlens.text.chinese import CHINESE, is_chinese
from reviewlens.text.english import ENGLISH, is_english
from reviewlens.text.language import Language

LANGUAGES: dict[str, Language] = {language.code: language for language in (ENGLISH, CHINESE)}
OTHER_LANGUAGE = "other"


def language_of(text: str) -> str:
    """A key of LANGUAGES, or OTHER_LANGUAGE."""
    if not text.isascii() and is_chinese(text):
        return CHINESE.code
    return ENGLISH.code if is_english(ENGLISH.plain(text).text) else OTHER_LANGUAGE


def language_of_name(name: str) -> Language:
    """The language to read a user's own term in, which is never refused as foreign."""
    return CHINESE if is_chinese(name) else ENGLISH


def folded(text: str) -> str:
    """For searching: letter case, Traditional script and spacing make no difference."""
    words = (text if text.isascii() else CHINESE.standard_script(text)).casefold().split()
    return " ".join([*[""] * text[:1].isspace(), *words, *[""] * text[-1:].isspace()])
