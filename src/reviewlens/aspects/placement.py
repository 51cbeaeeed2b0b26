"""Puts each opinion under an aspect. The result depends only on its own review and the grouping."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reviewlens.aspects.anchors import (
    anchors,
    common_aspect_of_word,
    common_features,
    general_opinions,
)
from reviewlens.aspects.grouping import IN_OTHER, IN_OVERALL, Grouping
from reviewlens.aspects.matrices import Indices, sums_by
from reviewlens.aspects.mentions import Mention, clause_topics, reader_topics
from reviewlens.aspects.settings import AspectSettings
from reviewlens.aspects.topics import Vectors, capped, topic_words
from reviewlens.text.phrases import phrase_of

_NONE = -1
_GENERAL = 0.7
_PLAIN = 0.6
"""How much of their context the plainest opinion words ignore."""
_LONG_CLAUSE = 100
_RIVAL_MARGIN = 0.3
"""What is so much closer to a common aspect, even one that the study lacks, is on no other."""
FEATURE_MARGIN = 0.2
"""A feature takes all its opinions with it, so it must be closer to an aspect than one of them."""


def opinion_topics(mentions: list[Mention], settings: AspectSettings, pruned: set[str]) -> Vectors:
    """What each opinion is about, if its feature does not say: by its words, the reader, its
    clause and the other judged clauses of its sentence. It is short where they say little."""
    words = topic_words().embed(mention.opinion.words for mention in mentions)
    clauses = clause_topics(mentions, pruned)
    own, sentence_of = np.unique([mention.sentence for mention in mentions], return_inverse=True)
    sentences = capped(sums_by(sentence_of, len(own), clauses))[sentence_of]
    # "Would recommend" is not on whatever else is judged around it, as in a text with no stops.
    is_general = words @ anchors()[0] >= _GENERAL
    opinions_in = Counter((mention.sentence, mention.clause) for mention in mentions)
    is_alone = np.array(
        [opinions_in[m.sentence, m.clause] == 1 and len(m.clause) < _LONG_CLAUSE for m in mentions],
        dtype=bool,
    )
    context = np.where(is_general[:, None], clauses * is_alone[:, None], clauses + sentences)
    # Plain words, such as "too heavy", are not outweighed by what stands around them.
    context *= 1 - _PLAIN * (words @ anchors()[1:].T).max(axis=1, keepdims=True).clip(0) ** 2
    in_context = settings.reader_weight * reader_topics(mentions)
    return capped(words + in_context + settings.sentence_weight * context)


def place(mentions: list[Mention], grouping: Grouping, settings: AspectSettings) -> Indices:
    """Each mention's aspect, as an index into the grouping's."""
    least = settings.least_similarity
    named = _by_feature(mentions, grouping, settings, least + FEATURE_MARGIN)
    is_named = named > IN_OTHER
    beside = _beside(mentions, named, left_first=settings.scoring != "right-first")
    if settings.scoring in ("left-first", "right-first"):
        return np.select([is_named, beside != _NONE], [named, beside], IN_OTHER)
    if settings.scoring == "association":  # by the opinion words alone
        settings = replace(settings, sentence_weight=0)
    topics = opinion_topics(mentions, settings, set(grouping.aspects[IN_OVERALL].features))
    if settings.scoring == "combination":
        # A feature with no aspect still counts: a big noise is not on size.
        unplaced = np.flatnonzero(named == IN_OTHER)
        features = topic_words().embed(mentions[at].feature.words for at in unplaced)
        topics[unplaced] = capped(topics[unplaced] + features)
    scores = _closeness_to(topics, grouping)
    scores += settings.association_weight * _associated(mentions, grouping)
    if settings.scoring == "combination":
        rows = np.flatnonzero(beside != _NONE)
        scores[rows, beside[rows]] += settings.adjacency_weight
    implied = np.where(scores.max(axis=1) >= least, scores.argmax(axis=1), IN_OTHER)
    if settings.scoring == "association":
        return implied
    # "Too high" says nothing of its subject, and so is on that of the feature beside it.
    is_vague = (implied == IN_OTHER) & ((topics @ anchors().T).max(axis=1) < least)
    implied = np.where(is_vague & (named != IN_OTHER) & (beside != _NONE), beside, implied)
    pruned = np.flatnonzero(named == IN_OVERALL)
    implied[[at for at in pruned if _judges_the_whole(mentions[at])]] = IN_OVERALL
    general = np.flatnonzero((implied == IN_OVERALL) & ~is_named)
    implied[general] = _in_clause(mentions, general.tolist(), grouping)
    # "Great zipper" praises something particular, even if it has no aspect of its own.
    implied[(named == IN_OTHER) & (implied == IN_OVERALL)] = IN_OTHER
    return np.where(is_named, named, implied)


def _judges_the_whole(mention: Mention) -> bool:
    """General words on a brand or the product. 支持华为 would otherwise be taken for support."""
    is_whole = mention.is_name or common_features().get(mention.feature.key) == IN_OVERALL
    return is_whole and mention.opinion.key in general_opinions()


def _by_feature(
    mentions: list[Mention], grouping: Grouping, settings: AspectSettings, least: float
) -> Indices:
    """The aspect that each mention's feature names: `overall` if it is pruned, _NONE with none."""
    known = {key: at for at, aspect in enumerate(grouping.aspects) for key in aspect.features}
    named = np.array([known.get(mention.feature.key, _NONE) for mention in mentions], np.int64)
    rare = [at for at in np.flatnonzero(named == _NONE) if mentions[at].feature.key]
    topics = topic_words().embed(mentions[at].feature.words for at in rare)
    topics += settings.reader_weight * reader_topics([mentions[at] for at in rare])
    keys = [mentions[at].feature.key for at in rare]
    named[rare] = nearest_aspects(keys, capped(topics), grouping, least)
    return named


def nearest_aspects(
    keys: Sequence[str], topics: Vectors, grouping: Grouping, least: float
) -> Indices:
    """Each feature's aspect, or `other` if none is close enough."""
    scores = _closeness_to(topics, grouping)
    nearest = np.where(scores.max(axis=1) >= least, scores.argmax(axis=1), IN_OTHER)
    if not grouping.is_closed:
        # A well-known feature goes with its kin, and is not forced elsewhere if it has none here:
        # "bass" must not take in "sound".
        kin = _kin(grouping)
        for at, key in enumerate(keys):
            if common := common_features().get(key):
                nearest[at] = kin.get(common, IN_OTHER)
    return nearest


def _kin(grouping: Grouping) -> dict[int, int]:
    """The first aspect that has a feature of each common aspect."""
    return {
        common_features()[key]: at
        for at, aspect in reversed(list(enumerate(grouping.aspects)))
        for key in aspect.features
        if at > IN_OTHER and common_features().get(key)
    }


def _in_clause(mentions: Sequence[Mention], general: list[int], grouping: Grouping) -> list[int]:
    """General words judge a well-known feature of their clause that nothing else judges, as in
    "great for the price". With none, they judge the product."""
    kin = _kin(grouping)
    judged = {(m.sentence, word) for m in mentions for word in m.feature.words}
    aspects = []
    for mention in map(mentions.__getitem__, general):
        free = (
            w
            for w in phrase_of(mention.clause, mention.language).words
            if (mention.sentence, w) not in judged
        )
        found = (kin.get(common_aspect_of_word(word) or 0) for word in free)
        aspects.append(next(filter(None, found), IN_OVERALL))
    return aspects


def _closeness_to(topics: Vectors, grouping: Grouping) -> Vectors:
    """(topics, aspects). A found aspect stands for the common ones that it has features of."""
    columns = [(topics @ aspect.topics.T).max(axis=1, initial=-1) for aspect in grouping.aspects]
    scores, to_common = np.stack(columns, axis=1), topics @ anchors().T
    for common, at in () if grouping.is_closed else _kin(grouping).items():
        scores[:, at] = np.maximum(scores[:, at], to_common[:, common])
    return np.where(scores >= to_common.max(axis=1, keepdims=True) - _RIVAL_MARGIN, scores, -1)


def _associated(mentions: Sequence[Mention], grouping: Grouping) -> Vectors:
    rows = {tie.key: 0 for tie in grouping.associations}
    rows = {key: row for row, key in enumerate(rows)}
    strengths = np.zeros((len(rows) + 1, len(grouping.aspects)), dtype=np.float32)
    for tie in grouping.associations:
        strengths[rows[tie.key], tie.aspect] = tie.strength
    return strengths[[rows.get(mention.opinion.key, -1) for mention in mentions]]


def _beside(mentions: Sequence[Mention], named: Indices, left_first: bool) -> Indices:
    """The aspect of the nearest named feature in each unnamed mention's sentence, or _NONE."""
    features = defaultdict(list)
    for mention, aspect in zip(mentions, named.tolist(), strict=True):
        if aspect > IN_OTHER:
            features[mention.sentence].append((mention.start, aspect))
    starts = {sentence: sorted(own) for sentence, own in features.items()}
    beside = np.full(len(mentions), _NONE)
    for at, mention in enumerate(mentions):
        if own := starts.get(mention.sentence):
            place = bisect_left(own, (mention.start, _NONE)) - left_first
            beside[at] = own[min(max(place, 0), len(own) - 1)][1]
    return beside
