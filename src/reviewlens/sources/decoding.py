"""Bytes to text."""

import re
from collections.abc import Iterator
from pathlib import Path

from reviewlens.errors import SourceError

MAX_BYTES = 2**31
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
_LINE = re.compile(r"[^\r\n]++(?:\r\n?|\n|\Z)|\r\n?|\n")


def check_size(label: str, size: int) -> None:
    if size > MAX_BYTES:
        raise SourceError(f"{label} is larger than 2 GB. Split it into smaller files.")


def decoded(label: str, content: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    matches = () if encoding else from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    # Bytes that are valid UTF-8 are UTF-8, however odd the text: the ranking may say otherwise.
    ranked = [name for match in matches for name in match.could_be_from_charset]
    try:
        return content.decode(
            encoding or ("utf_8" if "utf_8" in ranked else [*ranked, "utf_8"][0])
        ).lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise SourceError(
            f"Cannot read {label} as text: {error}. Save it as UTF-8, or give --encoding."
        ) from error


def lines_of(text: str) -> Iterator[str]:
    """With their endings. StringIO would copy the text, at four bytes a character."""
    return (line[0] for line in _LINE.finditer(text))


def text_lines(path: Path) -> list[str]:
    """The lines of a small file that the user wrote, such as a list of features."""
    try:
        check_size(str(path), path.stat().st_size)
        return re.split(r"\r\n?|\n", decoded(str(path), path.read_bytes(), None))
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
