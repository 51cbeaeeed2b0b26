"""Decides which clusters of features become aspects."""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy import sparse

from reviewlens.aspects.anchors import anchors, common_features
from reviewlens.aspects.folding import folded
from reviewlens.aspects.grouping import IN_OTHER, IN_OVERALL, Aspect, Grouping
from reviewlens.aspects.matrices import Indices, Vectors, sums_by, tally, unit
from reviewlens.aspects.meanings import blended_subjects
from reviewlens.aspects.mentions import Mention
from reviewlens.aspects.naming import is_poor_name, name_of
from reviewlens.aspects.settings import AspectSettings
from reviewlens.aspects.shared_opinions import spoken_alike
from reviewlens.aspects.terms import Terms

EXAMPLES = 6
_MOST_ASPECTS = 26
_LATER_ASPECTS = 3
_LEAST_SHARE, _LEAST_SHARE_IF_FULL = 0.01, 0.02
_LEAST_OF_OPINIONS = 0.002
"""Long reviews touch on so much that a share of them is too easily reached."""
_STANDS_ALONE = 0.2
"""An aspect that this share of the reviews judge is never too thin."""
_COMMON_SUBJECT = 0.75
_MEMBER = 0.7
_VAGUE, _VAGUE_LEADER = 0.7, 20
_BINDING_REVIEWS = 3
_FIRST = IN_OTHER + 1


def promoted(
    features: Terms,
    clusters: Indices,
    fixed: Indices,
    mentions: list[Mention],
    known: Grouping,
    settings: AspectSettings,
    fewest: float,
) -> list[Aspect]:
    """The known aspects with their new features, then the new clusters that enough reviews
    judge. `fixed` has the known aspect of each feature, or -1."""
    count, reviews = clusters.max(initial=-1) + 1, len({m.review for m in mentions})
    blended, weights = features.blended(), np.sqrt(features.reviews[:, None])
    centres, blends = (
        unit(sums_by(clusters, count, own * weights)) for own in (features.topics, blended)
    )
    own = np.where((blended * blends[clusters]).sum(axis=1) >= _MEMBER, clusters, -1)
    owners = np.full(count, -1)
    owners[clusters[fixed >= 0][::-1]] = fixed[fixed >= 0][::-1]
    into = np.arange(count)
    if not (settings.count or known.is_closed):
        leaders = dict(zip(own[::-1].tolist(), features.phrases[::-1], strict=True))
        into = folded(
            blended_subjects(blends),
            blends,
            settings.shared_opinions
            * spoken_alike(mentions, np.append(own, -1)[features.of_mention], count),
            _judged(features, own, count, mentions),
            np.flatnonzero(owners < 0).tolist(),
            min(settings.least_reviews, _STANDS_ALONE * reviews),
            {cluster for cluster, leader in leaders.items() if is_poor_name(leader)},
        )
    joined = np.append(into, -1)[own]
    places = np.where(fixed >= 0, fixed, np.append(owners, -1)[joined])
    keys = np.array(features.keys, dtype=object)
    # Too little is known of a rare feature to bind its opinions, so each goes by its sentence.
    is_common = np.array([key in common_features() for key in keys], dtype=bool)
    binds = is_common | (features.reviews >= _BINDING_REVIEWS)
    aspects = [
        replace(aspect, features=sorted({*aspect.features, *keys[binds & (places == at)]}))
        for at, aspect in enumerate(known.aspects)
    ]
    new = np.where(places < 0, joined, -1)
    support = _judged(features, new, count, mentions).sign().sum(axis=1)
    least = max(2, fewest, _least_share(known) * reviews, _LEAST_OF_OPINIONS * len(mentions))
    least = 1 if settings.count else least
    written = Counter(key for key, _ in {(m.feature.key, m.review) for m in mentions})
    language = max(sorted(uses := Counter(m.language for m in mentions)), key=uses.__getitem__)
    for cluster in np.argsort(-support, kind="stable")[: _room(known, settings)]:
        members, centre = np.flatnonzero(new == cluster), centres[cluster]
        named = members[own[members] == cluster]
        if support[cluster] >= least and _is_subject(
            centre, blends[cluster], features.reviews[named[0]], least, reviews
        ):
            phrases, counts = [features.phrases[at] for at in named], features.reviews[named]
            taken = {aspect.name.casefold() for aspect in aspects}
            name = name_of(phrases, counts.tolist(), written, blends[cluster], language, taken)
            topics = np.vstack([centre, features.topics[members[:EXAMPLES]]])
            bound = {keys[members[0]], *keys[binds & (new == cluster)]}
            aspects.append(Aspect(name, topics, sorted(bound)))
    return aspects


def _judged(
    features: Terms, clusters: Indices, count: int, mentions: list[Mention]
) -> sparse.csr_array:
    """(clusters, reviews)."""
    reviews = [mention.review for mention in mentions]
    return tally(np.append(clusters, -1)[features.of_mention], reviews, (count, max(reviews) + 1))


def _is_subject(
    centre: Vectors, blended: Vectors, leader_reviews: int, least: float, reviews: int
) -> bool:
    """Rare terms that merely lie near each other are none."""
    # Little-known words gather near the general verdicts.
    is_vague = centre @ anchors()[IN_OVERALL] >= _VAGUE
    margin = min(_VAGUE_LEADER, _STANDS_ALONE * reviews) if is_vague else min(least / 2, 2)
    needed = least / 2 + margin
    return leader_reviews >= needed or bool(blended_subjects(blended[None], _COMMON_SUBJECT)[0])


def _least_share(known: Grouping) -> float:
    is_full = len(known.aspects) + _LATER_ASPECTS >= _MOST_ASPECTS
    return _LEAST_SHARE_IF_FULL if is_full else _LEAST_SHARE


def _room(known: Grouping, settings: AspectSettings) -> int:
    """A study that is full may still gain a few, or a new complaint could never show."""
    found = len(known.aspects) - _FIRST
    most = settings.count or max(_MOST_ASPECTS, found + _LATER_ASPECTS)
    return 0 if known.is_closed else max(most - found, 0)
