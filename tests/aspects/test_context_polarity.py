import pytest

import reviewlens

LONG, SHORT = "The battery life is long.", "The battery life is short."


def study_of(*texts):
    return reviewlens.analyze(
        [{"id": f"r{n}", "text": t} for n, t in enumerate(texts)], engine="rules"
    )


def polarity_of_first(*texts):
    return study_of(*texts).opinions()["polarity"][0]


@pytest.mark.parametrize(
    ("text", "evidence", "polarity"),
    [
        (LONG, ["The lens is superb and the battery life is long."], "positive"),
        (LONG, ["The lens is superb, the battery life is long."], "positive"),
        (LONG, ["The lens is awful but the battery life is long."], "positive"),
        (LONG, ["The lens is superb. The battery life is long."], "positive"),
        (LONG, ["The lens is awful. However, the battery life is long."], "positive"),
        (LONG, ["The lens is awful and the battery life is not long."], "positive"),
        (SHORT, ["The lens is superb and the battery life is long."], "negative"),
        ("The screen is big.", ["The lens is superb and the screen is large."], "positive"),
        ("The battery is long.", ["The lens is superb and the battery life is long."], "positive"),
        ("待机时间短", ["屏幕很漂亮，待机时间长"], "negative"),
    ],
)
def test_a_context_word_is_learned_from_the_rest_of_the_study(text, evidence, polarity):
    assert polarity_of_first(text, *evidence) == polarity


def test_one_word_means_opposite_things_for_two_features():
    study = study_of(
        LONG,
        "The focus time is long.",
        "The lens is superb and the battery life is long.",
        "The lens is awful and the focus time is long.",
    )
    assert study.opinions()["polarity"][:2].to_list() == ["positive", "negative"]


def test_the_majority_wins_and_what_is_learned_teaches_more():
    good, bad = (
        f"The lens is {word} and the battery life is long." for word in ("superb", "awful")
    )
    study = study_of(
        "The strap is wide.", "The battery life is long and the strap is wide.", bad, bad, good
    )
    assert study.opinions()["polarity"][0] == "negative"
    row = study.context().filter(word="long").row(0, named=True)
    assert (row["polarity"], row["agreeing"], row["against"], row["example"]) == (
        "negative",
        2,
        1,
        bad,
    )


def test_new_reviews_settle_earlier_ones_and_the_explanation_says_how():
    reviewlens.analyze([LONG], study="a.study", engine="rules")
    study = reviewlens.analyze(
        ["The lens is superb and the battery life is long."], study="a.study"
    )
    assert (
        "positive in this study, by the conjunction rule"
        in study.opinions(explain=True)["explanation"][0]
    )
