"""Builds the tables that the aspect stage looks terms up in."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from reviewlens.aspects.topics import topic_words
from reviewlens.evaluation import english_sets
from reviewlens.evaluation.labelled import Labelled
from reviewlens.text.languages import LANGUAGES
from reviewlens.text.phrases import phrase_of
from reviewlens.training import corpus

_POINTED_AT = 0.06
_TOP_LEVEL = "00001740"
_LEAST_GENERAL_SHARE = 0.0002


def write_general_features(data: Path, path: Path) -> None:
    """Each feature's median share over several kinds of review: high only if it is judged
    in most."""
    kinds: dict[str, list[list[Labelled]]] = {
        language: [corpus.training_split(data, language, name) for name in sets if name != "dmaste"]
        for language, sets in corpus.LABELLED.items()
    }
    kinds["en"] += [list(english_sets.dmaste(data, "train", [d])) for d in english_sets.DMASTE_SEEN]
    lines = []
    for language, sets in kinds.items():
        counts = [
            Counter(
                phrase_of(o.feature.of(i.text), language).key
                for i in items
                for o in i.opinions
                if o.feature
            )
            for items in sets
        ]
        totals = [count.total() for count in counts]
        for key in sorted(set().union(*counts) - {""}):
            share = np.median(
                [count[key] / total for count, total in zip(counts, totals, strict=True)]
            )
            if share >= _LEAST_GENERAL_SHARE:
                lines.append(f"{key}\t{share:.5f}\n")
    path.write_text("".join(lines), encoding="utf-8")


def write_product_nouns(data: Path, path: Path) -> None:
    """The nouns that often follow "this" or 这款 in general reviews."""
    keys = set()
    for code, language in LANGUAGES.items():
        texts = [
            item.text
            for name in corpus.LABELLED[code]
            for item in corpus.training_split(data, code, name)
        ]
        texts += [
            text for name in corpus.EXPORTS[code] for text in corpus.export_texts(data, name)[:5000]
        ]
        uses, pointed = Counter[str](), Counter[str]()
        for text in texts:
            for word, start, _ in language.tokens(text):
                uses[word] += 1
                pointed[word] += bool(
                    language.points_at_product.search(text[max(start - 8, 0) : start])
                )
        often = [
            word for word, count in pointed.items() if count >= max(3, _POINTED_AT * uses[word])
        ]
        keys |= {
            phrase_of(word).key for word in often if language.parts_of_speech([word]) == ["noun"]
        }
    path.write_text("".join(f"{key}\n" for key in sorted(keys - {""})), encoding="utf-8")


def write_wordnet_nouns(data: Path, wordnet: Path, path: Path) -> None:
    """From WordNet 3.0's own files and the Chinese Open Wordnet, for the words that reviews use."""
    classes, parents = {}, {}
    for fields in _entries(wordnet / "data.noun"):
        classes[fields[0]] = fields[1]
        parents[fields[0]] = [
            fields[at + 1] for at, mark in enumerate(fields) if mark in ("@", "@i")
        ]

    @cache
    def branches(synset: str) -> frozenset[str]:
        if _TOP_LEVEL in parents[synset]:
            return frozenset([synset])
        return frozenset().union(*map(branches, parents[synset]))

    synsets: dict[str, list[str]] = defaultdict(list)
    for fields in _entries(wordnet / "index.noun"):
        synsets[fields[0].replace("_", " ")] = fields[-int(fields[2]) :]
    for word, synset in _chinese_senses(data, "n"):
        synsets[word] += [synset] * (synset in classes)
    rows = {}
    # Where two words share a stem, the shorter one speaks for it.
    for word in sorted(synsets.keys() & topic_words().rows.keys(), key=lambda w: (-len(w), w)):
        own = synsets[word]
        columns = (
            own[:2],
            sorted({classes[s] for s in own}),
            sorted(frozenset().union(*map(branches, own))),
        )
        rows[phrase_of(word).key] = "\t".join(map(" ".join, columns))
    _write_rows(rows, path)


def write_wordnet_adjectives(data: Path, wordnet: Path, path: Path) -> None:
    """Synonyms share a sense or its head sense; antonyms are the words of the head's opposite."""
    heads, opposites = {}, {}
    for fields in _entries(wordnet / "data.adj"):
        pointed = {
            mark: [fields[at + 1] for at, own in enumerate(fields) if own == mark] for mark in "&!"
        }
        heads[fields[0]] = pointed["&"][0] if fields[2] == "s" else fields[0]
        opposites[fields[0]] = pointed["!"]
    senses = {
        fields[0]: fields[-int(fields[2]) :][:2] for fields in _entries(wordnet / "index.adj")
    }
    for word, synset in _chinese_senses(data, "a"):
        if synset in heads and len(senses.setdefault(word, [])) < 2:
            senses[word].append(synset)
    senses = {word: own for word, own in senses.items() if word in topic_words().rows}
    words = defaultdict(set)
    for word, own in senses.items():
        for synset in own:
            words[word.isascii(), synset].add(word)
    rows = {}
    for word, own in senses.items():
        alike = {*own, *(heads[synset] for synset in own)}
        unlike = {opposite for synset in alike for opposite in opposites[synset]}
        both = (
            {w for synset in group for w in words[word.isascii(), synset]} - {word}
            for group in (alike, unlike)
        )
        rows[word] = "\t".join(" ".join(sorted(group)) for group in both)
    _write_rows(rows, path)


def _chinese_senses(data: Path, part_of_speech: str) -> Iterator[tuple[str, str]]:
    table = data / "zh" / "chinese_open_wordnet" / "wn-data-cmn.tab"
    for line in table.read_text(encoding="utf-8").splitlines():
        synset, *_, word = line.split("\t")
        if synset.endswith(f"-{part_of_speech}"):
            yield word.removesuffix("+的"), synset[:-2]


def _write_rows(rows: dict[str, str], path: Path) -> None:
    lines = "".join(f"{key}\t{row}\n" for key, row in sorted(rows.items()) if key and row.strip())
    path.write_bytes(gzip.compress(lines.encode(), mtime=0))


def _entries(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]
