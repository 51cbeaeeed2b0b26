import random

import numpy as np
import pytest

import reviewlens
from reviewlens.analysis.statistics import Net, holm, net_difference, strongest_change
from reviewlens.errors import StudyError

GOOD, BAD = "The {} is great.", "The {} is awful."


def study_of(rows):
    return reviewlens.analyze([row | {"id": f"r{n}"} for n, row in enumerate(rows)], engine="rules")


def test_holm_on_a_case_solved_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03])).tolist() == [False, True, False]


def test_intervals_cover_the_true_difference():
    chooser = np.random.default_rng(0)
    draws = chooser.multinomial(200, [[0.3, 0.1, 0.6], [0.1, 0.1, 0.8]], size=(2000, 2))
    bounds = [net_difference(Net(*a[:2], 200), Net(*b[:2], 200))[1:3] for a, b in draws]
    assert 0.93 < np.mean([low <= 0.2 <= high for low, high in bounds]) < 0.97


@pytest.mark.parametrize(
    ("periods", "size", "share"), [(12, 80, 0.1), (200, 3, 0.02), (4, 500, 0.5)]
)
def test_a_steady_share_is_seldom_called_a_change(periods, size, share):
    chooser, totals = np.random.default_rng(0), np.full(periods, float(size))
    chances = [
        strongest_change(chooser.binomial(size, share, periods) * 1.0, totals).chance
        for _ in range(1000)
    ]
    assert np.mean(np.array(chances) < 0.05) <= 0.05


def test_compare_finds_the_wins_that_the_example_was_given(study):
    table = study.compare(product="Birch Go", rival="Cedar Pro")
    verdicts = dict(table.select("aspect", "verdict").rows())
    assert verdicts["battery"] == "better"
    assert verdicts["delivery"] in ("no clear difference", "too few to tell")
    battery = table.filter(aspect="battery").row(0, named=True)
    nets = {
        row["product"]: (row["positive"] - row["negative"]) / row["analysed"]
        for row in study.summary(aspect="battery").to_dicts()
    }
    assert battery["low"] < battery["difference"] < battery["high"]
    assert battery["difference"] == pytest.approx(nets["Birch Go"] - nets["Cedar Pro"], abs=1e-4)
    assert study.compare(product="Birch Go", rival="Cedar Pro", aspect="battery").row(0) == tuple(
        battery.values()
    )


def test_a_few_reviews_are_too_few_to_tell():
    rows = [
        {"product": "A", "text": GOOD.format("screen")},
        {"product": "B", "text": BAD.format("screen")},
    ]
    assert study_of(rows * 2).compare().select("significant", "verdict").rows() == [
        (False, "too few to tell")
    ]


def monthly(shares):
    return study_of(
        {
            "date": f"2024-{month:02}-{n % 28 + 1:02}",
            "text": (BAD if n < 80 * share else GOOD).format("battery"),
        }
        for month, share in enumerate(shares, 1)
        for n in range(80)
    )


@pytest.mark.parametrize(
    ("shares", "period", "change"),
    [
        ([0.05] * 5 + [0.25] * 4, "2024-06-01", "complaints rose from 5% to 25%"),
        ([0] * 6 + [0.15] * 3, "2024-07-01", "new complaints rose from 0% to 15%"),
        (
            [0.05] * 4 + [0.4] + [0.05] * 4,
            "2024-05-01",
            "complaints spiked to 40%, from a usual 5%",
        ),
    ],
)
def test_a_change_is_flagged_where_it_happened(shares, period, change):
    flagged = monthly(shares).trends(polarity="negative").filter("significant")
    assert flagged.select("period", "aspect", "change").rows() == [(period, "battery", change)]


def test_periods_start_on_their_first_day():
    study = study_of(
        {"date": date, "text": GOOD.format("screen")} for date in ("2024-05-12", "2024-05-13")
    )
    firsts = {by: study.trends(by)["period"].to_list() for by in ("week", "month", "quarter")}
    assert firsts == {
        "week": ["2024-05-06", "2024-05-13"],
        "month": ["2024-05-01"],
        "quarter": ["2024-04-01"],
    }


def test_impact_allows_for_the_other_aspects_the_product_and_the_scale():
    chooser = random.Random(0)

    def review(product, best):
        battery = chooser.random() < 0.3
        screen = chooser.random() < (0.8 if battery else 0.1)  # goes with it, but costs nothing
        parts = [
            BAD.format(name)
            for name, is_bad in (("battery", battery), ("screen", screen))
            if is_bad
        ]
        stars = best - 2 * battery - chooser.choice([0, 1])
        return {"product": product, "text": " ".join(parts) or "I got it today.", "rating": stars}

    out_of_five = [review("A", 5) for _ in range(200)]
    out_of_ten = [
        row | {"rating": 2 * row["rating"]} for row in (review("B", 4) for _ in range(200))
    ]
    numbered = (
        [row | {"id": f"r{n}"} for n, row in enumerate(rows)] for rows in (out_of_five, out_of_ten)
    )
    battery, screen = reviewlens.analyze(*numbered, engine="rules").impact().to_dicts()
    assert (battery["aspect"], screen["aspect"]) == ("battery", "screen")
    assert battery["low"] < 2 < battery["high"] < 2.3
    assert screen["low"] < 0 < screen["high"]


def test_a_study_says_what_it_cannot_tell():
    with pytest.raises(StudyError, match="no dates"):
        study_of([{"text": "Good"}]).trends()
    with pytest.raises(StudyError, match="no ratings"):
        study_of([{"text": "Good"}]).impact()
    with pytest.raises(StudyError, match="hardly vary"):
        study_of([{"text": BAD.format("screen"), "rating": 5}] * 20).impact()


def test_phrases_count_what_is_said_whatever_its_circumstances():
    texts = [
        "It stopped working.",
        "It stopped working after a week.",
        "Stopped working within days.",
    ]
    assert reviewlens.analyze(texts).phrases().select("phrase", "reviews").rows() == [
        ("stopped working", 3)
    ]


def test_findings_are_drawn_from_the_tables(study):
    kinds = {finding.kind: finding for finding in study.findings()}
    assert kinds["Fix first"].aspect == study.impact()["aspect"][0]
    assert kinds["Clear win"].aspect in study.compare().filter("significant")["aspect"]
    assert kinds["Most praised"].text in study.report("a.html").read_text("utf-8")


def test_search_finds_sentences_in_both_languages():
    study = reviewlens.analyze(
        ["The BATTERY is great. The screen is awful.", "電池很差", "屏幕很好"], engine="rules"
    )
    assert study.opinions(search="battery")["feature"].to_list() == ["BATTERY"]
    assert study.opinions(search="电池")["feature"].to_list() == ["電池"]
    assert study.opinions(search="%").is_empty()
    assert study.reviews(search="屏幕")["text"].to_list() == ["屏幕很好"]
