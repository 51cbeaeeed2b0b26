import numpy as np

from reviewlens.aspects.topics import topic_words
from reviewlens.training.word_meanings import word_meanings


def test_a_vague_word_weighs_less_than_a_particular_one_and_a_pair_nothing():
    table = topic_words()
    entries = [*list(table.rows)[::100], "battery", "very", "battery life", "电池"]
    topics = table.vectors[[table.rows[entry] for entry in entries]]

    def pretrained(words):
        return np.random.default_rng(0).normal(size=(len(words), 80)).astype(np.float32)

    lengths = np.linalg.norm(word_meanings(pretrained, entries, topics), axis=1)
    battery, very, pair, chinese = lengths[-4:]
    assert min(battery, chinese) > 1.5 * very > pair == 0
