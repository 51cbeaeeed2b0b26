import gzip
import json
import zipfile
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewlens.errors import SourceError
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.reviews import read_exports

ROWS = [
    {"product": "Café", "date": "2024-03-25", "rating": 5, "text": 'A "crème" finish, très nice'},
    {"product": "Café", "date": "2024-04-01", "rating": 1, "text": "Too heavy;\nit’s loud too"},
]
CHINESE_ROWS = [
    {
        "商品名稱": "手機",
        "評論時間": "2024年3月25日",
        "評分": 5,
        "評論內容": "電池很耐用，螢幕也很清楚",
    },
    {
        "商品名稱": "手機",
        "評論時間": "2024年4月1日",
        "評分": 1,
        "評論內容": "聲音太小了，不推薦購買",
    },
]


def read(source, **options):
    reviews = (row.review for e in read_exports(source, SourceOptions(**options)) for row in e.rows)
    return [(r.product, r.date, r.rating, r.text) for r in reviews]


EXPECTED = [tuple(row.values()) for row in ROWS]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_separators_and_encodings(write_csv, encoding, delimiter):
    assert read(write_csv("a.csv", ROWS, encoding, delimiter=delimiter)) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "big5"])
def test_chinese_names_dates_and_encodings(write_csv, encoding):
    assert read(write_csv("a.csv", CHINESE_ROWS, encoding)) == [
        ("手機", "2024-03-25", 5, "電池很耐用，螢幕也很清楚"),
        ("手機", "2024-04-01", 1, "聲音太小了，不推薦購買"),
    ]


def test_odd_text_in_utf_8_is_not_taken_for_another_encoding():
    texts = [*["A plain review of the café"] * 6, "榜肺彼扳" * 3]
    Path("a.jsonl").write_text(
        "\n".join(json.dumps({"text": t}, ensure_ascii=False) for t in texts), "utf-8"
    )
    assert [text for *_, text in read("a.jsonl")] == texts


def test_a_title_and_empty_rows_are_passed_over(write_csv):
    path = write_csv("a.csv", ROWS)
    path.write_bytes(b"Customer reviews,,,\r\n,,,\r\n" + path.read_bytes() + b"\r\n,,,\r\n")
    assert read(path) == EXPECTED


def test_every_container_gives_the_same_reviews(write_csv):
    content = write_csv("a.csv", ROWS).read_bytes()
    Path("b.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    Path("c.json").write_text(json.dumps({"total": 2, "reviews": ROWS}, indent=2))
    Path("d.csv.gz").write_bytes(gzip.compress(content))
    with zipfile.ZipFile("e.zip", "w") as archive:
        archive.writestr("export/a.csv", content)
        archive.writestr("__MACOSX/export/._a.csv", b"\0")
    Path("folder").mkdir()
    Path("folder/a.csv").write_bytes(content)
    Path("folder/README.txt").write_text("About these files")
    frame = pl.DataFrame(ROWS).with_columns(pl.col("date").str.to_date())
    frame.write_parquet("f.parquet")
    frame.write_excel("g.xlsx")
    files = ["b.jsonl", "c.json", "d.csv.gz", "e.zip", "folder", "f.parquet", "g.xlsx"]
    for source in [*files, frame, pd.DataFrame(ROWS), ROWS]:
        assert read(source) == EXPECTED, source


def test_plain_text_is_a_review_a_line_unless_it_has_a_header():
    Path("lines.txt").write_text("Good, but heavy\n\nPoor sound\n")
    Path("table.txt").write_text("product\ttext\nA\tGood, but heavy\n")
    assert read("lines.txt") == [
        ("lines", None, None, t) for t in ("Good, but heavy", "Poor sound")
    ]
    assert read("table.txt") == [("A", None, None, "Good, but heavy")]


def test_a_quote_in_unquoted_tsv_is_a_character():
    Path("a.tsv").write_text('rating\ttext\n5\t"Great" they said\n4\tA 5" screen\n')
    assert [text for *_, text in read("a.tsv")] == ['"Great" they said', 'A 5" screen']


def test_rows_with_no_text_are_listed_by_line():
    Path("a.csv").write_text("rating,text\n5,Good\n4,\n3,NA\n5,此用户未填写评价内容\n", "utf-8")
    (export,) = read_exports("a.csv", SourceOptions())
    assert (len(export.rows), list(export.skipped)) == (1, [3, 4, 5])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "product,text\n", "no rows"),
        ("a.csv", "product,price\nA,3\n", "no column of review text"),
        ("a.csv", "product,text\nA,good\nB,bad, really\n", "line 3: found 3 cells"),
        ("a.csv", 'product,text\nA,"good\nB,bad\n', "line 2: a quoted cell"),
        ("a.csv", "A,the sound on these is really very good indeed\n", "header was needed"),
        ("a.jsonl", '{"text": "good"}\n{"text": oops}\n', "line 2"),
        ("a.jsonl", '{"text": "good"}\n7\n', "record 2"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.csv", "text\n" + "a " * 150_000, "may have 200,000"),
        ("a.xlsx", "text", "not a readable workbook"),
        ("a.parquet", "text", "not readable Parquet"),
        ("a.zip", "text", "Cannot unpack"),
        ("a.pdf", "%PDF\0\0\0\1", "not text"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(name, content, message):
    Path(name).write_text(content)
    with pytest.raises(SourceError, match=message):
        read(name)


@given(st.lists(st.text('ab ,;"\t\n|é好', min_size=1).map(lambda text: f"word {text}"), min_size=1))
def test_any_text_survives_csv(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    pl.DataFrame({"rating": 5, "text": texts}).write_csv(path)
    assert [text for *_, text in read(path)] == texts
