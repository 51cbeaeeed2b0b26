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


def test_products_are_renamed_and_merged_and_new_reviews_follow(study):
    study.rename_product("Birch Go", "Birch")
    study.merge_products("Cedar Pro", into="Birch")
    reviewlens.analyze([{"product": "Cedar Pro", "text": "Great sound"}], study=study.path)
    assert dict(study.summary().select("product", "analysed").rows()) == {
        "Birch": 231,
        "Alder Studio": 150,
    }
    study.undo()
    assert set(study.reviews()["product"]) == {"Birch", "Cedar Pro", "Alder Studio"}


def test_opinions_are_changed_deleted_and_added_for_good(study):
    text = "The sound is great. The price is high. I got it on Monday."
    reviewlens.analyze([{"review_id": "x", "text": text}], study=study.path)
    before = study.opinions(review_id="x")
    sound, price = before.to_dicts()
    study.correct("x", sound, sound | {"polarity": "negative", "aspect": "bass"})
    study.correct("x", old=price)
    study.correct("x", new={"opinion": "on Monday", "polarity": "neutral", "aspect": "other"})
    expected = [("great", "negative", "bass"), ("on Monday", "neutral", "other")]
    for change in (
        study.regroup,
        lambda: study.reread(engine="rules"),
        lambda: study.reread(engine="neural"),
    ):
        assert (
            study.opinions(review_id="x").select("opinion", "polarity", "aspect").rows() == expected
        )
        change()
    assert [len(line["opinions"]) for line in study.labels()] == [2]
    assert reviewlens.evaluate(study.path)["count"][0] == 2
    for _ in range(3):
        study.undo()
    assert study.opinions(review_id="x").equals(before)


def test_a_correction_lapses_when_its_text_is_edited():
    study = reviewlens.analyze([{"review_id": "x", "text": "The sound is great."}], study="a.study")
    study.correct("x", old=study.opinions().row(0, named=True))
    reviewlens.analyze([{"review_id": "x", "text": "The sound is awful."}], study="a.study")
    assert study.opinions()["polarity"].to_list() == ["negative"]
