"""A readable name for a group of terms."""

from collections.abc import Collection, Mapping, Sequence

from reviewlens.aspects.anchors import common_features
from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.matrices import Vectors
from reviewlens.aspects.meanings import blended_subjects
from reviewlens.text.languages import LANGUAGES
from reviewlens.text.phrases import Phrase, phrase_of

_USUAL_NAME_SHARE = 0.25
_SETTLED_NAME = 2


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
    own = sorted([phrases[leader], *phrases], key=lambda phrase: phrase.language != language)
    names = [phrase.text for phrase in own]
    known = common_features().get(phrases[leader].key)
    if common := known or int(blended_subjects(centre[None])[0]):
        usual = phrase_of(name := common_aspects()[common].names[language])
        # Implied uses count only where the leader is surely on the same subject.
        uses = sum(
            count if known else written.get(phrase.key, 0)
            for phrase, count in zip(phrases, reviews, strict=True)
            if phrase.key == usual.key
        )
        is_unfit = own[0].language != language or is_poor_name(own[0])
        is_chance = not known and reviews[leader] < _SETTLED_NAME
        if is_unfit or is_chance or uses >= _USUAL_NAME_SHARE * reviews[leader]:
            names.insert(0, name)
    names += [f"{names[0]} {number}" for number in range(2, len(taken) + 3)]
    return next(name for name in names if name.casefold() not in taken)


def is_poor_name(term: Phrase) -> bool:
    """A verb such as "received", unless it is as well known as "fit". "Learning" is a noun as
    well, as is a Chinese one such as 操控."""
    is_verb = term.language == "en" and LANGUAGES["en"].parts_of_speech(term.words) == ["verb"]
    return is_verb and not term.text.endswith("ing") and term.key not in common_features()
