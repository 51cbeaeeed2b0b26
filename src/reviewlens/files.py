"""Writes files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewlens.errors import OutputError

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: Path, overwrite: bool = True) -> Iterator[Path]:
    """Yields a path to write, which then takes the place of `path` in one step."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.partial")
    try:
        partial.touch()
        yield partial
        if overwrite or not target.exists():
            partial.replace(target)
    except OSError as error:
        raise OutputError(
            f"Cannot write {path}: {error.strerror}. Choose a file in a folder that you can "
            "write to."
        ) from error
    finally:
        if os.path.exists(partial):
            partial.unlink()
