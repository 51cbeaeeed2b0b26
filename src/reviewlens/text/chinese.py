"""Chinese, Simplified and Traditional: words, and whether a text is Chinese."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from reviewlens.text.language import Language, Token

if TYPE_CHECKING:
    from opencc import OpenCC

_HAN_RUN = re.compile(r"[\u3400-\u9fff]+")
_KANA_OR_HANGUL = re.compile(r"[\u3041-\u3096\u30a1-\u30fa\uac00-\ud7a3]")
_OTHER_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]+")
_TAGS = {
    "n": "noun",
    "v": "verb",
    "a": "adjective",
    "d": "adverb",
    "m": "number",
    "z": "adjective",
    "vn": "noun",
    "eng": "noun",
}
_NAME_TAGS = frozenset({"nr", "nrt", "ns", "nt", "nz"})
_STOP_WORDS = """
    的 了 地 得 着 过 是 很 太 挺 也 都 还 就 又 和 与 及 而且 但是 非常 特别 真的 比较 有点
    这 那 这个 那个 这款 此款 这种 它 其 我 我们 啊 呀 吧 呢 哦 啦 在 上 方面
"""


def is_chinese(text: str) -> bool:
    """Model names in Latin letters and a kana in an emoticon do not make a review less Chinese."""
    characters = sum(map(len, _HAN_RUN.findall(text)))
    return (
        characters > 0
        and 2 * characters >= len(_OTHER_WORD.findall(text))
        and 4 * len(_KANA_OR_HANGUL.findall(text)) < characters
    )


@cache
def _converter() -> "OpenCC":
    from opencc import OpenCC

    return OpenCC("t2s")


def _simplified(text: str) -> str:
    def convert(run: re.Match[str]) -> str:
        converted: str = _converter().convert(run[0])
        return converted if len(converted) == len(run[0]) else run[0]

    return _HAN_RUN.sub(convert, text)


def _words(text: str) -> list[str]:
    import rjieba

    pieces = rjieba.cut(_simplified(unicodedata.normalize("NFKC", text).lower()))
    return [piece for piece in pieces if piece[0].isalnum()]


def _tokens(text: str) -> list[Token]:
    import rjieba

    tokens = []
    for word, start, _ in rjieba.tokenize(text):
        for part in _parts(word):
            if not part.isspace() or part == "\n" or not text[start - 1 : start].isascii():
                tokens.append((part.lower(), start, start + len(part)))
            start += len(part)
    return tokens


@lru_cache(maxsize=100_000)
def _parts(word: str) -> tuple[str, ...]:
    """rjieba keeps 很漂亮, 不好 and 质量好 whole, which would hide their opinion words."""
    if (
        len(word) > 1
        and word[0] in "很太挺不没超"
        and (_tag(word[1:])[0] in "az" or word[0] in "很挺")
    ):
        return word[0], *_parts(word[1:])
    if len(word) > 2 and word[-1] in "好差快慢高低大小强" and _tag(word[:-1]) in ("n", "vn"):
        return word[:-1], word[-1]
    return (word,)


@lru_cache(maxsize=100_000)
def _tag(phrase: str) -> str:
    import rjieba

    return str(rjieba.tag(phrase)[-1][1])


def _parts_of_speech(words: Sequence[str]) -> list[str]:
    tags = (_tag(_parts(word)[-1]) for word in words)
    return [_TAGS.get(tag) or _TAGS.get(tag[0], "other") for tag in tags]


CHINESE = Language(
    code="zh",
    joiner="",
    emoji_words={"positive": "很好", "negative": "很差"},
    standard_script=_simplified,
    words=_words,
    tokens=_tokens,
    repair=lambda word: word,
    stem=lambda word: word,
    stop_words=frozenset(_STOP_WORDS.split()),
    circumstances=frozenset(),
    parts_of_speech=_parts_of_speech,
    looks_like_name=lambda _, phrase: _tag(phrase) in _NAME_TAGS,
    points_at_product=re.compile(r"[这這此][款个個台部本双雙件种種家]$"),
)
