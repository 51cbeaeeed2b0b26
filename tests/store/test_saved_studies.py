"""Studies saved by earlier versions. Never write these files again."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import reviewlens
from reviewlens.store.database import FORMAT_VERSION


@pytest.mark.parametrize(
    "saved", sorted(Path(__file__).parent.glob("*.study")), ids=lambda p: p.name
)
def test_a_saved_study_opens_whole_and_goes_on(saved):
    study = reviewlens.Study(shutil.copy(saved, "a.study"))
    expected = json.loads(saved.with_suffix(".json").read_text("utf-8"))
    for name in ("reviews", "opinions", "summary"):
        assert getattr(study, name)().select(list(expected[name][0])).to_dicts() == expected[name]
    assert study.corrections() == expected["corrections"]

    again = reviewlens.analyze(
        [*expected["rows"], {"product": "Birch Go", "text": "Great price."}], study=study.path
    )
    assert (again.intake.added, again.intake.already_there) == (1, len(expected["rows"]))
    assert (
        study.opinions().row(-1, named=True).items()
        >= {"product": "Birch", "aspect": "cost"}.items()
    )
    for _ in expected["corrections"]:
        study.undo()
    assert "price" in study.summary()["aspect"]


def test_asking_an_earlier_format_changes_nothing_and_writing_migrates_it():
    saved = Path(__file__).with_name("version-1.study")
    study = reviewlens.Study(shutil.copy(saved, "a.study"))
    before = study.opinions(search="the"), study.summary()
    assert study.path.read_bytes() == saved.read_bytes()
    with pytest.raises(reviewlens.ReviewlensError):
        study.rename("no such aspect", "anything")
    assert study.path.read_bytes()[60:64] == (1).to_bytes(4)

    study.hide("other")
    study.undo()
    assert study.path.read_bytes()[60:64] == FORMAT_VERSION.to_bytes(4)
    assert study.opinions(search="the").equals(before[0]) and study.summary().equals(before[1])


def test_aspects_found_by_other_topic_vectors_still_take_their_opinions():
    study = reviewlens.Study(shutil.copy(Path(__file__).with_name("version-2.study"), "a.study"))
    with closing(sqlite3.connect(study.path)) as database, database:
        for row, topics in database.execute("SELECT id, topics FROM aspects").fetchall():
            opposite = (-np.frombuffer(topics, "<f4")).tobytes()
            database.execute("UPDATE aspects SET topics = ? WHERE id = ?", [opposite, row])
    reviewlens.analyze(["Wonderful!", "Far too pricey."], study=study.path)
    assert study.opinions()["aspect"].to_list()[-2:] == ["overall", "cost"]


def test_a_renamed_aspect_of_the_user_s_list_keeps_its_sides_through_other_topic_vectors():
    study = reviewlens.analyze(["The sound is good."], aspects="sound,price")
    study.rename("sound", "B2")
    with closing(sqlite3.connect(study.path)) as database, database:
        database.execute("DELETE FROM settings WHERE name = 'topic_table'")
    reviewlens.analyze(["The bass is weak."], study=study.path)
    assert study.opinions()["aspect"].to_list() == ["B2", "B2"]
