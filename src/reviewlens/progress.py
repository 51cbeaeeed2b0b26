"""How a long job reports on itself."""

import logging
import time

log = logging.getLogger("reviewlens")


class Progress:
    """Logs notes at INFO. Subclass it to show a job's progress in your own way."""

    def note(self, message: str) -> None:
        """Something that the user should know, such as which column was taken for what."""
        log.info("%s", message)

    def advance(self, stage: str, done: int, total: int) -> None:
        """Called with 0 when a stage starts, then as it goes, and with `total` when it ends."""


class Clock:
    """Estimates the time that a stage has left, from its pace so far."""

    _started = 0.0

    def seconds_left(self, done: int, total: int) -> float | None:
        if not done:
            self._started = time.monotonic()
            return None
        return (time.monotonic() - self._started) * (total - done) / done


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
