"""Which rows are the same review."""

import random
import shutil

import reviewlens
from reviewlens.store.intake import Intake

LONG = "The sound is lovely but the strap broke after only a week"


def add(source, **options):
    return reviewlens.analyze(source, study="a.study", **options)


def numbered(rows):
    return [{"id": number, "text": row["text"]} for number, row in enumerate(rows, 1)]


def test_the_same_file_adds_nothing_and_a_longer_one_what_is_new(write_csv, example_rows):
    assert add(write_csv("a.csv", example_rows[:20])).intake == Intake(added=20)
    assert add("a.csv").intake == Intake(already_there=20)
    assert add(write_csv("b.csv", example_rows[:30])).intake == Intake(added=10, already_there=20)


def test_a_resorted_and_renumbered_copy_changes_nothing(write_csv, example_rows):
    rows = example_rows[:20]
    before = add(write_csv("export.csv", numbered(rows))).reviews()
    study = add(write_csv("export (1).csv", numbered(random.Random(0).sample(rows, 20))))
    assert study.reviews().equals(before)
    assert set(before["product"]) == {"export"}


def test_a_copy_under_any_name_is_not_a_second_product(write_csv, example_rows):
    add(write_csv("export.csv", numbered(example_rows[:20])))
    assert add(shutil.copy("export.csv", "from march.csv")).intake == Intake(already_there=20)
    other = add(write_csv("rival.csv", numbered(example_rows[20:40])))
    assert set(other.reviews()["product"]) == {"export", "rival"}


def test_a_repeated_row_is_stored_once_but_two_who_wrote_good_are_two(write_csv):
    path = write_csv("a.csv", numbered([{"text": text} for text in (LONG, "Good", LONG, "Good")]))
    assert add(path).intake == Intake(added=3, repeated=1)
    assert add(path).intake == Intake(already_there=3, repeated=1)
    assert len(reviewlens.extract(path)) == 4


def test_names_tell_reviews_apart_but_are_not_stored(tmp_path):
    add([{"user_name": "Zyxwv", "text": "Good"}])
    study = add([{"user_name": name, "text": "Good"} for name in ("Qrstu", "Zyxwv", "Zyxwv")])
    assert study.intake == Intake(added=1, already_there=1, repeated=1)
    assert b"Zyxwv" not in study.path.read_bytes()


def test_an_edited_review_replaces_its_opinions():
    add([{"review_id": "R1", "date": "2024-01-02", "text": "The screen is excellent."}])
    study = add([{"review_id": "R1", "text": "The screen is terrible."}])
    assert study.intake == Intake(edited=1)
    assert study.opinions().select("date", "polarity").rows() == [("2024-01-02", "negative")]


def test_ids_are_kept_as_typed_unless_they_collide():
    rows = [{"review_id": "007x", "product": product, "text": "Good"} for product in "AB"]
    first, second = add(rows).reviews()["review_id"]
    assert first == "007x"
    assert second.startswith("007x-")


def test_one_id_on_different_reviews_loses_none():
    rows = [{"id": "X1", "text": text} for text in ("Great sound", "Poor fit")]
    assert add(rows).intake == Intake(added=2)
    assert add(rows[::-1]).intake == Intake(already_there=2)
