"""Puts each opinion under an aspect. The result depends only on its own review and the grouping."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from reviewlens.aspects.anchors import common_aspect_of_word, common_features, general_opinions
from reviewlens.aspects.closeness import FEATURE_MARGIN, Closeness
from reviewlens.aspects.evidence import evidence
from reviewlens.aspects.grouping import IN_OTHER, IN_OVERALL, Grouping
from reviewlens.aspects.matrices import Indices, Vectors, best_of, capped
from reviewlens.aspects.mentions import Mention, clause_words, reader_topics
from reviewlens.aspects.settings import AspectSettings
from reviewlens.aspects.surroundings import LONG_CLAUSE
from reviewlens.aspects.topics import topic_words
from reviewlens.text.phrases import Phrase

_NONE = -1


def place(mentions: list[Mention], grouping: Grouping, settings: AspectSettings) -> Indices:
    """Each mention's aspect, as an index into the grouping's."""
    closeness = Closeness(grouping)
    if settings.scoring == "association":
        scores = closeness.unrivalled(_topics([m.opinion for m in mentions], mentions, settings))
        scores += settings.association_weight * _associated(mentions, grouping)
        return best_of(scores, settings.least_similarity, IN_OTHER)
    known = {key: at for at, aspect in enumerate(grouping.aspects) for key in aspect.features}
    listed = np.array([known.get(mention.feature.key, _NONE) for mention in mentions], np.int64)
    named = _with_rare_features(mentions, listed, closeness, settings)
    beside = _beside(mentions, named, left_first=settings.scoring != "right-first")
    if settings.scoring != "combination":
        return np.select([named > IN_OTHER, beside != _NONE], [named, beside], IN_OTHER)
    unsettled = np.flatnonzero(listed <= IN_OTHER)
    own = [mentions[at] for at in unsettled]
    scores = evidence(own, grouping, closeness, settings)
    scores += settings.association_weight * _associated(own, grouping)
    rows = np.flatnonzero(beside[unsettled] != _NONE)
    scores[rows, beside[unsettled][rows]] += settings.adjacency_weight
    # "Great zipper" praises something particular, even if it has no aspect of its own.
    scores[named[unsettled] >= IN_OTHER, IN_OVERALL] = -np.inf
    places = listed.copy()
    places[unsettled] = scores.argmax(axis=1)
    pruned = np.flatnonzero(listed == IN_OVERALL)
    places[[at for at in pruned if _judges_the_whole(mentions[at])]] = IN_OVERALL
    general = np.flatnonzero(places == IN_OVERALL)
    places[general] = _in_clause(mentions, general.tolist(), closeness.kin)
    return places


def _topics(phrases: list[Phrase], mentions: list[Mention], settings: AspectSettings) -> Vectors:
    words = topic_words().embed(phrase.words for phrase in phrases)
    return capped(words + settings.reader_weight * reader_topics(mentions))


def _judges_the_whole(mention: Mention) -> bool:
    """General words on a brand or the product. 支持华为 would otherwise be taken for support."""
    is_whole = mention.is_name or common_features().get(mention.feature.key) == IN_OVERALL
    return is_whole and mention.opinion.key in general_opinions()


def _with_rare_features(
    mentions: list[Mention], listed: Indices, closeness: Closeness, settings: AspectSettings
) -> Indices:
    """The aspect that each mention's feature names: `overall` if it is pruned, _NONE with none."""
    rare = [at for at in np.flatnonzero(listed == _NONE) if mentions[at].feature.key]
    features = [mentions[at].feature for at in rare]
    named = listed.copy()
    named[rare] = closeness.aspects_of(
        [feature.key for feature in features],
        _topics(features, [mentions[at] for at in rare], settings),
        settings.least_similarity + FEATURE_MARGIN,
    )
    return named


def _in_clause(mentions: list[Mention], general: list[int], kin: Mapping[int, int]) -> list[int]:
    """General words judge a well-known feature of their clause that nothing else judges, as in
    "great for the price". With none, they judge the product."""
    judged = {(m.sentence, word) for m in mentions for word in m.feature.words}
    aspects = []
    for mention in map(mentions.__getitem__, general):
        is_short = len(mention.clause) <= LONG_CLAUSE
        words = clause_words(mention.clause, mention.language) if is_short else ()
        free = (word for word in words if (mention.sentence, word) not in judged)
        found = (kin.get(common_aspect_of_word(word) or 0) for word in free)
        aspects.append(next(filter(None, found), IN_OVERALL))
    return aspects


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
