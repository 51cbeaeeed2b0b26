"""Writes files whole or not at all."""

import os
import shutil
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
    with _beside(path) as partial:
        partial.touch()
        yield partial
        if overwrite or not path.exists():
            partial.replace(path.resolve())


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """The same for a folder, which must be new or empty."""
    with _beside(path) as partial:
        partial.mkdir()
        yield partial
        if path.exists():
            path.resolve().rmdir()
        partial.replace(path.resolve())


@contextmanager
def _beside(path: Path) -> Iterator[Path]:
    target = path.resolve()
    partial = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.partial")
    try:
        yield partial
    except OSError as error:
        raise OutputError(
            f"Cannot write {path}: {error.strerror}. Choose a place in a folder that you can "
            "write to."
        ) from error
    finally:
        if os.path.isdir(partial):
            shutil.rmtree(partial, ignore_errors=True)
        elif os.path.exists(partial):
            partial.unlink()
