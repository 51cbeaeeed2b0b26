import pytest

import reviewlens

ENGINES = ["neural", "rules"]


def read(engine, **fields):
    opinions = reviewlens.extract([fields], engine=engine)[0]["opinions"]
    return [(opinion["feature"], opinion["polarity"]) for opinion in opinions]


@pytest.mark.parametrize("engine", ENGINES)
class TestProsAndCons:
    def test_a_bare_feature_takes_its_field_s_polarity(self, engine):
        assert read(engine, pros="The location", cons="parking, breakfast") == [
            ("location", "positive"),
            ("parking", "negative"),
            ("breakfast", "negative"),
        ]

    @pytest.mark.parametrize(
        "nothing",
        ["None", "Nothing at all!", "No Negative", "no complaints", "暂无", "暂时没有发现"],
    )
    def test_nothing_is_no_complaint(self, engine, nothing):
        assert read(engine, cons=nothing) == []

    def test_a_clear_opposite_reading_keeps_its_own(self, engine):
        assert read(engine, cons="Nothing, the room was perfect") == [("room", "positive")]

    @pytest.mark.parametrize(
        ("text", "good", "bad"),
        [
            ("Pros: screen\nCons: battery", "screen", "battery"),
            ("优点：屏幕 缺点：电池", "屏幕", "电池"),
            ("【最满意的一点】空间【最不满意的一点】内饰【其他】", "空间", "内饰"),
        ],
    )
    def test_sections_inside_a_text(self, engine, text, good, bad):
        assert read(engine, text=text) == [(good, "positive"), (bad, "negative")]

    def test_the_last_section_ends_with_its_paragraph(self, engine):
        assert read(engine, text="Cons: battery\n\nThe shop, the town") == [("battery", "negative")]
