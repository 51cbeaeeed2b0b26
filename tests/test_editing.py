import pytest

import reviewlens
from reviewlens.errors import StudyError


def reviews_on(study, *aspects):
    return set(study.opinions(aspect=aspects)["review_id"])


def test_a_merge_counts_each_review_once(study):
    both = reviews_on(study, "sound", "bass")
    study.merge("bass", into="sound")
    assert study.summary(aspect="sound")["reviews"].sum() == len(both)
    assert "bass" not in study.summary()["aspect"]


def test_every_correction_can_be_undone(study):
    before, aspects = study.opinions(), study.aspects()
    study.rename("price", "cost")
    study.merge("bass", into="sound")
    study.move("treble", to="highs")
    study.hide("weight")
    assert set(study.summary()["aspect"]) & {"price", "cost", "bass", "highs", "weight"} == {
        "cost",
        "highs",
    }
    for _ in range(4):
        study.undo()
    assert study.opinions().equals(before)
    assert study.aspects().equals(aspects)
    with pytest.raises(StudyError, match="no correction"):
        study.undo()


def test_corrections_survive_new_data_and_regrouping(study):
    study.rename("price", "cost")
    study.merge("bass", into="sound")
    study.move("treble", to="highs")
    study.hide("weight")
    new = {
        "review_id": "new",
        "text": "Great price. The bass is weak. The treble is lovely. Too heavy.",
    }
    reviewlens.analyze([new], study=study.path)
    for _ in range(2):
        assert study.opinions().filter(review_id="new")["aspect"].to_list() == [
            "cost",
            "sound",
            "highs",
        ]
        study.regroup()


@pytest.mark.parametrize(
    ("correct", "message"),
    [
        (lambda study: study.rename("price", "Sound"), "Use `merge`"),
        (lambda study: study.rename("overall", "all"), "keeps its name"),
        (lambda study: study.rename("price", " "), "cannot be a name"),
        (lambda study: study.merge("sound", into="sound"), "Nothing to merge"),
        (lambda study: study.move("unicorn", to="sound"), "No review judges"),
        (lambda study: study.hide("wieghts"), "Did you mean: 'weight'"),
    ],
)
def test_a_wrong_correction_is_refused(study, correct, message):
    with pytest.raises(StudyError, match=message):
        correct(study)
