"""Learns which words English reviews use, slang and product words included, and their tags."""

import re
from collections import Counter
from pathlib import Path

from symspellpy import SymSpell, Verbosity
from textblob.en import parser

from reviewlens.text.english import dictionary, typed_words
from reviewlens.training import corpus

_LEAST_SLANG_COUNT = 4
_TYPO_RATIO = 25
_INSIDE_SENTENCE = re.compile(r"(?<=[a-z]{2} )[A-Za-z][a-z]+\b(?! [A-Z])")
_TAGS = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb", "CD": "number"}


def write_english_words(data: Path, path: Path) -> None:
    texts = [text for name in corpus.EXPORTS["en"] for text in corpus.export_texts(data, name)]
    texts += corpus.pros_and_cons(data)
    texts += [
        i.text for name in corpus.LABELLED["en"] for i in corpus.training_split(data, "en", name)
    ]
    in_english: Counter[str] = Counter()
    elsewhere: Counter[str] = Counter()
    for text in texts:
        words = [word for word in typed_words(text) if word.isascii() and not word.isdigit()]
        known = sum(word in dictionary() for word in words)
        if len(words) >= 4:
            (in_english if known >= 0.75 * len(words) else elsewhere).update(words)
    inside = Counter(word for text in texts for word in _INSIDE_SENTENCE.findall(text))
    speller = SymSpell(max_dictionary_edit_distance=1)
    lines = []
    for word, count in sorted(in_english.items(), key=lambda item: (-item[1], item[0])):
        if word in dictionary():
            keep = count >= 2
        else:
            likelier = speller.lookup(word, Verbosity.TOP) if len(word) > 4 else []
            is_typo = any(suggestion.count >= _TYPO_RATIO * count for suggestion in likelier)
            keep = count >= _LEAST_SLANG_COUNT and not is_typo
        if keep and count > elsewhere[word]:
            speller.create_dictionary_entry(word, count)
            tag = _TAGS.get(parser.find_tags([word])[0][1][:2], "other")
            if inside[word.title()] >= max(3, 0.7 * inside[word]) and tag == "noun":
                tag = "name"
            lines.append(f"{word} {count} {tag}\n")
    path.write_text("".join(lines), encoding="utf-8")
