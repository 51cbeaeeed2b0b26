import random
from pathlib import Path

import pytest

import reviewlens
from reviewlens import pipeline
from reviewlens.aspects.anchors import embed_texts
from reviewlens.aspects.matrices import unit
from reviewlens.aspects.meanings import blend, word_meanings
from reviewlens.aspects.naming import name_of
from reviewlens.errors import SourceError, StudyError
from reviewlens.text.phrases import phrase_of


def aspect_of(study, quote):
    """The one aspect of the opinions whose feature, or else opinion words, contain `quote`."""
    rows = study.opinions().iter_rows(named=True)
    (aspect,) = {
        row["aspect"] for row in rows if quote in (row["feature"] or row["opinion"]).lower()
    }
    return aspect


def study_of(*texts, **options):
    rows = [{"id": f"r{n}", "product": "Acme Zoom", "text": t} for n, t in enumerate(texts * 3)]
    return reviewlens.analyze(rows, **options)


def test_the_example_has_a_buyer_s_aspects(study):
    names = set(study.summary()["aspect"])
    assert names >= {"overall", "sound", "bass", "battery", "price", "comfort", "weight"}
    assert len(names) <= 16
    assert not names & {"headphones", "thing", "product"}


def test_spellings_and_synonyms_are_one_aspect_and_two_qualities_two():
    study = study_of(
        "The battery is great.",
        "Battery life is poor.",
        "The backup is excellent.",
        "The battry is awful.",
        "The sound quality is superb.",
        "The build quality is poor.",
    )
    assert len({aspect_of(study, word) for word in ("battery", "backup", "battry")}) == 1
    assert aspect_of(study, "sound quality") != aspect_of(study, "build quality")


def test_implicit_opinions_find_aspects_that_no_one_names():
    study = study_of("Great!", "Too heavy.", "Too pricey.", "This phone is very light.")
    assert [aspect_of(study, q) for q in ("great", "heavy", "pricey")] == [
        "overall",
        "weight",
        "price",
    ]
    assert aspect_of(study, "phone") == "weight"


def test_a_pruned_feature_s_opinion_goes_to_overall():
    study = study_of(
        "This thing is awful.", "I love this blender.", "Acme is great.", "Amazon is great."
    )
    assert set(study.summary()["aspect"]) == {"overall"}
    assert study.opinions().height == 12


def test_general_words_judge_a_well_known_feature_beside_them():
    study = study_of("质量很好", "质量太差了", "It is great for the price.", "The price is low.")
    assert study.summary(aspect="质量").select("positive", "negative").row(0) == (3, 3)
    assert study.summary(aspect="price")["reviews"][0] == 6


def test_a_word_that_only_shares_a_stem_with_a_feature_does_not_name_it():
    study = study_of("The sound is great.", "Highly recommended", "I highly recommend it.")
    assert study.summary(aspect="sound")["reviews"][0] == 3


def test_a_known_feature_is_never_pruned():
    assert (
        aspect_of(study_of("This blender is great.", features=["blender"]), "blender") == "blender"
    )


def test_both_languages_share_an_aspect():
    study = study_of(
        "The battery is great.", "Poor battery life.", "电池很差", "屏幕很好", "The screen is dim."
    )
    assert aspect_of(study, "电池") == aspect_of(study, "battery") != aspect_of(study, "屏幕")


def test_row_order_does_not_matter(study, example_rows):
    shuffled = reviewlens.analyze(random.Random(0).sample(example_rows, len(example_rows)))
    assert shuffled.summary().equals(study.summary())


def test_new_reviews_join_and_only_enough_of_them_make_a_new_aspect(study):
    before = study.opinions()
    names = set(before["aspect"]) | {"other"}
    reviewlens.analyze(["The warranty is poor.", "Brilliant battery."], study=study.path)
    assert set(study.summary()["aspect"]) <= names
    reviewlens.analyze(
        [f"The warranty was awful on order {n}." for n in range(12)], study=study.path
    )
    assert set(study.summary()["aspect"]) - names == {"warranty"} == {aspect_of(study, "warranty")}
    kept = before["aspect"] != "other"
    assert study.opinions().head(before.height).filter(kept).equals(before.filter(kept))


def test_a_large_study_learns_from_a_small_addition_only_if_it_is_new(example, monkeypatch):
    monkeypatch.setattr(pipeline, "_SAMPLE_REVIEWS", 300)
    monkeypatch.setattr(pipeline, "_FEWEST_TO_TEACH", 10)
    study = reviewlens.analyze(example)
    ties = study.associations()
    reviewlens.analyze([f"Great battery on order {n}." for n in range(12)], study=study.path)
    assert study.associations().equals(ties)
    assert study.opinions(search="on order")["aspect"].to_list() == ["battery"] * 12
    reviewlens.analyze([f"The warranty was awful on day {n}." for n in range(12)], study=study.path)
    assert aspect_of(study, "warranty") == "warranty"


def test_own_aspects_take_the_place_of_discovered_ones(example):
    study = reviewlens.analyze(example, aspects="cost, audio,电池")
    assert set(study.summary()["aspect"]) - {"other"} == {"overall", "cost", "audio", "电池"}
    assert [aspect_of(study, q) for q in ("overpriced", "treble", "battery")] == [
        "cost",
        "audio",
        "电池",
    ]


def test_exported_aspects_serve_the_next_study(study, example_rows):
    study.rename("sound", "audio: all")
    study.merge("bass", into="audio: all")
    following = reviewlens.analyze(example_rows[:80], aspects=study.export_aspects("aspects.txt"))
    assert aspect_of(following, "bass") == "audio: all"


def test_a_malformed_aspect_file_is_refused_with_its_line():
    Path("aspects.txt").write_text("price: cost\n: cheap\n")
    with pytest.raises(SourceError, match="line 2"):
        reviewlens.analyze(["Good"], aspects="aspects.txt")


def test_the_number_of_aspects_can_be_given(study):
    study.regroup(count=4)
    assert len(set(study.summary()["aspect"]) - {"overall", "other"}) == 4


@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 0.5, "semantic_classes": True, "paragraphs": True},
        {"pmi_weight": 0.3, "embedded_context_weight": 0.3},
    ],
)
def test_every_method_can_be_chosen(study, settings):
    study.regroup(**settings)
    assert aspect_of(study, "battery life") != aspect_of(study, "price")


def test_association_alone_goes_by_the_opinion_words(study):
    study.regroup(scoring="association")
    assert aspect_of(study, "too expensive") == "price"
    fantastic = study.opinions().filter(opinion="fantastic", feature="Battery life")
    assert set(fantastic["aspect"]) == {"overall"}


@pytest.mark.parametrize(
    ("scoring", "feature"), [("left-first", "screen"), ("right-first", "battery")]
)
def test_adjacency_takes_the_feature_on_one_side(scoring, feature):
    study = study_of("Great screen, I am very happy, great battery.", engine="rules")
    study.regroup(scoring=scoring)
    assert aspect_of(study, "happy") == aspect_of(study, feature)


def test_a_bad_setting_is_refused(study):
    with pytest.raises(StudyError, match="from 0 to 1"):
        study.regroup(alpha=2)


def test_the_association_set_ties_opinion_words_to_aspects(study):
    ties = study.associations()
    assert ties.filter(opinion="muddy")["aspect"].to_list() == ["sound"]


def test_a_feature_in_one_shop_title_is_not_taken_for_the_product():
    rows = [
        {"product": product, "text": f"The {part} is {said}. The price is good."}
        for product in ("Alder phone with oled screen", "Birch phone", "Cedar phone")
        for part in ("oled screen", "screen")
        for said in ("great", "very good", "awful", "poor")
    ]
    study = reviewlens.analyze(rows)
    screen = study.aspects().filter(aspect=aspect_of(study, "screen"))
    assert set(screen["features"].item().split(", ")) == {"oled screen", "screen"}


def test_support_for_a_brand_is_not_praise_of_its_service():
    texts = ["支持华为", "支持国货", "客服很好", "售后服务很差", "服务态度不错"]
    rows = [{"text": f"{text}，{end}"} for text in texts for end in ("屏幕很好", "电池不行")]
    backed = reviewlens.analyze(rows).opinions().filter(opinion="支持")
    assert set(backed["aspect"]) == {"overall"}


def remarks(**counts):
    said = {"sound": "The sound is good", "bass": "The bass is weak", "weight": "It is too heavy"}
    return [f"{said[name]}, order {n}." for name, count in counts.items() for n in range(count)]


@pytest.mark.parametrize(
    ("sound", "bass", "aspect"), [(40, 4, "sound"), (10, 6, "bass"), (160, 30, "bass")]
)
def test_a_thin_aspect_joins_the_one_that_it_is_a_side_of(sound, bass, aspect):
    study = reviewlens.analyze(remarks(sound=sound, bass=bass, weight=3))
    assert aspect_of(study, "bass") == aspect
    assert aspect_of(study, "heavy") == "weight"


def test_a_thin_aspect_can_be_kept_apart():
    study = reviewlens.analyze(remarks(sound=40, bass=4))
    study.regroup(least_reviews=1)
    assert aspect_of(study, "bass") == "bass"


def test_what_is_plainly_on_an_unlisted_subject_goes_to_other():
    study = study_of("噪音很大", "空间很大", "The smell is too strong.", aspects="空间,price")
    assert [aspect_of(study, q) for q in ("噪音", "空间", "smell")] == ["other", "空间", "other"]


@pytest.mark.parametrize(
    "verdict",
    ["Mediocre.", "Thanks!", "Annoying.", "Subpar.", "Mixed feelings.", "Will be back.", "太坑了"],
)
def test_a_general_verdict_is_overall(verdict):
    others = "The bass is weak.", "It broke after a week.", "The price is low.", "Very comfortable."
    study = study_of(*others, verdict)
    assert set(study.opinions(search=verdict.strip(".!"))["aspect"]) == {"overall"}


def test_a_general_verdict_is_not_taken_by_its_neighbours_in_a_text_with_no_stops():
    text = "The breakfast was delicious and the coffee was excellent highly recommend"
    assert aspect_of(study_of(text), "recommend") == "overall"


def test_a_feature_that_is_pointed_at_does_not_take_its_kin_with_it():
    parts = "动力 空间 油耗 价格 座椅 噪音 配置 做工 内饰".split()
    rows = [
        f"{part}{said}" for part in parts for said in ("很好", "太差了", "不错", "一般", "很棒")
    ]
    study = reviewlens.analyze([*rows, "这个设计很好", "这种设计太差了", "这个设计不错"])
    assert aspect_of(study, "内饰") not in ("overall", "other")


def test_a_model_s_code_is_no_aspect():
    texts = [f"{part}{said}" for part in ("b8", "a4l", "油耗") for said in ("很好", "太差", "不错")]
    assert set(study_of(*texts, engine="rules").summary()["aspect"]) - {"other"} == {
        "overall",
        "油耗",
    }


@pytest.mark.parametrize(
    ("feature", "pattern", "verdicts"),
    [
        ("汤", "汤{}", "很好喝 太咸了 很鲜 不错"),
        ("usb 3", "The USB 3 is {}.", "great slow fast terrible"),
    ],
)
def test_a_short_feature_is_not_taken_for_a_model_s_code(feature, pattern, verdicts):
    study = study_of(*map(pattern.format, verdicts.split()))
    assert aspect_of(study, feature) not in ("overall", "other")


def study_of_features(verdicts):
    texts = [
        f"The {feature} is {word}."
        for feature, words in verdicts.items()
        for word in words.split() * 20
    ]
    return reviewlens.analyze([{"id": n, "text": text} for n, text in enumerate(texts)])


def test_like_features_that_are_judged_in_the_same_words_are_one_aspect():
    study = study_of_features(
        {
            "salary": "low competitive",
            "compensation": "low competitive",
            "location": "convenient remote",
            "food": "tasty bland",
            "software": "buggy outdated",
            "staff": "rude friendly",
        }
    )
    assert aspect_of(study, "salary") == aspect_of(study, "compensation")
    study.regroup(shared_opinions=False)
    assert aspect_of(study, "salary") != aspect_of(study, "compensation")


@pytest.mark.parametrize(("count", "is_apart"), [(40, True), (5, False)])
def test_a_feature_that_a_fifth_of_many_reviews_name_stands_alone(count, is_apart):
    texts = ["外观很大气"] * 40 + ["内饰很豪华"] * count
    study = reviewlens.analyze([{"id": n, "text": text} for n, text in enumerate(texts)])
    assert (aspect_of(study, "内饰") != aspect_of(study, "外观")) == is_apart


def test_a_verb_does_not_name_a_common_aspect():
    phrase = phrase_of("weighs")
    centre = blend(unit(embed_texts(["weighs"])), unit(word_meanings().embed([phrase.words])))
    assert name_of([phrase], [9], {phrase.key: 9}, centre[0], "en", ()) == "weight"
