"""What every engine offers."""

import os
from collections.abc import Sequence
from typing import Protocol

from reviewlens.records import Opinion, Polarity
from reviewlens.text.language import Language
from reviewlens.text.languages import LANGUAGES


class Engine(Protocol):
    threads: int
    """How many threads can usefully call it at once."""

    def name(self, language: str) -> str:
        """Recorded with each review. It changes whenever the engine would read differently."""

    def read(self, texts: Sequence[str], language: Language) -> list[list[Opinion]]:
        """Each plain text's opinions, whatever else is in `texts`."""

    def read_segment(
        self, segment: str, polarity: Polarity, found: list[Opinion], language: Language
    ) -> list[Opinion] | None:
        """A second reading of a segment under Pros or Cons, or None to keep what was `found`."""


def model_names(engine: Engine) -> dict[str, str]:
    return {code: engine.name(code) for code in LANGUAGES}


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
