"""Puts each opinion under an aspect. The result depends only on its own review and the grouping."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from reviewlens.aspects.anchors import common_aspect_of_word, common_features, general_opinions
from reviewlens.aspects.grouping import IN_OTHER, IN_OVERALL, Grouping
from reviewlens.aspects.matrices import Indices
from reviewlens.aspects.mentions import Mention, reader_topics
from reviewlens.aspects.settings import AspectSettings
from reviewlens.aspects.topics import Vectors, topic_words, unit
from reviewlens.text.phrases import phrase_of

_NONE = -1
FEATURE_MARGIN = 0.1
"""A feature takes all its opinions with it, so it must be closer to an aspect than one of them."""


def opinion_topics(mentions: list[Mention], settings: AspectSettings) -> Vectors:
    """What each opinion is about, if its feature does not say: by its words, clause and reader."""
    words = topic_words().embed(mention.opinion.words for mention in mentions)
    clauses = topic_words().embed(phrase_of(m.clause, m.language).words for m in mentions)
    in_context = settings.reader_weight * reader_topics(mentions)
    return unit(words + in_context + settings.sentence_weight * clauses)


def place(mentions: list[Mention], grouping: Grouping, settings: AspectSettings) -> Indices:
    """Each mention's aspect, as an index into the grouping's."""
    least = settings.least_similarity
    named = _by_feature(mentions, grouping, settings, least + FEATURE_MARGIN)
    is_named = named > IN_OTHER
    beside = _beside(mentions, named, left_first=settings.scoring != "right-first")
    if settings.scoring in ("left-first", "right-first"):
        return np.select([is_named, beside != _NONE], [named, beside], IN_OTHER)
    scores = _closeness_to(opinion_topics(mentions, settings), grouping)
    scores += settings.association_weight * _associated(mentions, grouping)
    if settings.scoring == "combination":
        rows = np.flatnonzero(beside != _NONE)
        scores[rows, beside[rows]] += settings.adjacency_weight
    implied = np.where(scores.max(axis=1) >= least, scores.argmax(axis=1), IN_OTHER)
    if settings.scoring == "association":
        return implied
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
    named[rare] = nearest_aspects(keys, unit(topics), grouping, least)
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


def _kin(grouping: Grouping) -> dict[int | None, int]:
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
        found = (kin.get(common_aspect_of_word(word)) for word in free)
        aspects.append(next(filter(None, found), IN_OVERALL))
    return aspects


def _closeness_to(topics: Vectors, grouping: Grouping) -> Vectors:
    """(topics, aspects)."""
    columns = [(topics @ aspect.topics.T).max(axis=1, initial=-1) for aspect in grouping.aspects]
    return np.stack(columns, axis=1)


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
