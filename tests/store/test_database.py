import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import reviewlens
from reviewlens.errors import OutputError, SourceError, StudyError


def test_a_file_that_is_no_study_is_refused_untouched():
    Path("notes.study").write_text("my notes")
    with closing(sqlite3.connect("other.db")) as database:
        database.execute("CREATE TABLE mine (a)")
    for path in map(Path, ("notes.study", "other.db")):
        before = path.read_bytes()
        with pytest.raises(StudyError, match="not a reviewlens study"):
            reviewlens.analyze(["Good"], study=path)
        assert path.read_bytes() == before


def test_a_newer_format_is_refused_untouched(study):
    with closing(sqlite3.connect(study.path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = study.path.read_bytes()
    with pytest.raises(StudyError, match="format 99"):
        reviewlens.analyze(["Good"], study=study.path)
    assert study.path.read_bytes() == before


def test_a_damaged_study_says_so(study):
    study.path.write_bytes(study.path.read_bytes()[:9000])
    with pytest.raises(StudyError, match="Restore it"):
        study.summary()


def test_one_bad_source_leaves_the_study_as_it_was(study):
    before = study.path.read_bytes()
    with pytest.raises(SourceError):
        reviewlens.analyze(["A new review"], "missing.csv", study=study.path)
    assert study.path.read_bytes() == before
    with pytest.raises(SourceError):
        reviewlens.analyze("missing.csv", study="new.study")
    assert not Path("new.study").exists()


def test_nothing_is_written_over_a_study_or_its_source(write_csv):
    source = write_csv("a.csv", [{"text": "Good sound"}])
    study = reviewlens.analyze(source)
    assert study.path.name == "a.study"
    for path in (source, study.path):
        with pytest.raises(OutputError, match="a study or one of its sources"):
            study.report(path)


@pytest.mark.parametrize("stage", ["Reading", "Grouping"])
def test_an_interrupted_run_says_so_and_finishes_the_same(example, study, stage, caplog):
    class Interrupting(reviewlens.Progress):
        def advance(self, current, done, total):
            if current == stage and done:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reviewlens.analyze(example, study="b.study", progress=Interrupting())
    assert "unfinished" in reviewlens.Study("b.study").report("b.html").read_text("utf-8")
    assert "unfinished" in caplog.text
    assert reviewlens.analyze(example, study="b.study").opinions().equals(study.opinions())
