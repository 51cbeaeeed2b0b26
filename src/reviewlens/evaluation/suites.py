"""`reviewlens evaluate`."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import polars as pl

from reviewlens.analysis.tables import frame_of
from reviewlens.errors import SourceError
from reviewlens.evaluation.labelled import read_labels
from reviewlens.evaluation.reading import (
    EngineMaker,
    Figure,
    calibration_figure,
    marked,
    reader_figures,
    span_figures,
)
from reviewlens.inputs import PathLike, engine_named

_SUITES = ("reader", "aspects", "methods")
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
    engine: str = "neural",
    model: PathLike | None = None,
) -> pl.DataFrame:
    """Score against a JSON Lines file of labelled reviews, or the folder of the public data."""
    if labels is None:
        raise SourceError(
            "Nothing to score against. Give a file of labelled reviews, or --data DIR."
        )
    if suite not in _SUITES or split not in ("test", "dev"):
        raise SourceError(
            f"There is no {suite!r} on {split!r}. Use --suite {' or '.join(_SUITES)}, and --split test or dev."
        )
    path, make_engine = Path(labels), partial(engine_named, engine, model)
    if path.is_dir():
        try:
            figures = list(_public_figures(make_engine, path, suite, split))
        except OSError as error:
            raise SourceError(
                f"Cannot read {error.filename}. Lay the public data out as docs/training.md says."
            ) from error
    else:
        texts = marked(make_engine(None), read_labels(path))
        figures = [*span_figures(path.name, texts), calibration_figure(path.name, texts)]
    return frame_of(figures, _SCHEMA).with_columns(pl.col(pl.Float64).round(3))


def _public_figures(
    make_engine: EngineMaker, data: Path, suite: str, split: str
) -> Iterable[Figure]:
    if suite == "reader":
        return reader_figures(make_engine, data, split)
    from reviewlens.evaluation.grouping import AspectTrials

    trials = AspectTrials(make_engine(None), data, split)
    return trials.figures() if suite == "aspects" else trials.method_figures()
