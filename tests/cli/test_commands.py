import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import reviewlens

OPINION_FIELDS = """review_id product date field aspect feature feature_start feature_end opinion
    opinion_start opinion_end polarity confidence sentence""".split()


def test_analyze_writes_a_study_and_a_report_and_says_what_it_did(run, write_csv, example_rows):
    write_csv(
        "shop.csv",
        [*example_rows[:40], example_rows[0], example_rows[1] | {"title": "", "text": ""}],
    )
    result = run("analyze", "shop.csv")
    assert result.returncode == 0
    assert "battery" in result.stdout
    assert "Birch Go" in result.stdout
    for said in ("text: text", "Added 40 reviews", "1 repeated", "1 skipped"):
        assert said in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["shop.csv", "shop.html", "shop.study"]


def test_extract_reads_standard_input_and_matches_python(run):
    text = "review_id,text\na,Great sound 👍\nb,\nc,电池很差\n"
    Path("reviews.csv").write_text(text, "utf-8")
    lines = list(map(json.loads, run("extract", "-", stdin=text).stdout.splitlines()))
    assert lines == reviewlens.extract("reviews.csv")
    assert [(line["review_id"], line["language"]) for line in lines] == [("a", "en"), ("c", "zh")]
    assert set(lines[0]["opinions"][0]) == set(OPINION_FIELDS) - {"aspect"}


def test_every_format_holds_the_same_rows(run, study):
    expected = study.opinions(aspect="battery:negative")
    assert expected.columns == OPINION_FIELDS
    readers = {
        "json": pl.read_json,
        "jsonl": pl.read_ndjson,
        "csv": pl.read_csv,
        "parquet": pl.read_parquet,
        "xlsx": pl.read_excel,
    }
    for form, read in readers.items():
        run("opinions", study.path, "--aspect", "battery:negative", "--output", f"out.{form}")
        assert read(f"out.{form}").cast(expected.schema).equals(expected), form


def test_reviewers_text_stays_text_in_a_terminal_and_a_spreadsheet(run):
    text = "=1+1 great sound \x1b[2J\x9b [bold]x"
    study = reviewlens.analyze([{"product": "[red]\x1b]0;x\x07", "text": text}], study="a.study")
    for arguments in (["reviews"], ["summary"], ["reviews", "--format", "json"]):
        assert not set(run(arguments[0], study.path, *arguments[1:]).stdout) & set("\x1b\x9b\x07")
    assert "[bold]x" in run("reviews", study.path).stdout
    (row,) = csv.DictReader(io.StringIO(run("reviews", study.path, "--format", "csv").stdout))
    assert row["text"] == f"'{text}"
    run("reviews", study.path, "--output", "a.xlsx")
    assert pl.read_excel("a.xlsx")["text"][0].startswith("=1+1")


def test_aspects_are_corrected_from_the_command_line(run, study):
    assert run("aspects", study.path, "merge", "bass", "sound").returncode == 0
    assert run("aspects", study.path, "rename", "sound", "audio").returncode == 0
    listed = json.loads(run("aspects", study.path, "--format", "json").stdout)
    assert "bass" in next(row["features"] for row in listed if row["aspect"] == "audio")
    assert "renamed 'sound'" in run("aspects", study.path, "undo").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "missing.csv"], "No such file"),
        (["analyze", "notes.txt", "--study", "notes.txt"], "not a reviewlens study"),
        (["analyze", "notes.txt", "--report", "notes.txt"], "one of its sources"),
        (["analyze", "notes.txt", "--report", "no/such/folder.html"], "folder that exists"),
        (["analyze", "notes.txt"], "notes.html exists and is not a report"),
        (["extract", "notes.txt", "--engine", "magic"], "no engine 'magic'"),
        (["extract", "notes.txt", "--encoding", "klingon"], "--encoding"),
        (["summary", "missing.study"], "no study at"),
        (["evaluate", "notes.txt"], "line 1"),
        (["train", "--output", "model"], "Nothing to train on"),
    ],
)
def test_bad_input_exits_2_with_a_message_and_writes_nothing(run, arguments, message):
    Path("notes.txt").write_text("Good sound\n")
    if "notes.html" in message:
        Path("notes.html").write_text("<p>My own page</p>")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_analysis_needs_neither_pytorch_nor_a_network(example):
    program = f"""
import sys
sys.modules["torch"] = sys.modules["sklearn"] = sys.modules["transformers"] = None
sys.addaudithook(lambda event, _: event == "socket.connect" and sys.exit("connected"))
import reviewlens
reviewlens.analyze({str(example)!r}, report="a.html")
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert Path("a.html").exists()
