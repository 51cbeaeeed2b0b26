"""`reviewlens evaluate`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

import polars as pl

from reviewlens.analysis.tables import frame_of
from reviewlens.engines import EngineOptions, choice_of, engine_of
from reviewlens.errors import SourceError
from reviewlens.evaluation.grouping import AspectTrials
from reviewlens.evaluation.labelled import read_labels
from reviewlens.evaluation.reading import (
    Figure,
    calibration_figure,
    marked,
    reader_figures,
    span_figures,
)
from reviewlens.evaluation.rules import rules_figures
from reviewlens.files import PathLike

_SUITES = ("reader", "aspects", "methods", "rules")
_SCHEMA = {
    "set": str,
    "measure": str,
    "value": float,
    "count": int,
    "precision": float,
    "recall": float,
}


def evaluate(
    labels: PathLike | None,
    *,
    suite: str = "reader",
    split: str = "test",
    **options: Unpack[EngineOptions],
) -> pl.DataFrame:
    """Score against a JSON Lines file of labelled reviews, or the folder of the public data."""
    if labels is None:
        raise SourceError(
            "Nothing to score against. Give a file of labelled reviews, or --data DIR."
        )
    if suite not in _SUITES or split not in ("test", "dev"):
        raise SourceError(
            f"There is no {suite!r} on {split!r}. Use --suite {' or '.join(_SUITES)}, and "
            "--split test or dev."
        )
    path = Path(labels)
    if path.is_dir():
        try:
            figures = list(_public_figures(options, path, suite, split))
        except OSError as error:
            raise SourceError(
                f"Cannot read {error.filename}. Lay the public data out as docs/training.md says."
            ) from error
    else:
        texts = marked(engine_of(choice_of(options)), read_labels(path))
        figures = [*span_figures(path.name, texts), calibration_figure(path.name, texts)]
    return frame_of(figures, _SCHEMA).with_columns(pl.col(pl.Float64).round(3))


def _public_figures(options: EngineOptions, data: Path, suite: str, split: str) -> Iterable[Figure]:
    if suite == "reader":
        return reader_figures(options, data, split)
    if suite == "rules":
        return rules_figures(options, data, split)
    trials = AspectTrials(engine_of(choice_of(options)), data, split)
    return trials.figures() if suite == "aspects" else trials.method_figures()
