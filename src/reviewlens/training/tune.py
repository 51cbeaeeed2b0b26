"""Tunes a shipped model on a user's own labels."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer

from reviewlens.evaluation.labelled import Labelled
from reviewlens.extraction.neural.model_folder import (
    SHIPPED,
    TOKENIZER,
    checksums_in,
    verified_manifest,
)
from reviewlens.text.languages import LANGUAGES
from reviewlens.training.calibrate import calibrate
from reviewlens.training.curriculum import Curriculum
from reviewlens.training.distil import add_topics
from reviewlens.training.export import export
from reviewlens.training.fit import Pace, fit
from reviewlens.training.recipes import Epoch
from reviewlens.training.restore import restored

_PACE = Pace(1e-4, head_rate=3e-4, batch_tokens=400)
_FEWEST_EPOCHS, _MOST_EPOCHS = 4, 15
_FEWEST_TO_CALIBRATE = 500


def tune(labelled: Sequence[Labelled], language: str, output: Path, seed: int) -> None:
    """Invented cases are mixed in, so that the model does not forget what the labels lack."""
    shipped = verified_manifest(SHIPPED / language)
    tokenizer = Tokenizer.from_file(str(SHIPPED / language / TOKENIZER))
    shuffled = random.Random(seed).sample(labelled, len(labelled))
    held = len(shuffled) // 5 if len(shuffled) >= _FEWEST_TO_CALIBRATE else 0
    curriculum = Curriculum(language, shuffled[held:])
    count = min(_MOST_EPOCHS, _FEWEST_EPOCHS + 600 // len(shuffled))
    epoch = Epoch(labelled=1, cases=20 + len(shuffled) // 2)
    epochs = [curriculum.examples(epoch, seed + number) for number in range(count)]
    add_topics([e for examples in epochs for e in examples], LANGUAGES[language].joiner)
    reader = restored(SHIPPED / language)
    checkpoint = output / "checkpoints" / f"{language}-tuned.safetensors"
    fit(reader, tokenizer, shipped.window, epochs, _PACE, checkpoint, seed)
    samples = [example.text for examples in epochs for example in examples][:400]
    export(reader, tokenizer, samples, shipped.window, output / language)
    if held:
        calibrate(output / language, shipped.window, shuffled[:held])
    else:
        replace(shipped, checksums=checksums_in(output / language)).save(output / language)
