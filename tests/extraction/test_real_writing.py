"""Kinds of real writing. None of these sentences is among the invented training cases."""

import pytest

import reviewlens

# Each case lists what must be found: a feature, or "" for any, with its sign.
CASES = {
    "contrast": [
        ("nice screen but awful battery", "screen+ battery-"),
        ("The pockets are roomy, yet the buckle feels flimsy.", "pockets+ buckle-"),
        ("屏幕很漂亮但是电池太差了", "屏幕+ 电池-"),
    ],
    "scales": [
        ("Crisp treble, although the price is high.", "treble+ price-"),
        ("Repair costs were low.", "+"),
        ("Audio lag is high while gaming.", "-"),
    ],
    "negation": [
        ("The cushion is not very comfortable.", "cushion-"),
        ("Honestly the lens isn't bad.", "lens+"),
        ("I wouldn't say that I dislike the colour.", "+"),
        ("这个键盘不太好用", "-"),
        ("音质不算差", "音质+"),
        ("没有什么不满意的", "+"),
    ],
    "same feature twice": [
        ("The camera is superb by day, but the camera is useless at night.", "camera+ camera-"),
        ("上次物流很快，这次物流太慢了", "物流+ 物流-"),
    ],
    "shared opinion": [
        ("The lens and the viewfinder are excellent.", "lens+ viewfinder+"),
        ("鞋底和鞋面都很差", "鞋底- 鞋面-"),
    ],
    "facts": [
        ("Mine died after two days.", "-"),
        ("One wheel fell off on the first trip.", "-"),
        ("买来第三天就开不了机", "-"),
    ],
    "wishes": [
        ("Really wish it were louder.", "-"),
        ("要是电池能再耐用一点就好了", "-"),
    ],
    "questions and conditions": [
        ("Is the zoom good enough for birds?", ""),
        ("If the grip is comfortable I might order more.", ""),
        ("请问这个耳机音质好吗？", ""),
        ("如果效果好会再来的", ""),
    ],
    "capitals": [("GREAT PICTURE BUT THE REMOTE IS TERRIBLE", "PICTURE+ REMOTE-")],
    "no punctuation": [
        ("staff were friendly room was dirty breakfast was lovely", "staff+ room- breakfast+"),
        ("物流很快 包装太差 价格实惠", "物流+ 包装- 价格+"),
    ],
    "typos": [
        ("batery is terible but sound is excelent", "batery- sound+"),
        ("amzing bass but mic is horible", "bass+ mic-"),
    ],
    "emoji": [("Sound 👍 battery 👎", "Sound+ battery-"), ("屏幕👍", "屏幕+")],
    "markup": [
        ("<p>The <b>strap</b> isn&#39;t good.</p><br/>Lovely colour&hellip;", "strap- colour+"),
        ("做工很好&hellip;<br>物流太慢", "做工+ 物流-"),
    ],
    "lists": [
        ("• Sharp display\n• Noisy fan\n• Sturdy hinge", "display+ fan- hinge+"),
        ("Good batteryPoor micNice design", "battery+ mic- design+"),
        ("1、外观漂亮\n2、噪音太大", "外观+ 噪音-"),
    ],
    "other scripts": [
        ("電池很耐用，螢幕太暗了", "電池+ 螢幕-"),
        ("这款iPhone 11的信号太差了", "信号-"),
    ],
}
OTHER_PRODUCTS = [
    "My old Sony was much better.",
    "The Garmin I had before was far more accurate.",
    "My previous vacuum had wonderful suction.",
    "我之前用的那个索尼好多了",
    "还是原来那台海尔好用",
]


def found_in(text):
    opinions = reviewlens.extract([text])[0]["opinions"]
    signs = {"positive": "+", "negative": "-", "neutral": "="}
    return [(opinion["feature"] or "") + signs[opinion["polarity"]] for opinion in opinions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(*case, id=f"{kind} {n}")
        for kind, own in CASES.items()
        for n, case in enumerate(own)
    ],
)
def test_kind_of_writing(text, expected):
    found = found_in(text)
    if expected in ("+", "-"):
        assert {opinion[-1] for opinion in found} == {expected}
    else:
        assert found == expected.split()


@pytest.mark.parametrize("text", OTHER_PRODUCTS)
def test_praise_of_another_product_is_not_praise(text):
    assert not [opinion for opinion in found_in(text) if opinion.endswith("+")]


def test_a_typo_that_resembles_a_word_of_the_opposite_sense():
    assert found_in("batery is terible but sound is awsome") == ["batery-", "sound+"]
