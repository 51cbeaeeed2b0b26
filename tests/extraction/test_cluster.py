"""On a real Ray cluster of two nodes, which listens on loopback only."""

import os
import signal
from pathlib import Path

import polars as pl
import pytest

import reviewlens
from reviewlens.errors import ReviewlensError, SourceError

ray = pytest.importorskip("ray", reason='needs the ray extra: pip install ".[ray]"')


def processes():
    import psutil  # Ray brings its own

    return psutil.Process().children(recursive=True)


class Watching(reviewlens.Progress):
    def __init__(self, look):
        self.look, self.seen = look, None

    def advance(self, stage, done, total):
        if stage == "Reading" and 0 < done < total and not self.seen:
            self.seen = self.look()


@pytest.fixture(scope="class")
def address():
    from ray.cluster_utils import Cluster

    from reviewlens.extraction.cluster import sealed

    with sealed():
        cluster = Cluster(enable_token_auth=False)
        for _ in range(2):
            cluster.add_node(num_cpus=1, include_dashboard=False, object_store_memory=100 << 20)
        yield cluster.address
        cluster.shutdown()


@pytest.fixture
def folder(example):
    Path("in").mkdir()
    for (product,), rows in pl.read_csv(example).group_by("product"):
        rows.write_parquet(f"in/{product}.parquet")
    return Path("in")


class TestOnTwoNodes:
    def test_a_killed_worker_changes_nothing(self, address, example, study):
        def kill_a_busy_worker():
            busy = [own for own in processes() if "ray::MapBatches" in " ".join(own.cmdline())]
            for worker in busy[:1]:
                os.kill(worker.pid, signal.SIGKILL)
            return busy

        progress = Watching(kill_a_busy_worker)
        on_ray = reviewlens.analyze(example, study="ray.study", ray=address, progress=progress)
        assert progress.seen
        assert on_ray.opinions().equals(study.opinions())

    def test_workers_write_a_folder_that_analyze_takes(self, address, folder, run):
        done = run("extract", folder, "--ray", address, "--output", "out", "--engine", "rules")
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
        assert len(list(Path("out").iterdir())) > len(list(folder.iterdir()))
        here = reviewlens.analyze(folder, study="here.study", engine="rules")
        assert reviewlens.analyze("out", study="ray.study").opinions().equals(here.opinions())

    def test_a_bad_file_is_named_and_nothing_is_left(self, address, folder):
        (folder / "broken.parquet").write_text("not Parquet")
        with pytest.raises(SourceError, match=r"broken\.parquet is not readable"):
            reviewlens.extract(folder, output="out", ray=address, engine="rules")
        assert os.listdir() == ["in"]


def test_a_cluster_started_here_is_on_loopback_with_no_api_server(example):
    def look():
        own = [child for child in processes() if child.status() != "zombie"]
        links = (link for child in own for link in child.net_connections())
        hosts = {end.ip for link in links for end in (link.laddr, link.raddr) if end}
        return hosts, " ".join(word for child in own for word in child.cmdline())

    progress = Watching(look)
    lines = reviewlens.extract(example, ray=True, engine="rules", progress=progress)
    hosts, commands = progress.seen
    assert hosts and hosts <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert "raylet" in commands and "dashboard.py" not in commands
    assert lines == reviewlens.extract(example, engine="rules")
    assert not ray.is_initialized()


def test_an_address_that_is_not_one_is_explained(example):
    with pytest.raises(ReviewlensError, match="Cannot use Ray at nowhere: it is not HOST:PORT"):
        reviewlens.extract(example, ray="nowhere")
