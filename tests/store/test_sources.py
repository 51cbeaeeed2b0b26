import subprocess
import sys
import time
from pathlib import Path

import pytest

import reviewlens
from reviewlens.errors import StudyError

LONG = "The sound is lovely but the strap broke after only a week"


def test_every_row_is_accounted_for():
    Path("a.csv").write_text(
        f"rating,text\n5,{LONG}\n4,\n5,{LONG}\n5,此用户未填写评价内容\n", "utf-8"
    )
    for _ in range(2):
        study = reviewlens.analyze("a.csv")
        assert study.skipped().drop("source").rows() == [
            (3, "no text"),
            (4, "repeats an earlier row"),
            (5, "a placeholder from the shop"),
        ]
        assert study.sources().select("reviews", "skipped").rows() == [(1, 3)]


def test_a_product_or_a_source_is_removed_without_trace(study, write_csv):
    reviewlens.analyze(
        write_csv("more.csv", [{"id": "z", "text": "Great zyxwv"}]), study=study.path
    )
    study.correct("z", new={"opinion": "zyxwv", "polarity": "neutral"})
    assert study.remove(source="more.csv") == 1
    assert b"Great zyxwv" not in study.path.read_bytes()
    assert study.refresh().added == 0
    assert study.remove(product="Birch Go") == 130
    assert set(study.summary()["product"]) == {"Alder Studio", "Cedar Pro"}
    with pytest.raises(StudyError, match="no source"):
        study.remove(source="more.csv")


def analysing(example):
    command = [sys.executable, "-m", "reviewlens", "analyze", example, "--study", "b.study"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@pytest.mark.parametrize("delay", [0, 0.3, 0.7])
def test_after_a_kill_the_same_command_gives_the_same_study(example, study, delay):
    process = analysing(example)
    while not Path("b.study").exists() and process.poll() is None:
        time.sleep(0.005)
    time.sleep(delay)
    process.kill()
    process.wait()
    reviewlens.Study("b.study").summary()
    assert reviewlens.analyze(example, study="b.study").opinions().equals(study.opinions())


def test_two_writers_at_once_make_one_whole_study(example, study):
    assert [process.wait() for process in [analysing(example), analysing(example)]] == [0, 0]
    assert reviewlens.Study("b.study").opinions().equals(study.opinions())


def test_after_a_full_disk_the_same_command_finishes(example, study):
    resource = pytest.importorskip("resource")
    result = subprocess.run(
        [sys.executable, "-m", "reviewlens", "analyze", example, "--study", "b.study"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2
    assert "run the same command again" in result.stderr
    assert reviewlens.analyze(example, study="b.study").opinions().equals(study.opinions())
