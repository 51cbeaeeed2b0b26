"""English: words, spelling repair, stems, and whether a text in Latin letters is English."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from importlib import resources, util
from pathlib import Path
from typing import TYPE_CHECKING

import Stemmer

from reviewlens.text.language import Language, Token

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier
    from symspellpy import SymSpell

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]{1,2}\b)?|\d+")
_TOKEN = re.compile(r"[^\W\d_]+(?:'[a-zA-Z]{1,2}\b)?|\d+(?:\.\d+)?|[,;:.!?()/&\n•*]|(?<!\S)-")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_REPAIR_TARGETS = 6000
_SHORTEST_TYPO, _LONGEST_TYPO = 4, 24
_LATIN_LANGUAGES = "en es pt fr de it nl id tr pl sv da ro cs vi tl fi hu".split()
_STOP_WORDS = """
    a an the this that these those it its it's they them their my our your his her i we you
    of in on at to for with from by as and or but is are was were be been being has have had
    very so too really quite all any some other such also just which what there s
"""
# Common in short reviews, and one letter away from an English word or spelt like one.
_FOREIGN_WORDS = frozenset(
    """
    muy bueno buena bien malo mala excelente perfecto perfecta genial gracias encanta producto
    muito bom boa otimo perfeito produto très tres bon bonne parfait nul merci produit
    sehr gut toll schlecht danke perfekt prima nicht molto buono bello ottimo perfetto grazie
    goed mooi slecht bagus mantap keren baik sangat iyi çok bra dobry hai bahut acha accha bekar
    """.split()
)
_ONLY_ENGLISH = frozenset("the and this very with but not".split())
_BEFORE_NOUNS = frozenset("a an the my its your our their no".split())
_AUXILIARIES = frozenset("is are was were be been has have had do does did got get".split())
_BEFORE_VERBS = frozenset(
    "i we you it they will can would don't doesn't didn't won't can't".split()
)


@cache
def _word_list() -> list[str]:
    return (resources.files(__package__) / "data" / "words_en.txt").read_text("utf-8").split()


@cache
def review_words() -> dict[str, int]:
    """How often each word stood in general English reviews, the commonest first."""
    return dict(zip(_word_list()[::3], map(int, _word_list()[1::3]), strict=True))


@cache
def _usual_tags() -> dict[str, str]:
    tags = (tag.replace("name", "noun") for tag in _word_list()[2::3])
    return dict(zip(_word_list()[::3], tags, strict=True))


@cache
def _names() -> frozenset[str]:
    """Words that general reviews mostly capitalise: brands, shops, places."""
    return frozenset(
        word
        for word, tag in zip(_word_list()[::3], _word_list()[2::3], strict=True)
        if tag == "name"
    )


@cache
def dictionary() -> Collection[str]:
    """The spelling dictionary that comes with symspellpy, the commonest words first."""
    package = util.find_spec("symspellpy")
    assert package is not None and package.origin is not None
    path = Path(package.origin).with_name("frequency_dictionary_en_82_765.txt")
    return dict.fromkeys(path.read_text("utf-8-sig").split()[::2])


@cache
def _speller() -> "SymSpell":
    from symspellpy import SymSpell

    speller = SymSpell(max_dictionary_edit_distance=1)
    for word, count in list(review_words().items())[:_REPAIR_TARGETS]:
        speller.create_dictionary_entry(word, count)
    return speller


@lru_cache(maxsize=100_000)
def repaired(word: str) -> str:
    """The common review word that `word` misspells ("battry", "goooood"), or else `word`."""
    if word in review_words() or word in dictionary() or not word.isalpha():
        return word
    shortened = [_DRAWN_OUT.sub(letters, word) for letters in (r"\1\1", r"\1")]
    if known := [form for form in shortened if form in review_words()]:
        return max(known, key=review_words().__getitem__)
    if not _SHORTEST_TYPO <= len(shortened[0]) <= _LONGEST_TYPO:
        return word
    from symspellpy import Verbosity

    suggestions = _speller().lookup(shortened[0], Verbosity.TOP)
    return str(suggestions[0].term) if suggestions else word


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return stems([word])[0]


def stems(words: list[str]) -> list[str]:
    # A stemmer must not be shared between threads, and costs little to make.
    return Stemmer.Stemmer("english", 0).stemWords(words)


def typed_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'"))


def is_english(text: str) -> bool:
    """Short texts defeat language identifiers ("ok", "gud product"), so known words come first."""
    words = [word for word in typed_words(text) if not word.isdigit()]
    if 3 * sum(word in _FOREIGN_WORDS for word in words) > len(words):
        return False
    unknown = [word for word in words if word not in review_words()]
    if len(unknown) <= 0.2 * len(words):
        return True
    half_known = sum(word in dictionary() or repaired(word) != word for word in unknown)
    known = 1 - (len(unknown) - half_known / 2) / len(words)
    if known < 0.5 or len(words) < 3:
        return known >= 0.5
    if known >= 0.8 or not _ONLY_ENGLISH.isdisjoint(words):
        return True
    return bool(_identifier().classify(text[:1000])[0] == "en")


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(_LATIN_LANGUAGES)
    return identifier


def _tokens(text: str) -> list[Token]:
    return [(match[0].lower(), *match.span()) for match in _TOKEN.finditer(text)]


def _parts_of_speech(words: Sequence[str]) -> list[str]:
    """Each word's usual tag, unless the word before shows that a noun is a verb or the reverse."""
    usual = _usual_tags()
    tags = [
        usual.get(w) or ("noun" if w.isalpha() else "number" if w[0].isdigit() else "other")
        for w in words
    ]
    for place in range(1, len(words)):
        follows_adjective = tags[place - 1] == "adjective" and words[place] not in _AUXILIARIES
        if tags[place] == "verb" and (follows_adjective or words[place - 1] in _BEFORE_NOUNS):
            tags[place] = "adjective" if words[place].endswith("ed") else "noun"
        elif tags[place] == "noun" and words[place - 1] in _BEFORE_VERBS:
            tags[place] = "verb"
    return tags


def _looks_like_name(before: str, phrase: str) -> bool:
    """A known name, or capitalised in the middle of a sentence whose other words are not."""
    if _names().issuperset(phrase.lower().split()):
        return True
    previous = before.split()[-2:]
    in_lower_case = len(previous) == 2 and all(w.isalpha() and w.islower() for w in previous)
    return in_lower_case and before.endswith(" ") and not phrase.islower()


ENGLISH = Language(
    code="en",
    joiner=" ",
    emoji_words={"positive": "good", "negative": "bad"},
    standard_script=lambda text: text,
    words=lambda text: [repaired(word) for word in typed_words(text)],
    tokens=_tokens,
    repair=repaired,
    stem=stem,
    stop_words=frozenset(_STOP_WORDS.split()),
    circumstances=frozenset("after within when while during since because till".split()),
    parts_of_speech=_parts_of_speech,
    looks_like_name=_looks_like_name,
    points_at_product=re.compile(r"\b(?:this|these)\s+$", re.IGNORECASE),
)
