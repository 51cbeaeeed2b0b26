"""Learns a study's aspects from a sample of its opinions."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from reviewlens.aspects.anchors import anchors, common_features, opinion_words, subjects_of
from reviewlens.aspects.association import association_set
from reviewlens.aspects.closeness import FEATURE_MARGIN, Closeness
from reviewlens.aspects.clustering import first_clusters, with_certain
from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.constraints import beliefs
from reviewlens.aspects.contexts import embedded_contexts, pmi_contexts
from reviewlens.aspects.grouping import IN_OTHER, IN_OVERALL, Aspect, Grouping
from reviewlens.aspects.matrices import Indices, Vectors, capped, tally, unit
from reviewlens.aspects.meanings import anchor_meanings, word_meanings
from reviewlens.aspects.mentions import Mention, clause_topics, reader_topics
from reviewlens.aspects.promotion import promoted
from reviewlens.aspects.pruning import pruned
from reviewlens.aspects.reinforcement import Side, reinforce
from reviewlens.aspects.settings import AspectSettings
from reviewlens.aspects.terms import Terms, terms_of
from reviewlens.aspects.topics import topic_words
from reviewlens.records import OTHER, OVERALL
from reviewlens.text.phrases import Phrase, phrase_of

_MOST_TERMS = 1000
_FREQUENT_TERMS = 250
_CLAUSE_SHARE = 0.5
_IMPLIES, _MEANT = 0.8, 0.3
_OPINION_GROUP = 0.7
_FIRST = IN_OTHER + 1


def empty_grouping(own: Sequence[Aspect] = ()) -> Grouping:
    """With `own`, the user's aspects take the place of discovered ones."""
    return Grouping(
        [Aspect(OVERALL, anchors()[:1]), Aspect(OTHER, anchors()[:0]), *own], [], bool(own)
    )


def learn(
    mentions: list[Mention],
    known: Grouping,
    settings: AspectSettings,
    products: Iterable[str] = (),
    protected: Collection[str] = (),
    fewest: float = 0,
) -> Grouping:
    """`known` with new features, and new aspects where enough opinions fit none. Its own aspects
    keep their names, places and features. `protected` holds feature keys that are never pruned.
    A new aspect needs at least `fewest` reviews."""
    if not mentions:
        return known
    settled = {key: at for at, aspect in enumerate(known.aspects) for key in aspect.features}
    in_context = settings.reader_weight * reader_topics(mentions)
    in_context += _CLAUSE_SHARE * settings.sentence_weight * clause_topics(mentions)
    named = terms_of(mentions, [mention.feature for mention in mentions], in_context)
    flags = pruned(named, mentions, products, protected, settings.least_power)
    dropped = {
        k
        for k, flag in zip(named.keys, flags, strict=True)
        if settled.get(k, not flag) == IN_OVERALL
    }
    subjects = _subjects(mentions, dropped, in_context)
    features = terms_of(mentions, subjects, in_context, _MOST_TERMS)
    opinions = terms_of(mentions, [m.opinion for m in mentions], 0 * in_context, _MOST_TERMS)
    fixed = _known_places(features, known, settled, settings)
    clusters, groups = _cluster(features, opinions, mentions, fixed, settings)
    aspects = promoted(features, clusters, fixed, mentions, known, settings, fewest)
    aspects[IN_OVERALL] = replace(
        aspects[IN_OVERALL], features=sorted({*aspects[IN_OVERALL].features, *dropped})
    )
    places = {key: at for at, aspect in enumerate(aspects) for key in aspect.features}
    own = np.array([places.get(mention.feature.key, -1) for mention in mentions])
    ties = association_set(opinions, groups, own, len(aspects), settings.association_links)
    if known.is_closed:
        # A list's aspects are broad, so only its own features settle one: "colour" may be on
        # either the picture or the looks.
        aspects[_FIRST:] = known.aspects[_FIRST:]
    return Grouping(aspects, ties, known.is_closed)


def _subjects(
    mentions: list[Mention], dropped: set[str], in_context: Vectors
) -> list[Phrase | None]:
    """Each mention's feature or, failing one, the name of the common aspect that it
    plainly implies."""
    judged = [opinion_words(mention.opinion) for mention in mentions]
    words = topic_words().embed(judged)
    alone, together = (subjects_of(own, _IMPLIES) for own in (words, capped(words + in_context)))
    is_meant = (word_meanings().embed(judged) * anchor_meanings()[alone]).sum(axis=1) >= _MEANT
    implied = np.where((alone == together) & is_meant, alone, 0).tolist()
    subjects = []
    for mention, common in zip(mentions, implied, strict=True):
        name = common_aspects()[common].names[mention.language] if common else ""
        phrases = (mention.feature, phrase_of(name))
        subjects.append(next((p for p in phrases if p.key and p.key not in dropped), None))
    return subjects


def _content(terms: Terms, mentions: list[Mention], settings: AspectSettings) -> Vectors:
    parts = [settings.topic_weight**0.5 * terms.blended()]
    for weight, contexts in (
        (settings.pmi_weight, pmi_contexts),
        (settings.embedded_context_weight, embedded_contexts),
    ):
        if weight and len(terms):
            parts.append(weight**0.5 * contexts(terms, mentions))
    return unit(np.hstack(parts))


def _known_places(
    features: Terms, known: Grouping, settled: dict[str, int], settings: AspectSettings
) -> Indices:
    """The known aspect that each feature is in or close to, or -1."""
    least = settings.least_similarity + FEATURE_MARGIN if known.is_closed else settings.same_aspect
    nearest = Closeness(known).aspects_of(features.keys, features.topics, least)
    places = [settled.get(key, at) for key, at in zip(features.keys, nearest.tolist(), strict=True)]
    return np.array([place if place >= _FIRST else -1 for place in places], dtype=np.int64)


def _cluster(
    features: Terms,
    opinions: Terms,
    mentions: list[Mention],
    fixed: Indices,
    settings: AspectSettings,
) -> tuple[Indices, Indices]:
    """The cluster of each feature, and the group of each opinion phrase."""
    content = _content(features, mentions, settings)
    believed = with_certain(beliefs(features, content, mentions, settings), fixed)
    for similar in np.arange(settings.same_aspect, 1, 0.05):
        feature_side = _side(features, content, believed, fixed, similar)
        if not settings.count or len(set(feature_side.clusters)) > 2 * settings.count:
            break
    unconstrained = np.zeros((len(opinions), len(opinions)), dtype=np.float32)
    opinion_side = _side(
        opinions, opinions.topics, unconstrained, np.full(len(opinions), -1), _OPINION_GROUP
    )
    links = tally(features.of_mention, opinions.of_mention, (len(features), len(opinions)))
    feature_side, opinion_side = reinforce(feature_side, opinion_side, links, settings.alpha)
    return feature_side.clusters, opinion_side.clusters


def _side(
    terms: Terms, content: Vectors, believed: Vectors, fixed: Indices, similar: float
) -> Side:
    weights = np.sqrt(terms.reviews).astype(np.float32)
    # A well-known term, however rare, starts a cluster rather than being forced into another.
    is_common = np.array([bool(common_features().get(key)) for key in terms.keys], dtype=bool)
    frequent = np.flatnonzero((np.arange(len(terms)) < _FREQUENT_TERMS) | (fixed >= 0) | is_common)
    start = np.full(len(terms), -1)
    start[frequent] = first_clusters(
        content[frequent],
        weights[frequent],
        fixed[frequent],
        similar,
        believed[np.ix_(frequent, frequent)],
    )
    return Side(content, weights, start, believed, frequent)
