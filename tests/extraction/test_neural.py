import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reviewlens
from reviewlens.errors import ModelError, SourceError
from reviewlens.extraction.neural.engine import NeuralEngine
from reviewlens.extraction.neural.model_folder import SHIPPED
from reviewlens.extraction.neural.windows import cut_windows
from reviewlens.text.languages import LANGUAGES

PIECES = [
    *"👍🏽\u00a0\u200b\n\t\0.,!é好𠀀İß",
    "e\u0301",
    "&amp;",
    "<br>",
    " great ",
    " sound ",
    "很差",
    "屏幕",
    "  ",
]


def opinions(text, **options):
    return reviewlens.extract([text], **options)[0]["opinions"]


def triples(text, **options):
    return [(o["feature"], o["opinion"], o["polarity"]) for o in opinions(text, **options)]


def test_finds_features_opinions_and_implicit_ones():
    assert triples("Great sound, but too heavy.") == [
        ("sound", "Great", "positive"),
        (None, "too heavy", "negative"),
    ]


def test_offsets_count_code_points_past_emoji_accents_and_a_repeated_word():
    text = "🎧🎧 Café\u00a0test:  the screen is great.  Later the screen was terrible."
    starts = [o["feature_start"] for o in opinions(text) if o["feature"] == "screen"]
    assert starts == [text.index("screen"), text.rindex("screen")]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=4), min_size=1, max_size=60).map("".join)
)
def test_any_text_gives_true_offsets(text):
    for language in LANGUAGES.values():
        for opinion in NeuralEngine().read([text], language)[0]:
            assert 0 <= opinion.confidence <= 1
            for span in filter(None, (opinion.feature, opinion.words)):
                assert 0 <= span.start < span.end <= len(text)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_result_does_not_depend_on_the_batch(example_rows, language):
    chinese = [
        f"{a}很好，{b}太差了" for a in ("屏幕", "电池", "音质") for b in ("物流", "做工", "客服")
    ]
    texts = {"en": [row["text"] for row in example_rows[:150]], "zh": chinese}[language]
    engine = NeuralEngine()
    alone = [engine.read([text], LANGUAGES[language])[0] for text in texts]
    assert engine.read(texts, LANGUAGES[language]) == alone
    assert all(alone)


@pytest.mark.parametrize(
    ("filler", "ending", "feature"),
    [
        ("I took it along on the train today. ", "The zipper is awful.", "zipper"),
        ("今天带着它去上班了。", "拉链太差了。", "拉链"),
    ],
)
def test_a_long_review_is_read_to_its_end(filler, ending, feature):
    text = filler * (20_000 // len(filler)) + ending
    last = opinions(text)[-1]
    assert (last["feature_start"], last["polarity"]) == (text.index(feature), "negative")


@pytest.mark.parametrize(
    "text", ["A short sentence here. " * 40, "word " * 300, "x1" * 40 + "!" * 300]
)
def test_windows_hold_every_token_and_prefer_sentence_ends(text):
    tokenizer = NeuralEngine().reader("en").tokenizer
    windows = cut_windows([text], tokenizer, 32)
    assert [i for w in windows for i in w.ids[1:-1]] == tokenizer.encode(text).ids[1:-1]
    assert max(len(window.ids) for window in windows) <= 34
    if "." in text:
        assert {text[window.offsets[-2, 0]] for window in windows} == {"."}


def test_other_languages_get_no_opinions():
    (line,) = reviewlens.extract(["El sonido es excelente pero la batería dura muy poco"])
    assert (line["language"], line["opinions"]) == ("other", [])


def test_a_known_feature_gets_a_polarity_where_it_is_judged():
    features = ["hinge mechanism", "flux"]
    found = triples("The Hinge Mechanisms are dreadful. The flux is superb.", features=features)
    assert [(f, p) for f, _, p in found] == [("Hinge Mechanisms", "negative"), ("flux", "positive")]
    assert triples("I haven't tested the flux yet.", features=features) == []


def test_a_malformed_feature_file_is_refused_with_its_line():
    Path("features.txt").write_text("battery\n\n???\n")
    with pytest.raises(SourceError, match="line 3"):
        opinions("Good", features="features.txt")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "encoder.onnx").write_bytes(b"x"), "encoder.onnx is damaged"),
        (lambda folder: (folder / "judge.onnx").unlink(), "judge.onnx cannot be read"),
        (lambda folder: shutil.copy(SHIPPED / "zh/tokenizer.json", folder), "another model"),
        (lambda folder: (folder / "model.json").write_text("[]"), "cannot be read"),
        (lambda folder: (folder / "model.json").write_text('{"format": 9}'), "model format 9"),
        (lambda folder: folder.rename("mine/zh"), "not that of a zh model"),
        (shutil.rmtree, "not a model folder"),
    ],
)
def test_a_damaged_model_is_refused(damage, message):
    damage(Path(shutil.copytree(SHIPPED / "en", "mine/en")))
    with pytest.raises(ModelError, match=message):
        opinions("Good", model="mine")


def test_a_study_records_its_model_and_can_be_read_again(study):
    study.rename("price", "cost")
    before = study.opinions().height
    manifest = Path(shutil.copytree(SHIPPED / "en", "strict/en")) / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"cut_off": 0.8}))
    (old,) = set(study.reviews()["model"])
    study.reread(model="strict")
    (new,) = set(study.reviews()["model"])
    assert new != old
    assert 0 < study.opinions().height < before
    assert "cost" in study.summary()["aspect"]


def test_all_weights_stay_under_80_megabytes():
    files = [path for path in SHIPPED.parents[2].rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 80e6


def test_only_a_text_with_no_sure_opinion_keeps_one_just_under_the_cut_off(example_rows):
    cut_off = json.loads((SHIPPED / "en" / "model.json").read_text())["cut_off"]
    texts = [row["text"] for row in example_rows] + ["The handle turns."]
    readings = [[o["confidence"] for o in read["opinions"]] for read in reviewlens.extract(texts)]
    doubted = [own for own in readings if own and min(own) < cut_off - 0.005]
    assert doubted
    assert all(len(own) == 1 and own[0] > cut_off - 0.06 for own in doubted)
