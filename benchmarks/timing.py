"""Timing through each of the three doors: the command line, Python and HTTP."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "reviewlens"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """At the peak, of the process and its workers together."""


def process(*command: object) -> Cost:
    start, sampled = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child = subprocess.Popen(list(map(str, command)), **quiet)
    while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
        if (taken := time.perf_counter() - start) > 1:
            sampled = max(sampled, _kilobytes(child.pid))
        time.sleep(min(0.1, 0.001 + taken / 200))
    assert ended[1] == 0, command
    return Cost(time.perf_counter() - start, max(sampled, _own_peak(ended[2].ru_maxrss)) / 1024)


def _own_peak(kilobytes: int) -> int:
    """Linux gives a child at least the peak of the process that started it."""
    own = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    return kilobytes * (kilobytes > int(own[1]))


def _kilobytes(pid: int) -> int:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in tasks for child in path.read_text().split()]
    except OSError:  # it has just ended
        return 0
    sizes = dict(re.findall(r"Vm(RSS|HWM):\s+(\d+)", status))
    together = int(sizes.get("RSS", 0)) + sum(map(_kilobytes, children))
    return max(together, int(sizes.get("HWM", 0)))


def command(*arguments: object) -> Cost:
    return process(*COMMAND, *arguments)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(work: Callable[[], object], most: int = 5) -> float:
    """Of a few runs, or of fewer if they are slow."""
    times = [seconds(work)]
    while len(times) < most and sum(times) < 1.2:
        times.append(seconds(work))
    return min(times)


@contextmanager
def served(study: object) -> Iterator[Callable[..., bytes]]:
    """Yields a function that asks the API: a GET, or with a body a POST."""
    arguments = [*COMMAND, "serve", str(study), "--port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        address = re.search(r"http\S+", server.stderr.readline())[0]

        def ask(path: str, body: object = None, **query: object) -> bytes:
            is_json = not isinstance(body, bytes | None)
            request = urllib.request.Request(
                f"{address}api/{path}?{urllib.parse.urlencode(query)}",
                json.dumps(body).encode() if is_json else body,
                {"Content-Type": "application/json" if is_json else "application/octet-stream"},
            )
            return urllib.request.urlopen(request).read()

        try:
            yield ask
        finally:
            server.terminate()
