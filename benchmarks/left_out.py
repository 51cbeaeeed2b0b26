"""The aspect figures with asqp_phone's and makeup's categories left out of training.

python benchmarks/left_out.py DATA

It trains the topic vectors again without them (half an hour to two hours), and does not use
the reader's topics, which learned from them too. Needs the train extra.
"""

import sys
import tempfile
from pathlib import Path

from reviewlens.aspects import topics
from reviewlens.aspects.anchors import anchors
from reviewlens.aspects.settings import AspectSettings
from reviewlens.evaluation.grouping import AspectTrials
from reviewlens.extraction.neural.engine import NeuralEngine
from reviewlens.training.rebuild import rebuild_topics

if __name__ == "__main__":
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "topic_words.npz")
        rebuild_topics(data, table, seed=0, left_out=["asqp_phone", "makeup"])
        topics.SHIPPED_TOPICS = table
        topics.topic_words.cache_clear()
        anchors.cache_clear()
        trials, settings = (
            AspectTrials(NeuralEngine(), data, "test"),
            AspectSettings(reader_weight=0),
        )
        for figure in (*trials.discovered(settings), *trials.names_given(settings)):
            print(f"{figure.set}, {figure.measure}: {figure.value:.3f}")
