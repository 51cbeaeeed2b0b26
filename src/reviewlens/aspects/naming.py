"""A readable name for a group of terms."""

from collections.abc import Collection, Mapping, Sequence

from reviewlens.aspects.anchors import common_features, subjects_of
from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.matrices import Vectors
from reviewlens.text.phrases import Phrase, phrase_of

_USUAL_NAME_SHARE = 0.25


def name_of(
    phrases: Sequence[Phrase],
    reviews: Sequence[int],
    written: Mapping[str, int],
    centre: Vectors,
    language: str,
    taken: Collection[str],
) -> str:
    """The term that reviewers write most, in the study's main language. A common aspect's usual
    name is preferred when it is at all common: "price" rather than "money".

    reviews: how many name or imply each term, the most first. written: how many name it, by key.
    """
    leader = max(range(len(phrases)), key=lambda at: written.get(phrases[at].key, 0))
    if written.get(phrases[leader].key, 0) < _USUAL_NAME_SHARE * reviews[0]:
        leader = 0
    phrases_first = [phrases[leader], *phrases]
    own = [phrase.text for phrase in phrases_first if phrase.language == language]
    others = [phrase.text for phrase in phrases_first if phrase.language != language]
    uses = written
    if common := common_features().get(phrases[leader].key):
        uses = {phrase.key: count for phrase, count in zip(phrases, reviews, strict=True)}
    usual = []
    if common := common or int(subjects_of(centre[None])[0]):
        name = common_aspects()[common].names[language]
        is_used = any(phrase.key == phrase_of(name).key for phrase in phrases) and (
            uses.get(phrase_of(name).key, 0) >= _USUAL_NAME_SHARE * reviews[leader]
        )
        if is_used or not own:
            usual.append(name)
    names = [*usual, *own, *others]
    names += [f"{names[0]} {number}" for number in range(2, len(taken) + 3)]
    return next(name for name in names if name.casefold() not in taken)
