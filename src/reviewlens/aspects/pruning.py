"""Finds the features that are no aspect: the product itself, names, vague words and fragments."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from reviewlens.aspects.anchors import anchors, common_features
from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.mentions import Mention
from reviewlens.aspects.terms import Terms
from reviewlens.aspects.topics import topic_words
from reviewlens.text.languages import LANGUAGES
from reviewlens.text.phrases import Phrase, phrase_of

Flags = NDArray[np.bool_]
Shares = NDArray[np.float64]

_NEVER_PRUNED = ("price", "quality", "customer service", "delivery")
_NEAR = 0.75
_LEAST_BOUNDARY_DEPENDENCY = 0.1
_POINTED_AT, _POINTED_AT_IF_COMMON = 0.08, 0.25
_LEADING_FEATURES = 8
_NAMED = 0.35
_CODE = re.compile(r"([a-z]{1,3} ?\d{1,4}|\d\.\d) ?[a-z]?")
"""A model's, such as "B8" or "XB 33", unless it has a plain subject, as "USB 3" has."""


def pruned(
    features: Terms,
    mentions: Sequence[Mention],
    products: Iterable[str],
    protected: Collection[str],
    least_power: float,
) -> Flags:
    """Which of `features` to prune. Their opinions are then treated as implicit."""
    topics = topic_words().embed(phrase.words for phrase in features.phrases)
    closeness = topics @ anchors().T
    common = np.array([common_features().get(key, -1) for key in features.keys], dtype=np.int64)
    is_common = common > 0
    ends_in_common = np.array(
        [bool(common_features().get(_stems(p)[-1])) for p in features.phrases], bool
    )
    is_specific = is_common | ends_in_common | (closeness[:, 1:].max(axis=1) >= _NEAR)
    is_vague = (common == 0) | (~is_specific & (closeness[:, 0] >= _NEAR))
    is_weak = characteristic_power(features) <= least_power
    is_fragment = boundary_dependency(features, mentions) < _LEAST_BOUNDARY_DEPENDENCY
    is_name = _share(features, mentions, lambda mention: mention.is_name) >= _NAMED
    is_code = np.array([bool(_CODE.fullmatch(p.text)) for p in features.phrases], dtype=bool)
    is_stray = np.array([_is_stray_character(p) for p in features.phrases], dtype=bool)
    kept = [index for index, a in enumerate(common_aspects()) if a.names["en"] in _NEVER_PRUNED]
    is_kept = np.isin(common, kept) | np.array([key in protected for key in features.keys], bool)
    # Shops stuff names with features, such as "big screen". Only most names show the product.
    in_names = _share_of_names(features, list(products))
    named = in_names > np.where(is_specific, 0.5, 0)
    is_pruned = (
        _is_the_product(features, mentions, named, is_common, is_specific, is_kept, is_vague)
        | is_vague
        | (is_stray & ~is_common)
        | (~is_specific & (is_weak | is_fragment | is_code))
        | (~is_common & ~ends_in_common & is_name & (closeness[:, 1:].max(axis=1) < 0.9))
    )
    return is_pruned & ~is_kept


def _is_stray_character(term: Phrase) -> bool:
    """As in "wasn t". One Chinese character, such as 汤, may be a whole noun."""
    return len(term.text) == 1 and (
        term.text.isascii() or LANGUAGES[term.language].parts_of_speech(term.words) != ["noun"]
    )


def _share(
    features: Terms,
    mentions: Sequence[Mention],
    test: Callable[[Mention], object],
    prior: float = 0,
) -> Shares:
    """The share of each feature's mentions that pass `test`, with one more that is `prior`."""
    named = np.flatnonzero(features.of_mention >= 0)
    passed = [bool(test(mentions[index])) for index in named.tolist()]
    owners = features.of_mention[named]
    hits = np.bincount(owners, weights=passed, minlength=len(features))
    return (hits + prior) / (np.bincount(owners, minlength=len(features)) + 1)


def _is_the_product(
    features: Terms,
    mentions: Sequence[Mention],
    is_in_names: Flags,
    is_common: Flags,
    is_specific: Flags,
    is_kept: Flags,
    is_vague: Flags,
) -> Flags:
    """Nouns that follow "this" or stand in a product's name, their synonyms, and their
    compounds."""
    pointed = _share(
        features, mentions, lambda m: LANGUAGES[m.language].points_at_product.search(m.before[-12:])
    )
    is_product = ~is_kept & (pointed >= np.where(is_common, _POINTED_AT_IF_COMMON, _POINTED_AT))
    # "This colour" is pointed at too, but the product is among the features named most.
    is_product[_LEADING_FEATURES:] &= ~is_common[_LEADING_FEATURES:]
    is_product |= ~is_common & is_in_names
    # Where reviewers never point at it, the product is the commonest noun that others point at.
    usual = [
        at
        for at, key in enumerate(features.keys[:_LEADING_FEATURES])
        if key in _product_nouns() and not is_common[at]
    ]
    if usual and features.reviews[usual[0]] >= features.reviews[is_product & ~is_vague].max(
        initial=2
    ):
        is_product[usual[0]] = True
    is_main = is_product & (
        features.reviews >= 0.05 * features.reviews[is_product & ~is_vague].max(initial=0)
    )
    is_main &= features.reviews > 1
    topics = topic_words().embed(phrase.words for phrase in features.phrases)
    is_product |= ~is_specific & ((topics @ topics[is_main].T).max(axis=1, initial=0) >= 0.85)
    heads = {
        key
        for key, flag in zip(features.keys, is_product & (features.reviews > 2), strict=True)
        if flag
    }
    return is_product | (
        ~is_common & np.array([_stems(p)[-1] in heads for p in features.phrases], bool)
    )


def _share_of_names(features: Terms, products: Sequence[str]) -> Shares:
    """Of the products' names, for the feature's rarest word."""
    uses = Counter(stem for name in products for stem in set(_stems(phrase_of(name))))
    least = [min(uses[stem] for stem in _stems(phrase)) for phrase in features.phrases]
    return np.array(least) / max(len(products), 1)


def _stems(phrase: Phrase) -> list[str]:
    return [LANGUAGES[phrase.language].stem(word) for word in phrase.words]


def boundary_dependency(features: Terms, mentions: Sequence[Mention]) -> Shares:
    """f(boundary + phrase) * f(phrase + boundary) / f(phrase)^2, smoothed (Su et al., 2008).

    Low for a piece of a longer term. Any word but a noun is a boundary, as is punctuation.
    """

    def is_boundary(mention: Mention, beside: str, side: int) -> bool:
        language = LANGUAGES[mention.language]
        if not beside or not beside[side].isalnum():
            return True
        words = language.words(beside)
        word = words[side:][:1] if words else []
        return language.parts_of_speech(word) != ["noun"] or word[0] in mention.opinion.words

    left = _share(features, mentions, lambda m: is_boundary(m, m.before[-20:].rstrip(" "), -1), 1)
    right = _share(features, mentions, lambda m: is_boundary(m, m.after[:20].lstrip(" "), 0), 1)
    return left * right


def characteristic_power(features: Terms) -> Shares:
    """A feature's share of this study's judged features, less its share in general reviews.

    A word that is judged in reviews of everything ("thing", "problem") only counts where it is far
    commoner than usual, so its general share is weighed several times over (IJIEEB 8(5), 2016).
    """
    general = np.array([_general_shares().get(key, 0) for key in features.keys])
    return features.reviews / max(features.reviews.sum(), 1) - 10 * general


@cache
def _general_shares() -> dict[str, float]:
    lines = (resources.files(__package__) / "data" / "general_features.tsv").read_text("utf-8")
    return {key: float(share) for key, share in (line.split("\t") for line in lines.splitlines())}


@cache
def _product_nouns() -> frozenset[str]:
    return frozenset(
        (resources.files(__package__) / "data" / "product_nouns.txt")
        .read_text("utf-8")
        .splitlines()
    )
