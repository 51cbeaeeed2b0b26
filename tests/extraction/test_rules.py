"""Cases of the kinds that the five papers work through, in our own words."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reviewlens
from reviewlens.errors import ModelError, SourceError
from reviewlens.extraction.rules.patterns import Pattern, feature_of, units_of
from reviewlens.text.english import ENGLISH

SIGNS = {"positive": "+", "negative": "-", "neutral": "="}


def read(text, **options):
    opinions = reviewlens.extract([text], engine="rules", **options)[0]["opinions"]
    return " ".join((o["feature"] or "") + SIGNS[o["polarity"]] for o in opinions)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The picture quality is excellent.", "picture quality+"),
        ("The screen is great but the speaker is poor.", "screen+ speaker-"),
        ("Great screen, poor speaker", "screen+ speaker-"),
        ("The screen and the keyboard are great.", "screen+ keyboard+"),
        ("The strap is not good.", "strap-"),
        ("The strap is not bad.", "strap+"),
        ("I don't think the strap is not bad.", "strap-"),
        ("The strap couldn't be better.", "strap+"),
        ("The strap is not good enough.", "strap-"),
        ("It is not only beautiful.", "+"),
        ("The flash doesn't work.", "flash-"),
        ("The flash doesn't work properly.", "flash-"),
        ("The no drip lid is great.", "drip lid+"),
        ("The strap is too long.", "strap-"),
        ("The strap is a bit long.", "strap-"),
        ("It runs apps like maps.", ""),
        ("I really like the strap.", "strap+"),
        ("It is too heavy.", "-"),
        ("I wish the strap were better.", "strap-"),
        ("Is the strap good?", ""),
        ("Is the strap good, or the buckle sturdy?", ""),
        ("The strap is awful, what were they thinking?", "strap-"),
        ("屏幕很漂亮，电池耐用吗？", "屏幕+"),
        ("I don't know why the strap is so awful.", "strap-"),
        ("I wouldn't hesitate to recommend the strap.", "strap+"),
        ("I bought a case and it is great.", "+"),
        ("屏幕很漂亮，但是电池太差了", "屏幕+ 电池-"),
        ("质量不好", "质量-"),
        ("机身太重", "机身-"),
        ("拍照很清晰", "拍照+"),
        ("螢幕不是不好", "螢幕+"),
    ],
)
def test_linguistic_rules(text, expected):
    assert read(text) == expected


def test_an_opinion_word_in_a_feature_s_name_gives_way_to_any_other():
    words = {"hard": "negative", "support": "positive"}
    known = {"features": ["hard drive", "support"], "lexicon": words}
    assert read("The hard drive is really excellent.", **known) == "hard drive+"
    assert read("Support was just terrible.", **known) == "Support-"


def test_a_score_is_orientation_over_distance():
    text = "Awful heavy ugly lens is good"
    lexicon = {"awful": "negative", "ugly": "negative", "good": "positive"}
    options = {"lexicon": lexicon, "replace_lexicon": True, "explain": True}
    (opinion,) = reviewlens.extract([text], engine="rules", **options)[0]["opinions"]
    assert opinion["explanation"] == "'awful' -1 / 3 + 'ugly' -1 / 1 + 'good' +1 / 2 = -0.83"
    assert opinion["polarity"] == "negative"


def test_a_known_feature_takes_the_opposite_across_but():
    assert (
        read("The screen is great, but the battery...", features=["battery"]) == "screen+ battery-"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It has no remote.", "remote-"),
        ("The remote never paired.", "remote-"),
        ("I had to glue the remote.", "remote-"),
        ("I never had to glue the remote.", ""),
        ("You can't beat this remote.", "remote+"),
        ("The screen is superb. Look at the remote.", "screen+ remote+"),
        ("The screen is superb. The remote is awful.", "screen+ remote-"),
        ("It has a remote.", ""),
        ("I tested the remote but it is awful.", "remote- -"),
    ],
)
def test_a_known_feature_is_judged_on_weaker_evidence(text, expected):
    assert read(text, features=["remote"]) == expected


def test_weak_evidence_does_not_turn_an_ordinary_opinion():
    assert read("The blades are good with no chatter.") == "blades+"


def test_a_feature_may_be_its_own_opinion_word():
    assert read("It is ugly and reliable and awful.", features=["reliable"]).count("reliable+") == 1


@pytest.mark.parametrize(("tie", "expected"), [("earlier", "screen+"), ("later", "battery+")])
def test_either_tie_rule(tie, expected):
    assert read("screen good battery", tie=tie) == expected


def test_a_lexicon_adds_to_the_shipped_one_or_replaces_it():
    Path("words.txt").write_text(
        "# mine\nzorby\tnegative\nthe bee's knees positive\ngreat ignore\n"
    )
    text = "The lid is zorby. The pump is the bee's knees. The fan is great. The hose is awful."
    assert read(text, lexicon="words.txt") == "lid- pump+ hose-"
    assert read(text, lexicon="words.txt", replace_lexicon=True) == "lid- pump+"


def test_a_lexicon_s_entry_is_not_taken_for_a_word_spelt_like_it():
    lexicon = {"phony": "negative", "a+": "positive"}
    assert (
        read("I have a phone. The seal is phony.", lexicon=lexicon, replace_lexicon=True) == "seal-"
    )


def test_a_misspelt_opinion_word_is_read():
    assert read("The lid is terible.") == "lid-"


def test_a_file_named_after_an_orientation_needs_only_words():
    Path("lists").mkdir()
    Path("lists/negative-words.txt").write_text("; a comment\nzorby\n")
    assert read("The lid is zorby.", lexicon="lists") == "lid-"


def test_an_unlisted_adjective_takes_its_orientation_from_wordnet():
    lexicon = {"beautiful": "positive", "ugly": "negative"}
    assert read("The finish is gorgeous.", lexicon=lexicon, replace_lexicon=True) == "finish+"


def test_a_malformed_lexicon_is_refused_with_its_line():
    Path("words.txt").write_text("good positive\nbad negatve\n")
    with pytest.raises(SourceError, match="line 2"):
        read("Good", lexicon="words.txt")


def test_a_lexicon_is_not_silently_ignored_by_the_neural_engine():
    with pytest.raises(ModelError, match="--engine rules"):
        reviewlens.extract(["Good"], lexicon={"zorby": "negative"})


def test_a_study_keeps_its_engine_and_applies_a_new_lexicon_to_every_review():
    reviewlens.analyze(["The lid is zorby."], study="a.study", engine="rules")
    study = reviewlens.analyze(
        ["The pump is zorby."], study="a.study", lexicon={"zorby": "negative"}
    )
    assert study.opinions()["feature"].to_list() == ["lid", "pump"]


@pytest.mark.parametrize(
    ("segment", "feature"),
    [
        ("easy to use", "use"),
        ("easy enough to fold", "fold"),
        ("plenty of storage space", "storage space"),
        ("heavy", "heavy"),
        ("just the zipper", "zipper"),
    ],
)
def test_patterns_allow_gaps_and_the_most_confident_wins(segment, feature):
    rules = {"easi to [noun]": 0.9, "easi to [verb]": 0.9, "of [noun]": 0.8, "^ [noun]": 0.5}
    patterns = [Pattern.parse(*rule) for rule in rules.items()]
    assert feature_of(units_of(segment, ENGLISH), patterns).feature.span.of(segment) == feature


@pytest.mark.parametrize(
    ("refinement", "feature"), [("none", "holidays"), ("frequent-noun", "zipper")]
)
def test_refinement_prefers_a_feature_that_the_study_often_names(refinement, feature):
    rows = [
        {"id": f"r{n}", "cons": t}
        for n, t in enumerate(["zipper on the holidays", *["zipper"] * 3])
    ]
    study = reviewlens.analyze(rows, engine="rules")
    study.regroup(refinement=refinement)
    assert study.opinions()["feature"][0] == feature


def test_training_learns_words_patterns_and_mappings_from_labels():
    label = {"feature": "hose", "opinion": "zorby", "polarity": "negative"}
    lines = [
        {"text": f"zorby {word} red hose", "opinions": [label]} for word in ("old", "new", "big")
    ]
    Path("labels.jsonl").write_text("\n".join(map(json.dumps, lines)))
    model = reviewlens.train("mine", labels="labels.jsonl", engine="rules")
    rules = json.loads((model / "en/rules.json").read_text())
    assert rules["patterns"]["negative"]["red [noun]"] > 0.5
    study = reviewlens.analyze(["It is zorby.", "The hose is great."], engine="rules", model=model)
    assert study.opinions().select("aspect", "polarity").rows() == [
        ("hose", "negative"),
        ("hose", "positive"),
    ]


@given(
    st.lists(
        st.sampled_from([*"👍 \n,.太不好İ", " not ", " too ", " good ", " lid ", "Pros:", "&lt;"])
        | st.text(max_size=3)
    ).map("".join)
)
def test_any_text_gives_true_offsets(text):
    for line in reviewlens.extract([{"text": f"Good {text}", "cons": f"好{text}"}], engine="rules"):
        for opinion in line["opinions"]:
            assert opinion["feature"] or opinion["opinion"]
            assert all(
                words in opinion["sentence"]
                for words in (opinion["feature"], opinion["opinion"])
                if words
            )
