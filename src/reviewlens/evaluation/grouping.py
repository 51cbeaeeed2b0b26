"""How well opinions are grouped into aspects, and what each method adds."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import comb
from pathlib import Path
from statistics import fmean
from typing import Any, get_args

from scipy.stats import spearmanr

from reviewlens.aspects.discovery import empty_grouping, learn
from reviewlens.aspects.mentions import Mention
from reviewlens.aspects.own_aspects import grouping_of
from reviewlens.aspects.placement import place
from reviewlens.aspects.settings import AspectSettings, Scoring
from reviewlens.evaluation import aspect_sets, chinese_sets, english_sets
from reviewlens.evaluation.aspect_sets import OPOSUM_DOMAINS, AspectSet, StarSet
from reviewlens.evaluation.reading import Figure
from reviewlens.extraction.engine import Engine
from reviewlens.records import OTHER, OVERALL

_CHANGES: list[dict[str, Any]] = [
    *({"alpha": alpha} for alpha in (1.0, 0.9, 0.7, 0.5, 0.3)),
    {"reader_weight": 0.0},
    {"pmi_weight": 0.2},
    {"embedded_context_weight": 0.2},
    {"topic_weight": 0.0, "pmi_weight": 1.0},
    {"topic_weight": 0.0, "embedded_context_weight": 1.0},
    *(
        {name: flag}
        for name in ("common_aspects", "shared_words", "synonyms", "semantic_classes", "paragraphs")
        for flag in (False, True)
    ),
    {"shared_opinions": False},
    {"least_reviews": 1},
    {"association_weight": 0.0},
    {"scoring": "association"},
    {"scoring": "left-first"},
]


def rand_indices(found: Sequence[Hashable], right: Sequence[Hashable]) -> tuple[float, float]:
    """The Rand index, and the same adjusted for chance (Hubert and Arabie, 1985)."""
    both, ours, theirs = (
        sum(comb(size, 2) for size in Counter(labels).values())
        for labels in (zip(found, right, strict=True), found, right)
    )
    pairs = max(comb(len(found), 2), 1)
    expected, most = ours * theirs / pairs, (ours + theirs) / 2
    adjusted = (both - expected) / (most - expected) if most > expected else 1.0
    return 1 - (ours + theirs - 2 * both) / pairs, adjusted


def aspects_of(
    mentions: list[Mention], settings: AspectSettings, names: Sequence[str] = ()
) -> list[str]:
    known = grouping_of({name: [] for name in names}) if names else empty_grouping()
    grouping = learn(mentions, known, settings)
    return [grouping.aspects[at].name for at in place(mentions, grouping, settings)]


class AspectTrials:
    """Reads each set once, to group it under any settings."""

    def __init__(self, engine: Engine, data: Path, split: str) -> None:
        self._engine, self._data, self._split = engine, data, split

    @cached_property
    def phones(self) -> AspectSet:
        whole = aspect_sets.labelled_set(
            self._engine, english_sets.asqp_phone(self._data, self._split)
        )
        return replace(
            whole, right={at: r for at, r in whole.right.items() if whole.mentions[at].is_named}
        )

    @cached_property
    def makeup(self) -> AspectSet:
        return aspect_sets.labelled_set(self._engine, chinese_sets.makeup(self._data, self._split))

    @cached_property
    def oposum(self) -> list[AspectSet]:
        return [
            aspect_sets.oposum(self._engine, self._data, name, self._split)
            for name in OPOSUM_DOMAINS
        ]

    def discovered(self, settings: AspectSettings) -> Iterator[Figure]:
        for name, sets in (
            ("asqp_phone", [self.phones]),
            ("makeup", [self.makeup]),
            ("OpoSum", self.oposum),
        ):
            indices = []
            for own in sets:
                found = aspects_of(own.mentions, settings)
                indices.append(
                    rand_indices(
                        [found[at] for at in own.right], [r[0] for r in own.right.values()]
                    )
                )
            count = sum(len(own.right) for own in sets)
            yield Figure(name, "Rand index", fmean(plain for plain, _ in indices), count)
            yield Figure(
                name, "adjusted Rand index", fmean(adjusted for _, adjusted in indices), count
            )

    def names_given(self, settings: AspectSettings) -> Iterator[Figure]:
        makeup = self.makeup
        implicit = {
            at: r
            for at, r in makeup.right.items()
            if not makeup.mentions[at].is_named and r != ["整体"]
        }
        for name, sets in (
            ("OpoSum", self.oposum),
            ("makeup, implicit", [replace(makeup, right=implicit)]),
        ):
            shares = []
            for own in sets:
                found = aspects_of(own.mentions, settings, own.names)
                shares.append(fmean(found[at] in right for at, right in own.right.items()))
            yield Figure(
                name, "accuracy, names given", fmean(shares), sum(len(own.right) for own in sets)
            )

    def figures(self) -> Iterator[Figure]:
        settings = AspectSettings()
        yield from self.discovered(settings)
        yield from self.names_given(settings)
        coverage = fmean(len(own.right) / own.cases for own in self.oposum)
        yield Figure(
            "OpoSum", "segments with an opinion", coverage, sum(own.cases for own in self.oposum)
        )
        if self._split == "test":
            yield from _scoring_figures(aspect_sets.car_posts(self._engine, self._data))
            yield from _star_figures("cars", aspect_sets.car_stars(self._engine, self._data))
            yield from _star_figures(
                "employers", aspect_sets.employer_stars(self._engine, self._data)
            )

    def method_figures(self) -> Iterator[Figure]:
        """The defaults, then each method changed alone."""
        default = AspectSettings()
        for change in [{}, *(c for c in _CHANGES if replace(default, **c) != default)]:
            label = ", ".join(f"{name}={value}" for name, value in change.items()) or "default"
            for figure in self.discovered(replace(default, **change)):
                if figure.measure.startswith("adjusted"):
                    yield figure._replace(measure=f"{figure.measure}: {label}")


def _scoring_figures(posts: AspectSet) -> Iterator[Figure]:
    """The count is of opinions that were given an aspect."""
    for scoring in get_args(Scoring):
        found = aspects_of(posts.mentions, AspectSettings(scoring=scoring), posts.names)
        right = [
            found[at] in names
            for at, names in posts.right.items()
            if found[at] not in (OVERALL, OTHER)
        ]
        yield Figure("car posts", f"aspect is its post's: {scoring}", fmean(right), len(right))


def _star_figures(name: str, own: StarSet) -> Iterator[Figure]:
    """Each review's net opinion of an aspect, against the stars that it gave that aspect."""
    found = aspects_of(
        own.mentions, AspectSettings(), sorted({n for stars in own.stars for n in stars})
    )
    nets: Counter[tuple[int, str]] = Counter()
    for mention, aspect, sign in zip(own.mentions, found, own.signs, strict=True):
        nets[mention.review, aspect] += sign
    pairs = [
        (net, own.stars[review][aspect])
        for (review, aspect), net in nets.items()
        if aspect in own.stars[review]
    ]
    good = [net > 0 for net, stars in pairs if net and stars >= own.worst_good]
    bad = [net < 0 for net, stars in pairs if net and stars <= own.best_bad]
    yield Figure(
        name,
        "balanced accuracy against stars",
        (fmean(good) + fmean(bad)) / 2,
        len(good) + len(bad),
    )
    correlation = float(spearmanr(*zip(*pairs, strict=True)).statistic)
    yield Figure(name, "rank correlation with stars", correlation, len(pairs))
