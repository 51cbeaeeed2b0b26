"""The papers' two ways to describe a term by the words around it."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from reviewlens.aspects.matrices import Vectors, bags, tally, unit
from reviewlens.aspects.mentions import Mention
from reviewlens.aspects.terms import Terms
from reviewlens.aspects.topics import topic_words
from reviewlens.text.languages import LANGUAGES
from reviewlens.text.sentences import clause_ends

_SIZE = 64
_WINDOW = 2


def pmi_contexts(terms: Terms, mentions: Sequence[Mention]) -> Vectors:
    """PMI with the two content words on each side in the clause, with their parts of speech, and
    with the words inside the phrase (Su et al., 2008)."""
    counts = sparse.coo_array(_by_term(terms, bags(map(_window, mentions))[0]))
    expected = (
        counts.sum(axis=1)[counts.row] * counts.sum(axis=0)[counts.col] / max(counts.sum(), 1)
    )
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    return _reduced(counts)


def _window(mention: Mention) -> Iterator[tuple[str, str]]:
    language = LANGUAGES[mention.language]
    before = mention.before[max(clause_ends(mention.before), default=0) :]
    after = mention.after[: min(clause_ends(mention.after), default=None)]
    words = _content_words(mention, before)[-_WINDOW:] + _content_words(mention, after)[:_WINDOW]
    yield from (("beside", language.stem(word)) for word in words)
    yield from (("tag", tag) for tag in language.parts_of_speech(words))
    yield from (("inside", language.stem(word)) for word in _content_words(mention, mention.quote))


def embedded_contexts(terms: Terms, mentions: Sequence[Mention]) -> Vectors:
    """Every word of every sentence that a term is in, weighted by the cosine of their embeddings
    (Information Sciences 367-368, 2016)."""
    counts, words = bags(_content_words(m, m.before + m.quote + m.after) for m in mentions)
    by_term = sparse.coo_array(_by_term(terms, counts))
    own = topic_words().embed(phrase.words for phrase in terms.phrases)
    others = topic_words().embed([str(word)] for word in words)
    cosines = (own[by_term.row] * others[by_term.col]).sum(axis=1)
    by_term.data = np.log1p(by_term.data) * np.maximum(cosines, 0)
    return _reduced(by_term)


def _content_words(mention: Mention, text: str) -> list[str]:
    language = LANGUAGES[mention.language]
    return [word for word in language.words(text) if word not in language.stop_words]


def _by_term(terms: Terms, per_mention: sparse.csr_array) -> sparse.csr_array:
    count = len(terms.of_mention)
    return tally(terms.of_mention, np.arange(count), (len(terms), count)) @ per_mention


def _reduced(rows: sparse.coo_array) -> Vectors:
    """Short dense vectors with nearly the same cosines."""
    products = (rows @ rows.T).toarray()
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-9))
    values, axes = np.linalg.eigh(products / np.outer(lengths, lengths))
    return unit(axes[:, -_SIZE:] * np.sqrt(np.maximum(values[-_SIZE:], 0)))
