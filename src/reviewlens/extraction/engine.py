"""What every engine offers."""

import os
from collections.abc import Sequence
from typing import Protocol

from reviewlens.records import Opinion
from reviewlens.text.language import Language


class Engine(Protocol):
    def name(self, language: str) -> str:
        """Recorded with each review. It changes whenever the engine would read differently."""

    def read(self, texts: Sequence[str], language: Language) -> list[list[Opinion]]:
        """Each text's opinions, whatever else is in `texts`. May be called from several threads."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
