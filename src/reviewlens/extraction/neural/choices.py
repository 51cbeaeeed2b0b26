"""Chooses a window's opinions among its candidates."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewlens.extraction.neural.candidates import Candidates, Spans

_LEAST_MASS = 0.15
_SHARED_LINK = 0.5


class Choice(NamedTuple):
    """One opinion: indices into the candidates, and the chances that back it."""

    opinion: int
    feature: int | None
    polarity: int
    mass: float
    """The chance that there is an opinion here, wherever exactly its words start and end."""
    link: float
    polarity_chance: float
    is_shared: bool
    """Whether the same words judge another feature too."""


def choose(candidates: Candidates) -> Iterator[Choice]:
    opinions = [group for group in _rivals(candidates.opinions) if group.mass >= _LEAST_MASS]
    if not opinions:
        return
    features = _rivals(candidates.features)
    for group in opinions:
        best = group.members[0]
        polarities = candidates.opinions.polarity[best].tolist()
        polarity = polarities.index(max(polarities))
        linked = _features_of(candidates.links[best].tolist(), features)
        for feature, link in linked:
            chances = group.mass, link, polarities[polarity]
            yield Choice(best, feature, polarity, *chances, is_shared=len(linked) > 1)


class _Rivals(NamedTuple):
    """Spans that are readings of the same words, the likeliest first."""

    members: list[int]
    mass: float


def _rivals(spans: Spans) -> list[_Rivals]:
    offsets, chances = spans.offsets.tolist(), spans.chance.tolist()
    groups: list[list[int]] = []
    for index in sorted(range(len(chances)), key=chances.__getitem__, reverse=True):
        start, end = offsets[index]
        for group in groups:
            if start < offsets[group[0]][1] and offsets[group[0]][0] < end:
                group.append(index)
                break
        else:
            groups.append([index])
    return [_Rivals(group, min(1.0, sum(chances[i] for i in group))) for group in groups]


def _features_of(links: list[float], features: list[_Rivals]) -> list[tuple[int | None, float]]:
    """The likeliest feature or none, and any further feature that shares the opinion."""
    named = [
        (max(group.members, key=links.__getitem__), min(1.0, sum(links[i] for i in group.members)))
        for group in features
    ]
    strongest = max((link for _, link in named), default=0.0)
    if links[-1] >= strongest:
        return [(None, links[-1])]
    return [(index, link) for index, link in named if link >= min(strongest, _SHARED_LINK)]
