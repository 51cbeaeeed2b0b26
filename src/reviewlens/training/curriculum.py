"""The examples of each epoch, and the texts for a teacher to label."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

from reviewlens.evaluation.labelled import Labelled
from reviewlens.text.languages import LANGUAGES, language_of
from reviewlens.training import corpus
from reviewlens.training.augment import in_groups, joined
from reviewlens.training.cases import invented_cases
from reviewlens.training.lessons import Example, example_of
from reviewlens.training.recipes import RECIPES, Epoch

Item = TypeVar("Item")

_SENTENCE_SETS = {"memd": 4, "oats": 4}
"""Sets of single sentences, and how many neighbours to join into a text of a review's length."""


def share_of(items: Sequence[Item], share: float, chooser: random.Random) -> list[Item]:
    return chooser.sample(items, int(share * len(items)))


@dataclass(frozen=True, slots=True)
class Curriculum:
    language: str
    labelled: Sequence[Labelled]
    other_sets: Sequence[Example] = ()
    taught: Sequence[Example] = ()

    def examples(self, epoch: Epoch, seed: int) -> list[Example]:
        chooser, recipe = random.Random(seed), RECIPES[self.language]
        labelled = share_of(self.labelled, epoch.labelled, chooser)
        cases = list(invented_cases(self.language, epoch.cases, seed))
        if recipe.joins_labelled:
            texts = list(in_groups(labelled + cases, (1, 1, 1, 2, 3), recipe.stop, chooser))
        else:
            # A quarter of the invented sentences stand inside real reviews, and the rest alone.
            inside = min(len(cases) // 4, len(labelled))
            pairs = zip(labelled[:inside], cases[:inside], strict=True)
            texts = [joined(chooser.sample(pair, 2), recipe.stop) for pair in pairs]
            texts += labelled[inside:]
            texts += in_groups(cases[inside:], (1, 1, 2, 3), recipe.stop, chooser)
        return [
            *map(example_of, texts),
            *share_of(self.other_sets, epoch.other_sets, chooser),
            *share_of(self.taught, epoch.taught, chooser),
        ]


def other_set_examples(data: Path, language: str, seed: int) -> list[Example]:
    return [
        example_of(item, convention)
        for convention, (name, share) in enumerate(RECIPES[language].other_sets.items(), 1)
        for item in share_of(
            corpus.training_split(data, language, name), share, random.Random(seed)
        )
    ]


def unlabelled_texts(data: Path, language: str, seed: int) -> list[str]:
    """As the engine would see them. Shouting is lowered, as a teacher may mind letter case."""
    sources = corpus.unlabelled_sources(data, language)
    for name in corpus.LABELLED[language]:
        own = [item.text for item in corpus.training_split(data, language, name)]
        step = _SENTENCE_SETS.get(name, 1)
        sources.append([" ".join(own[start : start + step]) for start in range(0, len(own), step)])
    texts = [
        LANGUAGES[language].plain(text).text
        for text in chain(*sources)
        if len(text) <= RECIPES[language].longest_unlabelled and language_of(text) == language
    ]
    random.Random(seed).shuffle(texts)
    return [text.lower() if text.isupper() else text for text in texts]
