import re
import subprocess
import sys

import httpx
import pytest


@pytest.fixture
def serve(tmp_path):
    """Starts `reviewlens serve` on a free loopback port, and gives its address."""
    processes = []

    def start(path, *arguments):
        command = [sys.executable, "-m", "reviewlens", "serve", path, "--port", "0", *arguments]
        processes.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        return re.search(r"http://[\d.:]+", processes[-1].stderr.readline())[0]

    yield start
    for process in processes:
        process.terminate()
        assert "Traceback" not in process.communicate()[1]


@pytest.fixture
def client(serve, study):
    with httpx.Client(base_url=serve(study.path), timeout=60) as client:
        yield client
