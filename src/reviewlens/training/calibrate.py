"""Fits a model's confidence and its cut-off on dev data."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from reviewlens.evaluation.labelled import Labelled
from reviewlens.evaluation.scoring import matched
from reviewlens.extraction.neural.choices import Choice, choose
from reviewlens.extraction.neural.confidence import UNCALIBRATED, confidence_of, evidence_of
from reviewlens.extraction.neural.model_folder import TOKENIZER, Manifest, checksums_in
from reviewlens.extraction.neural.onnx_network import OnnxNetwork
from reviewlens.extraction.neural.reader import TextReader
from reviewlens.records import Opinion, Span

_FLAT = 0.003
_CUT_OFFS = np.arange(0.2, 0.6, 0.01)


def calibrate(folder: Path, window: int, dev: Sequence[Labelled]) -> Manifest:
    """Completes an exported folder with its manifest. It measures the int8 graphs themselves."""
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    reader = TextReader(OnnxNetwork(folder, 1), tokenizer, window, UNCALIBRATED, 0)
    found: list[list[tuple[Choice, Opinion]]] = [[] for _ in dev]
    for own, candidates in reader.candidates([item.text for item in dev]):
        found[own.text_index] += [(c, reader.opinion_of(c, candidates)) for c in choose(candidates)]
    choices = [choice for pairs in found for choice, _ in pairs]
    right = np.concatenate(
        [
            matched([opinion for _, opinion in pairs], item.opinions, Span.overlaps)
            for pairs, item in zip(found, dev, strict=True)
        ]
    )
    weights = UNCALIBRATED
    if 0 < right.sum() < len(right):
        regression = LogisticRegression(fit_intercept=False).fit(
            list(map(evidence_of, choices)), right
        )
        weights = regression.coef_[0].round(4).tolist()
    kept = np.array([confidence_of(choice, weights) for choice in choices]) >= _CUT_OFFS[:, None]
    f1 = (
        2
        * (kept & (right > 0)).sum(axis=1)
        / (kept.sum(axis=1) + sum(len(item.opinions) for item in dev))
    )
    # F1 is nearly flat around its peak. The lowest cut-off on that flat loses the fewest opinions.
    smooth = np.convolve(np.pad(f1, 4, mode="edge"), np.ones(9), mode="valid")
    cut_off = round(float(_CUT_OFFS[np.argmax(smooth >= smooth.max() - _FLAT)]), 2)
    manifest = Manifest(folder.name, window, weights, cut_off, checksums_in(folder))
    manifest.save(folder)
    return manifest
