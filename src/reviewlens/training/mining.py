"""Mines the rules engine's patterns and mappings from labels (Liu, Hu and Cheng, 2005)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from reviewlens.evaluation.labelled import Labelled
from reviewlens.extraction.pros_and_cons import segments_of
from reviewlens.extraction.rules.patterns import Pattern, Unit, units_of
from reviewlens.records import Polarity, Span
from reviewlens.text.language import Language

_LEAST_SUPPORT = 0.01
_LEAST_CONFIDENCE = 0.5
_LONGEST_EXAMPLE = 6
_MOST_EXAMPLES = 6000


class Segment(NamedTuple):
    units: list[Unit]
    feature: int


def short_segments(
    labelled: Iterable[Labelled], polarity: Polarity, language: Language
) -> Iterator[Segment]:
    """Segments like those under Pros or Cons: short, with one opinion. Where that is implicit, its
    last content word indicates the feature, as "heavy" or the "use" of "easy to use" do."""
    for item in labelled:
        for segment in segments_of(item.text, Span(0, len(item.text))):
            own = [opinion for opinion in item.opinions if opinion.extent.overlaps(segment)]
            if len(own) == 1 and own[0].polarity == polarity:
                marked = (own[0].feature or own[0].extent).shifted(-segment.start)
                units = units_of(segment.of(item.text), language)
                inside = [
                    at
                    for at, unit in enumerate(units)
                    if unit.span.overlaps(marked) and unit.tag != "other"
                ]
                is_sentence = bool(units) and units[0].stem in language.stop_words
                if (
                    inside
                    and 1 < len(units) <= _LONGEST_EXAMPLE
                    and not (is_sentence and own[0].feature is None)
                ):
                    yield Segment(units, inside[-1])


def mine_patterns(segments: Sequence[Segment]) -> list[Pattern]:
    """Association rules over the 3-grams around each feature, with their word order restored, then
    kept by how often they find the right word. The most confident comes first."""
    segments = segments[:: len(segments) // _MOST_EXAMPLES + 1]
    support = Counter(elements for segment in segments for elements in set(_itemsets(segment)))
    patterns = []
    for elements, count in sorted(support.items()):
        if count >= max(2, _LEAST_SUPPORT * len(segments)):
            found = ((Pattern(elements, 0).feature_in(units), right) for units, right in segments)
            outcomes = [place == right for place, right in found if place is not None]
            patterns.append(Pattern(elements, round(sum(outcomes) / (len(outcomes) + 1), 3)))
    kept = [pattern for pattern in patterns if pattern.confidence >= _LEAST_CONFIDENCE]
    return sorted(kept, key=lambda pattern: -pattern.confidence)


def _itemsets(segment: Segment) -> Iterator[tuple[str, ...]]:
    """Every rule that one of the feature's 3-grams supports: each neighbour as its stem, as its
    tag, or left out. Keeping the items in order does the work of numbering repeated tags."""
    choices = [["^", None], *([u.stem, f"<{u.tag}>", None] for u in segment.units), ["$", None]]
    slot = segment.feature + 1
    choices[slot] = [segment.units[segment.feature].slot]
    for first in range(max(slot - 2, 0), min(slot, len(choices) - 3) + 1):
        for items in product(*choices[first : first + 3]):
            if len(elements := tuple(filter(None, items))) > 1:
                yield elements


def mine_mappings(
    labelled: Iterable[Labelled], language: Language, least_count: int
) -> dict[str, str]:
    """Rules from an opinion word to the one feature that it is mostly said of: tangled → cable."""
    pairs: Counter[tuple[str, str]] = Counter()
    uses: Counter[str] = Counter()
    for item in labelled:
        for opinion in item.opinions:
            words = language.term_words(opinion.words.of(item.text)) if opinion.words else []
            if len(words) == 1:
                uses[words[0]] += 1
                if opinion.feature and (
                    named := language.term_words(opinion.feature.of(item.text))
                ):
                    pairs[words[0], language.joiner.join(named)] += 1
    return {
        word: feature
        for (word, feature), count in sorted(pairs.items())
        if count >= least_count and count > 0.6 * uses[word]
    }
