import random

import numpy as np

from reviewlens.aspects.matrices import unit
from reviewlens.aspects.word_table import WordTable
from reviewlens.training.invented_aspects import EXAMPLES, invented_kinds, lessons
from reviewlens.training.word_meanings import learned_meanings


def test_every_invented_aspect_has_a_name_and_examples():
    kinds = invented_kinds()
    assert {kind.language for kind in kinds} == {"en", "zh"}
    assert all(len(kind.aspects) > 3 for kind in kinds)
    assert all(a.names and a.features and a.clauses for kind in kinds for a in kind.aspects)


def test_training_draws_an_example_to_its_own_name():
    kinds = invented_kinds()[::30]
    lesson = next(lessons(kinds, [], random.Random(0)))
    words = sorted({w for p in lesson.names + lesson.examples + lesson.verdicts for w in p})
    rows = {word: row for row, word in enumerate(words)}
    start = unit(np.random.default_rng(0).normal(size=(len(words), 160)))

    def share_right(vectors):
        table = WordTable(rows, vectors)
        nearest = (table.embed(lesson.examples) @ table.embed(lesson.names).T).argmax(axis=1)
        return np.mean(nearest == np.arange(len(nearest)) // EXAMPLES)

    learned = learned_meanings(WordTable(rows, start), [lesson] * 30, seed=0, steps=30)
    assert share_right(start) < 0.3 < 0.7 < share_right(learned)
