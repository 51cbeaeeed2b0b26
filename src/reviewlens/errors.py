"""The errors that a user can put right."""

from importlib.util import find_spec


class ReviewlensError(Exception):
    """Bad input. The message says what arrived, what was needed and what to do."""


class SourceError(ReviewlensError):
    """A source cannot be read as reviews."""


class StudyError(ReviewlensError):
    """A study cannot be opened, written or asked that question."""


class ModelError(ReviewlensError):
    """A model folder is missing, damaged or made for another version."""


class OutputError(ReviewlensError):
    """A report or a table cannot be written where, or how, it was asked for."""


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise ReviewlensError(
            f'This needs the {extra} extra. In the project\'s folder: pip install ".[{extra}]"'
        )
