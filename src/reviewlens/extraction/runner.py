"""Reads reviews on every core of this machine."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from reviewlens.extraction.engine import Engine, usable_cores
from reviewlens.extraction.pros_and_cons import with_pros_and_cons
from reviewlens.records import Field, Opinion, Reading, Review
from reviewlens.text.languages import LANGUAGES, language_of

_CHUNK_CHARACTERS = 100_000
_SMALLEST_CHUNK = 2_000
_REMEMBERED_TEXTS = 50_000

Memory = dict[tuple[str, str], list[Opinion]]


def read_reviews(
    engine: Engine, reviews: Iterable[Review], characters: int
) -> Iterator[list[tuple[Review, Reading]]]:
    """Chunks of readings, in order. `characters` is the size of the whole job, to share it evenly."""
    cores = usable_cores()
    memory: Memory = {}
    pending: deque[Future[list[tuple[Review, Reading]]]] = deque()
    pool = ThreadPoolExecutor(cores)
    try:
        for chunk in _chunks(reviews, characters, cores):
            pending.append(pool.submit(_read_chunk, engine, chunk, memory))
            if len(pending) > cores:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _chunks(reviews: Iterable[Review], remaining: int, cores: int) -> Iterator[list[Review]]:
    """Smaller towards the end, so that the cores finish together."""
    chunk, size = [], 0
    for review in reviews:
        chunk.append(review)
        size += review.characters
        if size >= min(_CHUNK_CHARACTERS, max(_SMALLEST_CHUNK, remaining // (2 * cores))):
            yield chunk
            chunk, size, remaining = [], 0, remaining - size
    if chunk:
        yield chunk


def _read_chunk(
    engine: Engine, reviews: Sequence[Review], memory: Memory
) -> list[tuple[Review, Reading]]:
    codes = [language_of("\n".join(text for _, text in review.fields())) for review in reviews]
    found: Memory = {}
    for code in LANGUAGES.keys() & set(codes):
        own = (review for review, its in zip(reviews, codes, strict=True) if its == code)
        known = {text: memory.get((code, text)) for review in own for _, text in review.fields()}
        unread = [text for text, opinions in known.items() if opinions is None]
        known |= zip(unread, engine.read(unread, LANGUAGES[code]), strict=True)
        found |= {(code, text): opinions or [] for text, opinions in known.items()}
    if len(memory) > _REMEMBERED_TEXTS:
        memory.clear()
    memory.update(found)
    return [
        (review, Reading(code, _opinions(review, code, found) if code in LANGUAGES else []))
        for review, code in zip(reviews, codes, strict=True)
    ]


def _opinions(review: Review, code: str, found: Memory) -> list[tuple[Field, Opinion]]:
    return [
        (field, opinion)
        for field, text in review.fields()
        for opinion in sorted(
            with_pros_and_cons(field, text, found[code, text], LANGUAGES[code]),
            key=lambda opinion: (opinion.extent, opinion.feature or ()),
        )
    ]
