"""The aspect figures with asqp_phone's and makeup's categories left out of training.

python benchmarks/left_out.py DATA

It trains the topic vectors again without them (about ten minutes), and does not use the reader's
topics, which learned from them too. Needs the train extra.
"""

import sys
import tempfile
from pathlib import Path

from reviewlens.aspects import topics
from reviewlens.aspects.settings import AspectSettings
from reviewlens.evaluation.grouping import AspectTrials
from reviewlens.extraction.neural.engine import NeuralEngine
from reviewlens.training.topic_table import write_topic_table
from reviewlens.training.topic_teacher import train_topic_teacher

if __name__ == "__main__":
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        topics.SHIPPED_TOPICS = Path(scratch, "topic_words.npz")
        teacher = train_topic_teacher(data, seed=0, left_out=["asqp_phone", "makeup"])
        write_topic_table(teacher, data, topics.SHIPPED_TOPICS)
        trials, settings = (
            AspectTrials(NeuralEngine(), data, "test"),
            AspectSettings(reader_weight=0),
        )
        for figure in (*trials.discovered(settings), *trials.names_given(settings)):
            print(f"{figure.set}, {figure.measure}: {figure.value:.3f}")
