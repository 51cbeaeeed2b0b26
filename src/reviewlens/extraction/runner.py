"""Reads reviews chunk by chunk, in threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial

from reviewlens.extraction.engine import Engine
from reviewlens.extraction.pros_and_cons import with_pros_and_cons
from reviewlens.records import Opinion, Reading, Review
from reviewlens.text.languages import LANGUAGES, language_of
from reviewlens.text.markup import PlainText

_CHUNK_CHARACTERS = 100_000
_SMALLEST_CHUNK = 2_000
_REMEMBERED_TEXTS = 20_000

Chunk = list[tuple[Review, Reading]]
Memory = dict[tuple[str, str], list[Opinion]]
"""Opinions by language and plain text, so that a repeated text is read once."""


def read_reviews(engine: Engine, reviews: Iterable[Review], characters: int) -> Iterator[Chunk]:
    """In order. `characters` is the whole job's size, to share it evenly."""
    pool, read = ThreadPoolExecutor(engine.threads), partial(read_chunk, engine, memory={})
    try:
        chunks = chunks_of(reviews, characters, engine.threads)
        yield from in_order(pool, read, chunks, engine.threads)
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(
    pool: Executor,
    read: Callable[[list[Review]], Chunk],
    chunks: Iterable[list[Review]],
    most_ahead: int,
) -> Iterator[Chunk]:
    pending: deque[Future[Chunk]] = deque()
    for chunk in chunks:
        pending.append(pool.submit(read, chunk))
        if len(pending) > most_ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def chunks_of(reviews: Iterable[Review], remaining: int, cores: int) -> Iterator[list[Review]]:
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


def read_chunk(engine: Engine, reviews: Sequence[Review], memory: Memory) -> Chunk:
    readings = [
        Reading(language_of("\n".join(text for _, text in r.fields())), []) for r in reviews
    ]
    for code, language in LANGUAGES.items():
        fields = [
            (reading, field, language.plain(text))
            for review, reading in zip(reviews, readings, strict=True)
            if reading.language == code
            for field, text in review.fields()
        ]
        found = {plain.text: memory.get((code, plain.text)) for _, _, plain in fields}
        if unread := [text for text, opinions in found.items() if opinions is None]:
            found |= zip(unread, engine.read(unread, language), strict=True)
        if len(memory) > _REMEMBERED_TEXTS:
            memory.clear()
        memory.update(((code, text), found[text] or []) for text in unread)
        for reading, field, plain in fields:
            opinions = with_pros_and_cons(
                field, plain.text, found[plain.text] or [], language, engine
            )
            reading.opinions.extend(
                (field, opinion) for opinion in _in_stored_text(opinions, plain)
            )
    return list(zip(reviews, readings, strict=True))


def _in_stored_text(opinions: list[Opinion], plain: PlainText) -> list[Opinion]:
    """In order of place. One is dropped if its words are only what `plain` put in."""
    if plain.edits:
        moved = (opinion.moved(lambda span: plain.locate(*span)) for opinion in opinions)
        opinions = [
            o for o in moved if all(span.start < span.end for span in (o.feature, o.words) if span)
        ]
    return sorted(opinions, key=lambda opinion: (opinion.extent, opinion.feature or ()))
