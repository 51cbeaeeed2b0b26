"""Word vectors in which phrases on one subject lie close, whatever their language or polarity."""

import hashlib
from functools import cache
from pathlib import Path

from reviewlens.aspects.word_table import WordTable

SHIPPED_TOPICS = Path(__file__).parent / "data" / "topic_words.npz"


@cache
def table_name() -> str:
    """Changes with the table. A study's aspects hold vectors of the one that they were found by."""
    return hashlib.sha256(SHIPPED_TOPICS.read_bytes()).hexdigest()[:8]


@cache
def topic_words() -> WordTable:
    return WordTable.load(SHIPPED_TOPICS)
