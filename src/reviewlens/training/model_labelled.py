"""What the shipped reader finds in the training texts."""

from collections.abc import Iterator
from pathlib import Path

from reviewlens.evaluation.reading import read_texts
from reviewlens.extraction.neural.engine import NeuralEngine
from reviewlens.records import Reading, Review
from reviewlens.training import corpus

_LONGEST = 2000


def read_corpus(data: Path, language: str, characters: int) -> Iterator[tuple[Review, Reading]]:
    """Up to so many characters of each source, so that no kind of product outweighs the rest."""
    sources = corpus.unlabelled_sources(data, language)
    for name in corpus.LABELLED[language]:
        sources.append([item.text for item in corpus.training_split(data, language, name)])
    for texts in sources:
        read = read_texts(NeuralEngine(), corpus.sample_of(texts, characters, _LONGEST, seed=0))
        yield from (pair for pair in read if pair[1].language == language)
