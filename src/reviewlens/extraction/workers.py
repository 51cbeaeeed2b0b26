"""Reading in other processes, on this machine or another. Each makes its engine once."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial

from reviewlens.errors import ModelError, ReviewlensError
from reviewlens.extraction.engine import Engine, model_names
from reviewlens.extraction.runner import Chunk, Memory, chunks_of, in_order, read_chunk
from reviewlens.records import Review

Recipe = bytes
"""How to make an engine, and the models that it must have."""


def recipe_of(make: Callable[[], Engine], engine: Engine) -> Recipe:
    return pickle.dumps((make, model_names(engine)))


@lru_cache(maxsize=1)
def engine_in_worker(recipe: Recipe) -> tuple[Engine, Memory]:
    make, models = pickle.loads(recipe)
    if (own := model_names(engine := make())) != models:
        raise ModelError(
            f"A worker has the models {', '.join(own.values())}, and this machine has "
            f"{', '.join(models.values())}. Install the same reviewlens on every machine."
        )
    return engine, {}


def read_in_worker(recipe: Recipe, reviews: Sequence[Review]) -> Chunk:
    engine, memory = engine_in_worker(recipe)
    return read_chunk(engine, reviews, memory)


def read_in_processes(
    recipe: Recipe, cores: int, reviews: Iterable[Review], characters: int
) -> Iterator[Chunk]:
    """loky, since multiprocessing would run a user's script again in each process."""
    import loky

    pool = loky.ProcessPoolExecutor(cores, initializer=_follow, initargs=(os.getpid(),))
    try:
        chunks = chunks_of(reviews, characters, cores)
        yield from in_order(pool, partial(read_in_worker, recipe), chunks, 2 * cores)
    except loky.BrokenProcessPool as error:
        raise ReviewlensError(
            "A process that was reading reviews was stopped, perhaps for lack of memory. Run the "
            "same command again."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _follow(parent: int) -> None:
    """Only the parent hears Ctrl-C, and a worker ends when the parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere, a launcher may stand between the two
        threading.Thread(target=watch, daemon=True).start()
