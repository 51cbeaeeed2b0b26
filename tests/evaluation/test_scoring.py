import json
from pathlib import Path

import pytest

import reviewlens
from reviewlens.errors import SourceError
from reviewlens.evaluation.english_sets import join_tokens
from reviewlens.evaluation.grouping import rand_indices
from reviewlens.evaluation.scoring import SPAN_TESTS, Score, calibration_error, score
from reviewlens.records import Opinion, Span

LABELS = [Opinion(Span(0, 5), Span(6, 15), "positive"), Opinion(None, Span(20, 25), "negative")]


@pytest.mark.parametrize(
    ("found", "exact", "overlap"),
    [
        (LABELS, 2, 2),
        ([Opinion(Span(0, 5), Span(10, 15), "positive")], 0, 1),
        ([Opinion(Span(0, 5), Span(6, 15), "negative")], 0, 0),
        ([Opinion(Span(0, 5), Span(20, 25), "negative")], 0, 0),
        ([LABELS[0], LABELS[0]], 1, 1),
    ],
)
def test_matching_is_one_to_one_on_all_three_parts(found, exact, overlap):
    scores = [score([(found, LABELS)], same) for same in SPAN_TESTS.values()]
    assert scores == [Score(right, len(found), 2) for right in (exact, overlap)]


def test_calibration_error_weighs_each_bin_by_its_size():
    assert calibration_error([0.95, 0.95, 0.55, 0.55], [1, 1, 1, 0]) == pytest.approx(0.05)


def test_rand_indices_on_a_case_solved_by_hand():
    assert rand_indices("aabb", "xxyy") == (1, 1)
    assert rand_indices("aabc", "xxyy") == pytest.approx((5 / 6, 4 / 7))


def test_tokens_are_joined_into_ordinary_writing():
    text, places = join_tokens("It 's good , but I did n't like the ( tiny ) lid .".split())
    assert text == "It's good, but I didn't like the (tiny) lid."
    assert places[-2].of(text) == "lid"


def write_labels(*opinions):
    Path("labels.jsonl").write_text(
        json.dumps({"text": "The sound is really great.", "opinions": opinions})
    )
    return "labels.jsonl"


def test_evaluate_scores_exact_and_overlapping_spans_apart():
    labels = write_labels({"feature": "The sound", "opinion": "great", "polarity": "positive"})
    values = dict(reviewlens.evaluate(labels).select("measure", "value").rows())
    assert (values["exact F1"], values["overlap F1"]) == (0, 1)


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ({"opinion": "great", "polarity": "good"}, "polarity 'good'"),
        ({"opinion": "superb", "polarity": "positive"}, "exactly once"),
        (
            {"opinion": "great", "opinion_start": 0, "opinion_end": 5, "polarity": "positive"},
            "do not point",
        ),
    ],
)
def test_a_wrong_label_is_refused_with_its_line(label, message):
    with pytest.raises(SourceError, match=f"line 1: .*{message}"):
        reviewlens.evaluate(write_labels(label))
