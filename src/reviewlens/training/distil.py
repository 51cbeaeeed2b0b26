"""Teachers' answers on unlabelled text, doubts included, as examples for a student."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from reviewlens.aspects.anchors import embed_texts
from reviewlens.extraction.neural.candidates import Candidates, Spans
from reviewlens.extraction.neural.choices import choose
from reviewlens.extraction.neural.confidence import UNCALIBRATED
from reviewlens.extraction.neural.reader import TextReader
from reviewlens.extraction.neural.windows import Ints
from reviewlens.files import replacing
from reviewlens.records import TOPIC_SIZE
from reviewlens.training.lessons import Example
from reviewlens.training.model import Reader, TorchNetwork

log = logging.getLogger(__name__)

_SHARD_TEXTS = 20_000
_SAVED = ("offsets", "chance", "polarity")
_LEAST_TOPIC_MASS = 0.3


def taught_examples(
    teachers: Sequence[Reader],
    tokenizer: Tokenizer,
    window: int,
    texts: Sequence[str],
    prefix: Path,
) -> list[Example]:
    """An example per window. Each shard is saved once labelled, so that a run can go on."""
    reader = TextReader(TorchNetwork(*teachers), tokenizer, window, UNCALIBRATED, 0)
    examples: list[Example] = []
    for start in range(0, len(texts), _SHARD_TEXTS):
        path = prefix.with_name(f"{prefix.name}-{start // _SHARD_TEXTS}.npz")
        if not path.exists():
            log.info("%s: labelling text %d of %d", prefix.name, start + 1, len(texts))
            _save(list(_labelled(reader, texts[start : start + _SHARD_TEXTS])), path)
        examples += _load(path)
    return examples


def _labelled(reader: TextReader, texts: Sequence[str]) -> Iterator[Example]:
    for window, found in reader.candidates(texts):
        start, end = window.offsets[1, 0], window.offsets[-2, 1]
        features, opinions = (
            replace(spans, offsets=spans.offsets - start)
            for spans in (found.features, found.opinions)
        )
        yield Example(
            texts[window.text_index][start:end], Candidates(features, opinions, found.links)
        )


def _save(examples: list[Example], path: Path) -> None:
    answers = [example.answer for example in examples]
    arrays = {
        f"{kind}_{name}": np.concatenate([getattr(getattr(a, kind), name) for a in answers])
        for kind in ("features", "opinions")
        for name in _SAVED
    }
    arrays["links"] = np.concatenate([answer.links.ravel() for answer in answers])
    arrays["shapes"] = np.array([answer.links.shape for answer in answers])
    arrays["lengths"] = np.array([len(example.text) for example in examples])
    arrays["texts"] = np.frombuffer("".join(e.text for e in examples).encode(), dtype=np.uint8)
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def _load(path: Path) -> Iterator[Example]:
    with np.load(path) as saved:
        shapes, text = saved["shapes"], saved["texts"].tobytes().decode()

        def spans_of(kind: str, counts: Ints) -> list[Spans]:
            columns = [saved[f"{kind}_{name}"] for name in _SAVED]
            columns.append(np.zeros((counts.sum(), TOPIC_SIZE), dtype=np.float32))
            return list(map(Spans, *(np.split(column, counts.cumsum()[:-1]) for column in columns)))

        for end, length, features, opinions, links in zip(
            saved["lengths"].cumsum(),
            saved["lengths"],
            spans_of("features", shapes[:, 1] - 1),
            spans_of("opinions", shapes[:, 0]),
            np.split(saved["links"], shapes.prod(axis=1).cumsum()[:-1]),
            strict=True,
        ):
            links = links.reshape(len(opinions.chance), len(features.chance) + 1)
            yield Example(text[end - length : end], Candidates(features, opinions, links))


def add_topics(examples: Sequence[Example], joiner: str) -> None:
    """Fills in topics: a feature's own, and for opinion words, theirs together with their
    feature."""
    wanted: list[tuple[Spans, Ints, str]] = []
    for example in examples:
        features, opinions = example.answer.features, example.answer.opinions
        for choice in choose(example.answer):
            if choice.mass < _LEAST_TOPIC_MASS:
                continue
            places = [opinions.offsets[choice.opinion]]
            if choice.feature is not None:
                places.append(features.offsets[choice.feature])
                wanted.append((features, places[1], example.text[slice(*places[1])]))
            quotes = (example.text[start:end] for start, end in sorted(map(tuple, places)))
            wanted.append((opinions, places[0], joiner.join(quotes)))
    phrases = sorted({phrase.lower() for _, _, phrase in wanted})
    vectors = dict(zip(phrases, embed_texts(phrases), strict=True))
    for spans, (start, end), phrase in wanted:
        same_words = (spans.offsets[:, 0] < end) & (spans.offsets[:, 1] > start)
        spans.topics[same_words] = vectors[phrase.lower()]
