"""`extract --output`, and reading in other processes."""

import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import reviewlens
from reviewlens import engines, extracting_folders
from reviewlens.cli.options import with_ray_address
from reviewlens.errors import OutputError, SourceError


class Stages(reviewlens.Progress):
    def __init__(self):
        self.seen = set()

    def advance(self, stage, done, total):
        self.seen.add(stage)


def test_a_study_of_the_folder_is_that_of_its_source(example, study, monkeypatch):
    monkeypatch.setattr(extracting_folders, "_PART_CHARACTERS", 10_000)
    reviewlens.extract(example, output="out")
    assert len(os.listdir("out")) > 2
    written = pl.read_parquet("out")
    assert written["opinions"].list.len().sum() == study.opinions().height

    stages = Stages()
    taken = reviewlens.analyze("out", progress=stages)
    assert stages.seen == {"Loading", "Grouping"}
    for table in ("reviews", "opinions", "summary", "impact"):
        assert getattr(taken, table)().equals(getattr(study, table)())
    assert reviewlens.analyze(example, study=taken.path).intake.added == 0


def test_two_who_wrote_the_same_stay_two_across_files(write_csv, monkeypatch):
    monkeypatch.setattr(extracting_folders, "_PART_CHARACTERS", 1)
    source = write_csv("a.csv", [{"id": n, "text": "Good sound"} for n in (1, 2, 3)])
    reviewlens.extract(source, output="out", engine="rules")
    assert reviewlens.analyze("out").summary()["positive"].to_list() == [3]


def test_what_would_mislead_is_refused(example, study):
    reviewlens.extract(example, output="out", engine="rules")
    with pytest.raises(OutputError, match="new or empty folder"):
        reviewlens.extract(example, output="out")
    with pytest.raises(SourceError, match="the rules engine read"):
        reviewlens.analyze("out", study=study.path)
    with pytest.raises(SourceError, match="chosen already"):
        reviewlens.analyze("out", product_name="Mine")
    (part,) = Path("out").iterdir()
    pl.read_parquet(part).with_columns(text=pl.lit("cut")).write_parquet(part)
    with pytest.raises(SourceError, match="not as `extract` wrote it"):
        reviewlens.analyze("out")


def test_processes_read_as_one_does(example, monkeypatch):
    alone = reviewlens.extract(example, engine="rules", lexicon={"sound": "negative"})
    monkeypatch.setattr(engines, "_WORTH_PROCESSES", 0)
    monkeypatch.setattr(engines, "usable_cores", lambda: 2)
    monkeypatch.setattr(engines, "read_reviews", None)
    assert reviewlens.extract(example, engine="rules", lexicon={"sound": "negative"}) == alone


def test_workers_end_when_their_parent_is_killed(example):
    script = f"""
import os, reviewlens, reviewlens.engines as engines
engines._WORTH_PROCESSES, engines.usable_cores = 0, lambda: 2
class Dying(reviewlens.Progress):
    def advance(self, stage, done, total):
        if done:
            os.kill(os.getpid(), 9)
reviewlens.extract({str(example)!r}, engine="rules", progress=Dying())"""
    # The workers hold its output open for as long as they live.
    killed = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert killed.returncode == -9


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a.csv --ray", "a.csv --ray=local"),
        ("--ray a.csv", "--ray=local a.csv"),
        ("--ray --engine rules", "--ray=local --engine rules"),
        ("--ray https://shop.example:8080", "--ray=local https://shop.example:8080"),
        ("--ray head:6379 a.csv", "--ray head:6379 a.csv"),
        ("--ray auto", "--ray auto"),
    ],
)
def test_the_address_of_ray_may_be_left_out(typed, meant):
    assert with_ray_address(typed.split()) == meant.split()


def test_reading_leaves_no_telemetry_behind(run, monkeypatch, tmp_path):
    """ONNX Runtime would keep a device id, and events to send, under the user's home."""
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert "positive" in run("extract", "-", stdin="Great sound.").stdout
    assert not list(home.iterdir())


def test_a_folder_s_rows_that_were_left_out_are_counted(caplog):
    rows = [
        {"id": "a", "text": "Great sound"},
        {"id": "b", "text": ""},
        {"id": "c", "text": "Отлично"},
    ]
    with caplog.at_level("INFO", "reviewlens"):
        reviewlens.extract(rows, output="parts")
    assert "Skipped 1 row with no text." in caplog.messages
    assert "Did not analyse 1 review in other languages." in caplog.messages
