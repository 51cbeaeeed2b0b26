import pytest

import reviewlens
from reviewlens.errors import StudyError


def test_summary_counts_reviews_not_mentions():
    study = reviewlens.analyze(
        [
            "The sound is great. The sound is superb. The sound is excellent.",
            "The sound is great at home. The sound is terrible outdoors.",
            "I bought it on Monday.",
            "El sonido es excelente pero la batería dura muy poco",
        ]
    )
    (row,) = study.summary(aspect="sound").to_dicts()
    assert (row["positive"], row["negative"], row["reviews"], row["analysed"]) == (2, 1, 2, 3)
    assert row["positive_share"] == pytest.approx(2 / 3, abs=1e-4)


def test_polarities_are_picked_per_aspect(study):
    whole = study.summary()
    picked = study.summary(aspect=["sound:positive", "battery"])
    assert picked.filter(aspect="battery").equals(whole.filter(aspect="battery"))
    sound = picked.filter(aspect="sound")
    assert sound["positive"].equals(whole.filter(aspect="sound")["positive"])
    assert sound["negative"].is_null().all()
    assert picked.equals(study.summary(aspect={"sound": "positive", "battery": None}))


def test_every_count_is_backed_by_its_opinions(study):
    for row in study.summary(since="2025-03", until="2025-06").iter_rows(named=True):
        own = study.opinions(
            product=row["product"],
            aspect=row["aspect"],
            polarity="negative",
            since="2025-03-01",
            until="2025-06-30",
        )
        assert own["review_id"].n_unique() == row["negative"]


def test_offsets_point_into_the_stored_review(study):
    reviews = {row["review_id"]: row for row in study.reviews().iter_rows(named=True)}
    for row in study.opinions().iter_rows(named=True):
        text = reviews[row["review_id"]][row["field"]]
        assert text[row["opinion_start"] : row["opinion_end"]] == row["opinion"]
        assert row["opinion"] in row["sentence"]


def test_reviews_are_filtered_by_their_opinions(study):
    filters = {"product": "cedar pro", "aspect": "battery:negative"}
    assert set(study.reviews(**filters)["review_id"]) == set(study.opinions(**filters)["review_id"])


def test_a_feature_finds_its_aspect(study):
    assert set(study.summary(aspect="battery life")["aspect"]) == {"battery"}


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"product": "Cedar"}, "Did you mean: 'Cedar Pro'"),
        ({"aspect": "'; DROP TABLE reviews; --"}, "has no aspect"),
        ({"polarity": "good"}, "not a polarity"),
        ({"since": "last week"}, "not a date"),
        ({"since": "2025-06", "until": "2025-01"}, "is after"),
    ],
)
def test_a_bad_filter_offers_the_fix(study, filters, message):
    with pytest.raises(StudyError, match=message):
        study.summary(**filters)
