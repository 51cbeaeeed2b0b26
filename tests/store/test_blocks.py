"""The arrays that answer questions, against a plain count of the study's own rows."""

import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

import reviewlens
from reviewlens.store import counts
from reviewlens.text.languages import folded

PARTS = ["battery", "screen", "price", "sound", "DELIVERY", "Größe"]
SAID = ["great", "awful", "not  good", "very good"]


def invented(count, seed):
    chooser = random.Random(seed)

    def sentence():
        if chooser.random() < 0.1:
            return "I bought it on Monday."
        return f"The {chooser.choice(PARTS)} is {chooser.choice(SAID)}."

    return [
        {
            "id": f"r{seed}-{number}",
            "product": chooser.choice("ABC"),
            "date": chooser.choice(
                [None, f"2024-0{chooser.randint(1, 4)}-{chooser.randint(10, 29)}"]
            ),
            "title": chooser.choice([None, sentence()]),
            "text": " ".join(sentence() for _ in range(3)) if number % 9 else "電池很差。屏幕很好",
        }
        for number in range(count)
    ]


@pytest.fixture(scope="module")
def _built(tmp_path_factory):
    path = tmp_path_factory.mktemp("blocks") / "a.study"
    return reviewlens.analyze(invented(2200, 0), study=path, engine="rules").path


@pytest.fixture
def large(_built):
    return reviewlens.Study(shutil.copy(_built, "large.study"))


def sql(study, statement):
    with closing(sqlite3.connect(study.path)) as database, database:
        return database.execute(statement).fetchall()


def answers(study):
    tables = study.summary(), study.opinions(), study.phrases(), study.aspects(), study.trends()
    return [table.rows() for table in (*tables, study.reviews(search="good"))], study.outline()


@pytest.mark.parametrize(
    "filters",
    [{}, {"product": "B"}, {"since": "2024-02", "until": "2024-02"}, {"until": "2024-03"}],
)
def test_the_summary_counts_distinct_reviews(large, filters, monkeypatch):
    monkeypatch.setattr(counts, "_IN_CACHE", 101)
    large.merge("screen", into="battery")
    large.move("price", to="sound")
    judged = {
        (row["review_id"], row["product"], row["aspect"], polarity)
        for row in large.opinions().iter_rows(named=True)
        for polarity in (row["polarity"], "reviews")
        if row["product"] == filters.get("product", row["product"])
        and filters.get("since", "") <= (row["date"] or "")
        and ("until" not in filters or (row["date"] or "9")[:7] <= filters["until"])
    }
    assert Counter(key[1:] for key in judged) == {
        (row["product"], row["aspect"], name): row[name]
        for row in large.summary(**filters).iter_rows(named=True)
        for name in ("positive", "negative", "neutral", "reviews")
        if row[name]
    }


@pytest.mark.parametrize(
    "words",
    ["battery", "ery IS", "not good", "grösse", "电池", "很", "t. the", "monday", "nowhere"],
)
def test_a_search_finds_what_a_plain_scan_does(large, words):
    wanted = folded(words)
    opinions = [row for row in large.opinions().rows() if wanted in folded(row[-1])]
    reviews = [r for r in large.reviews().rows() if any(wanted in folded(t or "") for t in r[4:6])]
    assert large.opinions(search=words).rows() == opinions
    assert large.reviews(search=words).rows() == reviews
    assert large.opinions(search=words, offset=40, limit=7).rows() == opinions[40:47]


def test_what_is_kept_stays_true_through_every_kind_of_change(large):
    first = large.opinions().row(5000, named=True)
    edited = invented(2200, 0)[1500] | {"text": "The strap is awful."}
    changes = [
        lambda: large.correct(first["review_id"], first, first | {"polarity": "neutral"}),
        lambda: reviewlens.analyze([edited, *invented(30, 1)], study=large.path),
        large.undo,
        lambda: large.regroup("battery,price"),
        lambda: large.remove(product="C"),
    ]
    before = answers(large)
    for change in changes:
        change()
        assert sql(large, "SELECT count(*) FROM blocks") == [(3 * 7,)]
        afresh = reviewlens.Study(shutil.copy(large.path, "afresh.study"))
        sql(afresh, "DELETE FROM blocks")
        assert before != (before := answers(large)) == answers(afresh)


def test_a_removed_review_leaves_no_copy_of_its_words(large):
    secret = {"product": "D", "text": "The battery is great. Write to zzyzxqq."}
    reviewlens.analyze([secret], study=large.path)
    reviewlens.analyze(invented(3, 2), study=large.path)
    assert b"zzyzxqq" in large.path.read_bytes()
    large.remove(product="D")
    assert b"zzyzxqq" not in large.path.read_bytes()
