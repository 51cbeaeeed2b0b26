"""What customers praise and complain about, aspect by aspect."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reviewlens.errors import ReviewlensError

if TYPE_CHECKING:
    from reviewlens.evaluation.suites import evaluate
    from reviewlens.extracting import extract
    from reviewlens.progress import Progress
    from reviewlens.study import Study, analyze
    from reviewlens.training.api import train
    from reviewlens.web.app import serve

__all__ = [
    "Progress",
    "ReviewlensError",
    "Study",
    "analyze",
    "evaluate",
    "extract",
    "serve",
    "train",
]

# Imported on first use, so that `reviewlens --help` does not wait for NumPy or Polars.
_HOMES = {
    "Progress": "progress",
    "Study": "study",
    "analyze": "study",
    "evaluate": "evaluation.suites",
    "extract": "extracting",
    "serve": "web.app",
    "train": "training.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
