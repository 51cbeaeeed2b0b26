from dataclasses import replace

import pytest

import reviewlens
from reviewlens.aspects.anchors import embed_texts, opinion_words
from reviewlens.aspects.closeness import Closeness
from reviewlens.aspects.discovery import empty_grouping
from reviewlens.aspects.grouping import Aspect
from reviewlens.aspects.matrices import unit
from reviewlens.aspects.meanings import aspect_meanings, word_meanings
from reviewlens.aspects.own_aspects import grouping_of
from reviewlens.text.phrases import phrase_of


def aspects_by_words(*texts, **options):
    rows = [{"id": f"r{n}", "text": text} for n, text in enumerate(texts * 3)]
    opinions = reviewlens.analyze(rows, **options).opinions()
    return dict(opinions.select("opinion", "aspect").rows())


@pytest.mark.parametrize("engine", ["neural", "rules"])
def test_a_name_that_is_no_common_aspect_takes_what_it_has_to_do_with(engine):
    found = aspects_by_words(
        "The pilot was rude.",
        "The sandwich was stale.",
        "My suitcase was damaged.",
        "The poles are flimsy.",
        aspects="crew,meals,baggage",
        engine=engine,
    )
    assert found == {"rude": "crew", "stale": "meals", "damaged": "baggage", "flimsy": "other"}


def test_a_synonym_of_a_common_aspect_keeps_it_from_a_broader_one():
    found = aspects_by_words("很省电", "太费电了", "很划算", aspects="耗电,价格")
    assert found == {"很省电": "耗电", "太费电了": "耗电", "很划算": "价格"}


@pytest.mark.parametrize(
    ("listed", "aspect"), [("looks,picture", "picture"), ("looks,price", "looks")]
)
def test_a_side_of_two_aspects_may_go_to_either(listed, aspect):
    found = aspects_by_words("The colours are washed out.", aspects=listed)
    assert found == {"washed out": aspect}


def test_a_verdict_on_the_product_is_not_taken_by_the_features_after_it():
    found = aspects_by_words("Amazing hotel great location friendly staff", "The location is poor")
    assert (found["Amazing"], found["friendly"]) == ("overall", "staff")


def test_a_renamed_aspect_takes_in_what_it_did():
    study = reviewlens.analyze(["The crew was kind."], aspects="crew,meals,baggage")
    study.rename("crew", "suitcase")
    reviewlens.analyze(["The pilot was rude.", "My suitcase was damaged."], study=study.path)
    found = dict(study.opinions().select("opinion", "aspect").rows())
    assert found == {"kind": "suitcase", "rude": "suitcase", "damaged": "baggage"}


def test_a_higher_least_similarity_sends_more_to_other():
    study = reviewlens.analyze(["The pilot was rude."], aspects="crew,meals,baggage")
    study.regroup(least_similarity=1)
    assert study.opinions()["aspect"].to_list() == ["other"]


def test_a_feature_that_one_review_judges_is_not_exported_as_an_example():
    texts = ["The pilot was rude.", "The pilot was kind.", "The stewardess was rude."]
    study = reviewlens.analyze(texts, aspects="crew,meals")
    assert set(study.opinions()["aspect"]) == {"crew"}
    assert study.export_aspects("aspects.txt").read_text().splitlines()[0] == "crew: pilot"


def test_a_rare_feature_goes_by_each_of_its_sentences():
    texts = [f"The {part} is good, order {n}." for part in ("battery", "sound") for n in range(5)]
    texts += ["The gizmo drains the battery. The gizmo sounds muffled."]
    gizmo = reviewlens.analyze(texts).opinions(search="gizmo")
    assert gizmo["aspect"].to_list() == ["battery", "sound"]


def test_an_aspect_s_vague_example_does_not_draw_general_verdicts():
    price = Aspect("price", unit(embed_texts(["price", "excellent"])), ["price"])
    grouping = replace(empty_grouping([price]), is_closed=False)
    closeness = Closeness(grouping).to_aspects(embed_texts(["wonderful", "pricey"]))[:, -1]
    assert closeness[0] < 0.6 < 0.8 < closeness[1]


def test_light_is_on_weight_unless_it_is_a_noun():
    found = aspects_by_words("They are wonderfully light.", "So light.", "The lights are dim.")
    assert found == {"wonderfully light": "weight", "So light": "weight", "dim": "lights"}
    lacking = phrase_of("not enough light")
    assert opinion_words(lacking) == lacking.words


def test_examples_give_a_meaning_to_a_name_that_has_none():
    own = {"A1": ["stewardesses"], "B2": ["suitcases", "luggage"], "C3": ["seats", "recline"]}
    found = aspects_by_words("My baggage was damaged.", "The legroom is poor.", aspects=own)
    assert found == {"damaged": "B2", "poor": "C3"}


def test_a_name_does_not_take_the_meaning_of_another_word_with_its_stem():
    grouping = grouping_of({"presentation": []})
    meaning = aspect_meanings(grouping, Closeness(grouping))[-1]
    own, other = word_meanings().embed([["presentation"], ["present"]]) @ meaning
    assert own > 0.85 > other
