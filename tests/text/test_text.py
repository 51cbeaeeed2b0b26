import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewlens.records import Span
from reviewlens.text.chinese import CHINESE
from reviewlens.text.english import ENGLISH
from reviewlens.text.languages import language_of
from reviewlens.text.sentences import sentence_around, sentence_ends


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", ["ok", "gud product", "Awsome", "👍", "Goooood", "The crème brûlée was superb"]),
        ("zh", ["好", "iPhone 11 Pro Max 很好", "電池很耐用", "物流很快 (*^ω^*)ノ 好评"]),
        ("other", ["muy bueno", "Sehr gut", "bagus", "Отличный телефон", "とても良い商品です"]),
        ("other", ["La batterie ne tient pas la charge", "Das Handy war in Ordnung", "좋아요"]),
    ],
)
def test_language_is_decided_for_short_texts_too(language, texts):
    assert [language_of(text) for text in texts] == [language] * len(texts)


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        (ENGLISH, ["battery", "the Batteries", "battry", "its BATTERY"]),
        (ENGLISH, ["sound quality", "Sound-Quality", "sound qualty"]),
        (CHINESE, ["电池", "電池", "这个电池"]),
    ],
)
def test_spellings_of_a_term_share_a_key(language, spellings):
    assert len({language.key(language.term_words(text)) for text in spellings}) == 1


def test_a_rare_but_right_word_is_not_repaired():
    assert ENGLISH.words("gasket bezel") == ["gasket", "bezel"]


@pytest.mark.parametrize(
    ("text", "word", "sentence"),
    [
        ("It is 4.5 inches. Too big! Yes", "inches", "It is 4.5 inches."),
        ("Good bassPoor mic", "mic", "Poor mic"),
        ("Nice fit.The cable is short", "cable", "The cable is short"),
        ("屏幕好。电池差！就这样", "电池", "电池差！"),
    ],
)
def test_sentence_around_a_word(text, word, sentence):
    span = Span(text.index(word), text.index(word) + len(word))
    assert sentence_around(text, sentence_ends(text), span).of(text) == sentence


@pytest.mark.parametrize(
    "notice",
    ["The media could not be loaded.", "Sorry, this video is unsupported on this browser."],
)
def test_the_notice_of_a_video_player_is_not_the_reviewer_s(notice):
    assert ENGLISH.plain(f"{notice} Great sound").text.split() == ["Great", "sound"]


def test_markup_is_read_as_a_person_sees_it():
    stored = "5.0 out of 5 stars Don&#39;t <b>buy</b> 👎"
    plain = ENGLISH.plain(stored)
    assert plain.text.split() == ["Don't", "buy", "bad"]
    start = plain.text.index("Don't")
    assert plain.locate(start, start + 5).of(stored) == "Don&#39;t"


@given(
    st.lists(st.sampled_from(["&amp;", "<br>", "👍", "abcDef", " ", "x", "&", "<", "é"])).map(
        "".join
    )
)
def test_unedited_characters_are_located_exactly(stored):
    plain = ENGLISH.plain(stored)
    for at, character in enumerate(plain.text):
        if character in "xé":
            assert plain.locate(at, at + 1).of(stored) == character
