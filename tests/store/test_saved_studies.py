"""Studies saved by earlier versions. Never write these files again."""

import json
import shutil
from pathlib import Path

import pytest

import reviewlens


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
