"""What pretrained encoders know of single words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from reviewlens.aspects.matrices import Vectors, unit
from reviewlens.aspects.topics import topic_words
from reviewlens.text.english import dictionary
from reviewlens.text.languages import LANGUAGES, language_of_name
from reviewlens.training.curriculum import unlabelled_texts
from reviewlens.training.invented_aspects import Kind
from reviewlens.training.model import DEVICE, mixed_precision

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
_ENCODERS = {
    MULTILINGUAL: (384, ("en", "zh")),
    "sentence-transformers/all-mpnet-base-v2": (256, ("en",)),
    "sentence-transformers/all-MiniLM-L12-v2": (256, ("en",)),
    "google-bert/bert-base-chinese": (256, ("zh",)),
}
"""How many dimensions of each are kept, and its languages."""
_BATCH = 256
_GENERAL_WORDS = 30_000
_LEAST_COUNT = 4
_HAN = re.compile("[\u3400-\u9fff]+")


def meaning_words(data: Path, invented: Sequence[Kind]) -> list[str]:
    """The words of reviews and of the invented lists, and general ones for trades that have
    neither."""
    words = {w for kind in invented for own in kind.aspects for p in chain(*own) for w in p}
    words.update(entry for entry in topic_words().rows if " " not in entry)
    words.update(islice(dictionary(), _GENERAL_WORDS))
    cut = LANGUAGES["zh"].words
    counts = Counter(word for text in unlabelled_texts(data, "zh", seed=0) for word in cut(text))
    chinese = [word for word, count in counts.items() if count >= _LEAST_COUNT]
    chinese += [p for p in AutoTokenizer.from_pretrained(MULTILINGUAL).vocab if cut(p) == [p]]
    words.update(filter(_HAN.fullmatch, chinese))
    return sorted(words.union(*_HAN.findall("".join(words))))


def pretrained_words(words: Sequence[str]) -> Vectors:
    """Each encoder's principal components side by side, the multilingual one's first."""
    languages = np.array([language_of_name(word).code for word in words])
    parts = []
    for name, (size, known) in _ENCODERS.items():
        rows = np.flatnonzero(np.isin(languages, known))
        vectors = _encoded(name, [words[row] for row in rows.tolist()])
        # What all the words of one language share would keep them from those of the other.
        for language in known:
            vectors[languages[rows] == language] -= vectors[languages[rows] == language].mean(0)
        spreads, axes = np.linalg.eigh(vectors.T @ vectors)
        parts.append(np.zeros((len(words), size), dtype=np.float32))
        parts[-1][rows] = unit(vectors @ axes[:, -size:] / spreads[-size:] ** 0.25)[:, ::-1]
    return np.hstack(parts)


@torch.no_grad()
def _encoded(name: str, words: list[str]) -> Vectors:
    encoder = AutoModel.from_pretrained(name).to(DEVICE)
    pieces = AutoTokenizer.from_pretrained(name)(words)["input_ids"]
    by_length = defaultdict(list)
    for row, own in enumerate(pieces):
        by_length[len(own)].append(row)
    vectors = np.empty((len(words), encoder.config.hidden_size), dtype=np.float32)
    for rows in by_length.values():
        for batch in (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)):
            with mixed_precision():
                states = encoder(torch.tensor([pieces[row] for row in batch], device=DEVICE))
            vectors[batch] = states.last_hidden_state.float().mean(1).cpu().numpy()
    return vectors
