"""A readable name for a group of terms."""

from collections import Counter
from collections.abc import Collection, Sequence

from reviewlens.aspects.anchors import common_features
from reviewlens.aspects.common import common_aspects
from reviewlens.text.phrases import Phrase, phrase_of

_USUAL_NAME_SHARE = 0.25


def name_of(
    phrases: Sequence[Phrase], reviews: Sequence[int], language: str, taken: Collection[str]
) -> str:
    """The commonest term, in the study's main language. A common aspect's usual name is preferred
    when reviewers use it at all often: "price" rather than "money"."""
    uses = Counter({phrase.key: count for phrase, count in zip(phrases, reviews, strict=True)})
    own = [phrase.text for phrase in phrases if phrase.language == language]
    others = [phrase.text for phrase in phrases if phrase.language != language]
    usual = []
    if common := common_features().get(phrases[0].key):
        name = common_aspects()[common].names[language]
        if not own or uses[phrase_of(name).key] >= _USUAL_NAME_SHARE * reviews[0]:
            usual.append(name)
    names = [*usual, *own, *others]
    names += [f"{names[0]} {number}" for number in range(2, len(taken) + 3)]
    return next(name for name in names if name.casefold() not in taken)
