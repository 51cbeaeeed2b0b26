"""The food set, labelled again in the product's way. Its complaints are richer than makeup's."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reviewlens.evaluation.labelled import Labelled
from reviewlens.records import Opinion, Span
from reviewlens.training import corpus

_ADVERBS = re.compile(
    "(很|不|还|挺|太|非常|又|有点|特别|超级?|最|比较|更|真的?|也|都|这么|那么|蛮|十分|会|就|是|才|要|有些|稍微|够)+"
)
_CLAUSE = re.compile(r"\w+")
_ADVERTISING = re.compile("功效|成分")
_INTENTIONS = re.compile("忠诚度|复购|购物意愿")
_ONLOOKERS = re.compile("受众群体|场景|竞品对比")
_LONGEST = 200


def recast_labels(data: Path, language: str) -> list[Labelled]:
    if "food" not in corpus.LABELLED[language]:
        return []
    food, makeup = (corpus.training_split(data, language, name) for name in ("food", "makeup"))
    return list(recast_food(food, makeup))


def recast_food(food: Sequence[Labelled], makeup: Sequence[Labelled]) -> Iterator[Labelled]:
    """Less the advertisements. The set passes over general remarks, so makeup's are filled in."""
    remarks = Counter(
        (opinion.words.of(item.text), opinion.polarity)
        for item in makeup
        for opinion in item.opinions
        if opinion.words and not opinion.feature
    )
    polarity_of = dict(remark for remark, count in reversed(remarks.most_common()) if count > 1)
    for item in food:
        if len(item.text) > _LONGEST or any(map(_ADVERTISING.search, item.categories)):
            continue
        opinions = [
            _recast(opinion, item.text, category)
            for opinion, category in zip(item.opinions, item.categories, strict=True)
            if not _INTENTIONS.search(category)
        ]
        taken = [span for own in opinions for span in (own.feature, own.words) if span]
        for clause in _CLAUSE.finditer(item.text):
            span = Span(*clause.span())
            if clause[0] in polarity_of and not any(map(span.overlaps, taken)):
                opinions.append(Opinion(None, span, polarity_of[clause[0]]))
        yield Labelled(item.text, tuple(opinions))


def _recast(opinion: Opinion, text: str, category: str) -> Opinion:
    """The set calls 好吃 the feature of 很好吃, and 孩子 that of 孩子喜欢. Neither names one."""
    feature, words = opinion.feature, opinion.words
    if feature and words and _ADVERBS.fullmatch(words.of(text)):
        is_adjacent = 0 <= feature.start - words.end <= 2
        whole = Span(words.start if is_adjacent else feature.start, feature.end)
        return replace(opinion, feature=None, words=whole)
    return replace(opinion, feature=None) if _ONLOOKERS.search(category) else opinion
