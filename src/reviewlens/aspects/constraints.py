"""What is believed of pairs of terms before clustering: +1 must link, -1 cannot."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from reviewlens.aspects.anchors import common_features
from reviewlens.aspects.matrices import Vectors, bags, tally, unit
from reviewlens.aspects.meanings import word_meanings
from reviewlens.aspects.mentions import Mention
from reviewlens.aspects.settings import AspectSettings
from reviewlens.aspects.terms import Terms
from reviewlens.text.languages import LANGUAGES
from reviewlens.text.wordnet import compatible_classes, senses_of

_COMMON_BELIEF = 0.95
_CLASS_BELIEF = 0.5
_PARAGRAPH_BELIEF = 0.5
_PROMINENT = 0.2
_SYNONYM = 0.85


def beliefs(
    terms: Terms, content: Vectors, mentions: Sequence[Mention], settings: AspectSettings
) -> Vectors:
    """(terms, terms). A must-link is believed as far as the two terms' content agrees in this
    study, so "battery life" holds to "battery power", but not "signal quality" to "picture
    quality".
    """
    agreement = np.clip(content @ content.T, 0, 1)
    must, cannot = np.zeros_like(agreement), np.zeros_like(agreement)
    if settings.shared_words:
        stems = (
            map(LANGUAGES[p.language].stem, set(p.words) - LANGUAGES[p.language].stop_words)
            for p in terms.phrases
        )
        must = np.maximum(must, _sharing(stems) * agreement**2)
    if settings.synonyms:
        must = np.maximum(must, _sharing(senses_of(key).synsets for key in terms.keys) * agreement)
    if settings.paragraphs:
        must = np.maximum(must, _PARAGRAPH_BELIEF * _paragraph_ties(terms, mentions))
    if settings.semantic_classes:
        cannot = _CLASS_BELIEF * _incompatible(terms.keys)
    if settings.common_aspects:
        common = np.array([common_features().get(key, 0) for key in terms.keys])
        cannot[np.outer(common, common).astype(bool) & (common[:, None] != common)] = _COMMON_BELIEF
    cannot[_prominent_apart(terms, mentions, settings) & (must == 0)] = _COMMON_BELIEF
    stronger = np.where(must >= cannot, must, -cannot).astype(np.float32)
    np.fill_diagonal(stronger, 0)
    return stronger


def _prominent_apart(
    terms: Terms, mentions: Sequence[Mention], settings: AspectSettings
) -> NDArray[np.bool_]:
    """What so many reviews name is worth its own aspect, unless it only names another anew."""
    reviews = len({mention.review for mention in mentions})
    is_prominent = terms.reviews >= max(_PROMINENT * reviews, settings.least_reviews)
    is_common = np.array([key in common_features() for key in terms.keys], dtype=bool)
    meanings = unit(word_meanings().embed(phrase.words for phrase in terms.phrases))
    is_same = np.outer(is_common, is_common) | (meanings @ meanings.T >= _SYNONYM)
    return np.outer(is_prominent, is_prominent) & ~is_same


def _sharing(rows: Iterable[Iterable[Hashable]]) -> Vectors:
    counts, _ = bags(rows)
    return (counts @ counts.T).sign().toarray()


def _incompatible(keys: Sequence[str]) -> Vectors:
    """Nouns of classes that no word has together, or with no ancestor in common (Su et
    al., 2008)."""
    senses = [senses_of(key) for key in keys]
    counts, classes = bags(own.classes for own in senses)
    allowed = np.array(
        [[(a, b) in compatible_classes() for b in classes] for a in classes], np.float32
    )
    compatible = counts @ (counts @ allowed.reshape(len(classes), len(classes))).T > 0
    known = np.array([bool(own.classes) for own in senses])
    related = compatible & (_sharing(own.branches for own in senses) > 0)
    return (np.outer(known, known) & ~related).astype(np.float32)


def _paragraph_ties(terms: Terms, mentions: Sequence[Mention]) -> Vectors:
    """Paragraphs shared, over each term's own, weighted by how many reviews show the pair."""

    def shared(units: list[int]) -> Vectors:
        present = tally(terms.of_mention, units, (len(terms), max(units) + 1)).sign()
        return (present @ present.T).toarray()

    paragraphs, reviews = (
        shared([m.paragraph for m in mentions]),
        shared([m.review for m in mentions]),
    )
    own = np.maximum(paragraphs.diagonal(), 1)
    return paragraphs / np.sqrt(np.outer(own, own)) * reviews / (reviews + 2)
