import random

import numpy as np

from reviewlens.aspects.matrices import unit
from reviewlens.aspects.meanings import word_meanings


def test_the_nearest_word_is_the_best_of_a_phrase_s_single_words():
    table, chooser = word_meanings(), random.Random(0)
    words = [*chooser.sample(sorted(table.rows), 50), "zzqx"]
    phrases = [[], *(chooser.choices(words, k=chooser.randrange(4)) for _ in range(200)), []]
    targets = unit(table.embed([["battery"], ["价格"]]))
    expected = [
        (table.embed([word] for word in [*phrase, "zzqx"]) @ targets.T).max(axis=0)
        for phrase in phrases
    ]
    assert np.allclose(table.nearest_word(phrases, targets), expected, atol=1e-5)


def test_phrases_of_unknown_words_are_near_nothing():
    targets = word_meanings().embed([["battery"]])
    assert word_meanings().nearest_word([["zzqx"], []], targets).tolist() == [[0], [0]]
