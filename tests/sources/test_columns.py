import pytest

from reviewlens.errors import SourceError
from reviewlens.sources.dates import date_orders, parse_date
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.ratings import parse_rating, scale_of
from reviewlens.sources.reviews import read_exports

PROSE = "The sound is good but the fit is poor"


def export_of(*rows, **options):
    return next(read_exports(list(rows), SourceOptions(**options)))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (
            {"reviewText": PROSE, "summary": "Hm", "overall": 4, "asin": "B1", "reviewerID": "U1"},
            {"text": "reviewText", "title": "summary", "rating": "overall", "product": "asin"},
        ),
        (
            {"PRODUCT ID": "1", "PRODUCT TITLE": "A", "REVIEW BODY": PROSE, "Seller reply": PROSE},
            {"text": "REVIEW BODY", "product": "PRODUCT TITLE"},
        ),
        (
            {
                "Liked": PROSE,
                "Disliked": PROSE,
                "Average score": 8,
                "Your score": 7,
                "Days since review": "3 days",
            },
            {"pros": "Liked", "cons": "Disliked", "rating": "Your score"},
        ),
        (
            {
                "下单时间": "2024/1/1",
                "评价时间": "2024/1/9",
                "评价内容": "很好用",
                "点赞数": 3,
                "星级": 5,
            },
            {"text": "评价内容", "date": "评价时间", "rating": "星级"},
        ),
        ({"a": 3, "b": PROSE, "c": "2024-01-05"}, {"text": "b", "date": "c"}),
    ],
)
def test_columns_are_recognised_by_name_and_content(row, expected):
    assert export_of(row).columns == expected


def test_two_likely_text_columns_are_named_not_guessed():
    row = {"comment": PROSE, "feedback": PROSE}
    with pytest.raises(SourceError, match=r"'comment' and 'feedback'.*--text-column"):
        export_of(row)
    assert export_of(row, columns={"text": "FEEDBACK"}).columns == {"text": "feedback"}


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-07",
        "2024-03-07T23:10:00+08:00",
        "2024/3/7 0:12",
        "2024年03月07日",
        "07/03/2024",
        "7.3.24",
        "7 March 2024",
        "7-Mar-24",
        "March 7th, 2024",
        "Reviewed in the United States on Mar 7, 2024",
        "Thu Mar 07 10:00:00 +0000 2024",
        "03 7, 2024",
        "20240307",
        "45358",
        "1709812800",
        "1709812800000",
    ],
)
def test_spellings_of_a_date(cell):
    assert parse_date(cell, "day-first").date().isoformat() == "2024-03-07"


def test_day_and_month_order_is_decided_for_the_column():
    assert date_orders(["8/3/2017", "7/31/2017"]) == {"month-first"}
    assert date_orders(["8/3/2017", "31/7/2017"]) == {"day-first"}
    row = {"date": "01/02/2024", "text": PROSE}
    with pytest.raises(SourceError, match="--date-order"):
        export_of(row)
    assert export_of(row, date_order="month-first").rows[0].review.date == "2024-01-02"


def test_an_unreadable_date_is_counted_and_its_review_kept():
    export = export_of({"date": "2024-01-02", "text": PROSE}, {"date": "soon", "text": "Good"})
    assert [row.review.date for row in export.rows] == ["2024-01-02", None]
    assert export.unreadable == {"date": 1}


@pytest.mark.parametrize(
    "cell", ["4", "4.0", "4,0", "４", "4.00E+00", "4/5", "4.0 out of 5 stars", "★★★★☆", "4星"]
)
def test_spellings_of_a_rating(cell):
    assert parse_rating(cell)[0] == 4


@pytest.mark.parametrize(("cells", "scale"), [(["1", "5"], 5), (["2", "7.5"], 10), (["3/10"], 10)])
def test_a_source_keeps_its_scale(cells, scale):
    assert scale_of(map(parse_rating, cells)) == scale
