"""Builds the tables that the aspect stage looks terms up in."""

import gzip
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from reviewlens.aspects.mentions import phrase_of
from reviewlens.aspects.topics import topic_words
from reviewlens.evaluation import english_sets
from reviewlens.evaluation.labelled import Labelled
from reviewlens.training import corpus

_TOP_LEVEL = "00001740"
_LEAST_GENERAL_SHARE = 0.0002


def write_general_features(data: Path, path: Path) -> None:
    """Each feature's median share over several kinds of review: high only if it is judged in most."""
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
    chinese = data / "zh" / "chinese_open_wordnet" / "wn-data-cmn.tab"
    for line in chinese.read_text(encoding="utf-8").splitlines():
        synset, *_, word = line.split("\t")
        if synset.endswith("-n") and synset[:-2] in classes:
            synsets[word].append(synset[:-2])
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
    lines = "".join(f"{key}\t{row}\n" for key, row in sorted(rows.items()) if key)
    path.write_bytes(gzip.compress(lines.encode(), mtime=0))


def _entries(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]
