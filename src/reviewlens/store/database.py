"""Opens a study, and refuses a file that is not one without touching it."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib import resources
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from reviewlens.errors import StudyError
from reviewlens.files import replacing

Answer = TypeVar("Answer")
Asked = ParamSpec("Asked")

_STEPS = ("schema.sql", "blocks.sql")
"""What makes each format out of the one before."""
FORMAT_VERSION = len(_STEPS)
_PAGE_BYTES = 16_384
_CACHE_KILOBYTES = 32_000
_APPLICATION_ID = int.from_bytes(b"RVLN")
_WAIT_SECONDS = 60


class Connection(sqlite3.Connection):
    answers: dict[object, Any]
    answered_at = -1


def remembered(
    question: Callable[Concatenate[Connection, Asked], Answer],
) -> Callable[Concatenate[Connection, Asked], Answer]:
    """Its answer is kept until the connection writes or closes. Callers must not change it."""

    def ask(database: Connection, /, *given: Asked.args, **named: Asked.kwargs) -> Answer:
        if database.answered_at != database.total_changes:
            database.answers, database.answered_at = {}, database.total_changes
        if (key := (question, given, *named.items())) not in database.answers:
            database.answers[key] = question(database, *given, **named)
        return database.answers[key]

    return ask


def is_study(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and header[68:] == _APPLICATION_ID.to_bytes(4)


def check_study(path: Path, may_be_new: bool = False) -> None:
    if may_be_new and not path.exists():
        if not path.parent.is_dir():
            raise StudyError(
                f"The folder {path.parent} does not exist. Make it, or choose another --study."
            )
    elif not path.exists():
        raise StudyError(f"There is no study at {path}. Make one with `reviewlens analyze SOURCE`.")
    elif not is_study(path):
        remedy = (
            "Choose another --study."
            if may_be_new
            else "Give the .study file that `analyze` wrote."
        )
        raise StudyError(f"{path} is not a reviewlens study. {remedy}")


def create_study(path: Path) -> None:
    """Does nothing if there is one. It appears whole or not at all."""
    if path.exists():
        return
    with _explained(path), closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        _migrate(database)
        with replacing(path, overwrite=False) as partial:
            partial.write_bytes(database.serialize())
            # SQLite would replay the log of a deleted study, left by a kill, into this one.
            if not path.exists():
                Path(f"{path.resolve()}-wal").unlink(missing_ok=True)


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _migrate(database: sqlite3.Connection) -> None:
    """Statement by statement, since `executescript` would end the caller's transaction."""
    for number in range(_version(database), FORMAT_VERSION):
        script, statement = (resources.files(__package__) / _STEPS[number]).read_text("utf-8"), ""
        for line in script.splitlines(keepends=True):
            if sqlite3.complete_statement(statement := statement + line):
                database.execute(statement)
                statement = ""
        database.execute(f"PRAGMA user_version = {number + 1}")


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """One consistent view, even while another process writes. It never changes the file."""
    with _connected(path) as database:
        database.execute("BEGIN")
        if _version(database) == 1:
            database.execute("CREATE TEMP TABLE blocks (block, part, content)")
        yield database


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """One transaction: all of it is kept, or none. An earlier format is migrated in it."""
    with _connected(path) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA foreign_keys = ON")
        # So that no old copy of a review's text outlasts its removal.
        database.execute("PRAGMA secure_delete = ON")
        database.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        database.execute("BEGIN IMMEDIATE")
        _migrate(database)
        yield database
        database.execute("COMMIT")


@contextmanager
def _connected(path: Path) -> Iterator[Connection]:
    with _explained(path):
        address = f"{path.resolve().as_uri()}?mode=rw"
        with closing(
            Connection(address, _WAIT_SECONDS, isolation_level=None, uri=True)
        ) as database:
            if not 0 < (version := _version(database)) <= FORMAT_VERSION:
                raise StudyError(
                    f"{path} is in study format {version}, and this version reads format "
                    f"{FORMAT_VERSION}. Upgrade reviewlens to open it."
                )
            yield database


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    remedies = {
        "SQLITE_BUSY": "Another command is writing to it. Run this one again when that has ended.",
        "SQLITE_FULL": "Free some disk space, then run the same command again.",
        "SQLITE_IOERR": "Check the disk and its free space, then run the same command again.",
        "SQLITE_READONLY": "Copy it to a folder that you can write to.",
        "SQLITE_CANTOPEN": "Copy it to a folder that you can write to.",
        "SQLITE_CORRUPT": "Restore it from a copy, or analyse its sources into a new study.",
        "SQLITE_NOTADB": "Restore it from a copy, or analyse its sources into a new study.",
    }
    try:
        yield
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        remedy = next((text for kind, text in remedies.items() if name.startswith(kind)), None)
        if remedy is None:
            raise
        raise StudyError(f"Cannot use the study {path}: {error}. {remedy}") from error


def setting(database: Connection, name: str) -> Any:
    row = database.execute("SELECT json FROM settings WHERE name = ?", [name]).fetchone()
    return row and json.loads(row[0])


def set_setting(database: Connection, name: str, value: object) -> None:
    database.execute("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])
