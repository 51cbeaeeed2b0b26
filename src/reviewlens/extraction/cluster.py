"""Reading on Ray Data. Its tasks reuse their workers, so each worker loads the model once, and
a task whose worker dies is run again."""

import logging
import os
import pickle
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from reviewlens.errors import ReviewlensError
from reviewlens.extraction.runner import Chunk, chunks_of
from reviewlens.extraction.workers import Recipe, read_in_worker
from reviewlens.records import Review

LOCAL = "local"
"""The address of a cluster that is started here, for one job."""

_CONNECT_SECONDS = 10
_NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0"}
_BLOCK_BYTES = 200_000

Step = Callable[[Any], Iterable[Any]]


@contextmanager
def sealed() -> Iterator[None]:
    """A cluster that is started in here listens on 127.0.0.1 and contacts nothing else.

    Ray has no option for either. It takes this machine's public address unless clusters are
    disabled. And even with no dashboard and no usage reports, its API server asks the metadata
    addresses of three clouds where it is, so that server is never started.
    """
    from ray._private import node, ray_constants

    with (
        patch.dict(os.environ, _NO_REPORTS | {ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        patch.object(node.Node, "start_api_server"),
    ):
        yield


@contextmanager
def connected(address: str) -> Iterator[int]:
    """Yields the cluster's cores. A program that is connected to Ray already keeps its cluster."""
    import ray

    is_ours = not ray.is_initialized()
    try:
        with patch.dict(os.environ, _NO_REPORTS):
            if is_ours:
                _connect(address)
            yield max(int(ray.cluster_resources().get("CPU", 0)), 1)
    except ray.exceptions.RayError as error:
        raise ReviewlensError(
            f"Ray failed: {str(error).strip().splitlines()[-1]} Check that every machine is up "
            "and has reviewlens, then run the same command again."
        ) from error
    finally:
        if is_ours:
            ray.shutdown()


def _connect(address: str) -> None:
    import ray

    quietly: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == LOCAL:
            with sealed():
                ray.init(LOCAL, include_dashboard=False, num_gpus=0, **quietly)
            return
        if address != "auto":  # Ray itself would try for minutes
            place = urlsplit(f"//{address}")
            if not (place.hostname and place.port):
                raise ValueError("it is not HOST:PORT")
            socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
        ray.init(address, **quietly)
    except (OSError, ValueError, RuntimeError) as error:
        raise ReviewlensError(
            f"Cannot use Ray at {address}: {str(error).rstrip('.')}. Give the HOST:PORT of a "
            "running cluster's head, or --ray alone to start one here."
        ) from error


def read_on_ray(
    recipe: Recipe, address: str, reviews: Iterable[Review], characters: int
) -> Iterator[Chunk]:
    with connected(address) as cores:
        yield from flow(chunks_of(reviews, characters, cores), partial(_read, recipe))


def _read(recipe: Recipe, reviews: list[Review]) -> list[Chunk]:
    return [read_in_worker(recipe, reviews)]


def flow(items: Iterable[Any], *steps: Step) -> Iterator[Any]:
    """Each step makes any number of items of each one, and these are shared out again for the
    next. Only the last step's come back here, in order."""
    import ray.data

    rows = [{"item": pickle.dumps(item)} for item in items]
    if not rows:
        return
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    dataset: Any = ray.data.from_items(rows, override_num_blocks=len(rows))
    del rows
    dataset.context.enable_progress_bars = False
    dataset.context.execution_options.preserve_order = True
    dataset.context.target_max_block_size = _BLOCK_BYTES
    for number, step in enumerate(steps):
        if number:
            dataset = dataset.repartition(target_num_rows_per_block=1)
        dataset = dataset.map_batches(partial(_step, step), batch_size=None, batch_format="pyarrow")
    for batch in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
        for item in map(pickle.loads, batch["item"].to_pylist()):
            if isinstance(item, ReviewlensError):
                raise item
            yield item


def _step(step: Step, batch: Any) -> Iterator[Any]:
    """A user's error travels on as an item, to keep its words."""
    import pyarrow

    def made() -> Iterator[Any]:
        try:
            for item in map(pickle.loads, batch["item"].to_pylist()):
                yield from [item] if isinstance(item, ReviewlensError) else step(item)
        except ReviewlensError as error:
            yield error

    return (pyarrow.table({"item": [pickle.dumps(item)]}) for item in made())
