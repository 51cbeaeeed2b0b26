import random

import pytest

import reviewlens

HOSTILE = "</script><img src=x onerror=\"document.title='run'\">{{7*7}}"


@pytest.fixture
def opened(browser):
    """Opens a report, and fails the test on any script error or any request but for the page."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request))

    def open_report(study, **filters):
        page.goto(study.report("report.html", **filters).resolve().as_uri())
        page.wait_for_selector("#chart svg")
        return page

    yield open_report
    page.close()
    assert problems == []


def bar(page, product, aspect, polarity):
    labels = f"product: {product}", f"aspect: {aspect};", polarity
    return page.locator("#chart path" + "".join(f"[aria-label*='{label}']" for label in labels))


def test_praise_is_above_the_axis_and_complaints_below(study, opened):
    page = opened(study)
    above, below = (
        bar(page, "Cedar Pro", "battery", p).bounding_box() for p in ("positive", "negative")
    )
    row = study.summary(product="Cedar Pro", aspect="battery").row(0, named=True)
    assert above["y"] + above["height"] == pytest.approx(below["y"], abs=1)
    assert above["height"] / below["height"] == pytest.approx(
        row["positive"] / row["negative"], rel=0.05
    )


def test_a_bar_opens_its_marked_quotes(study, opened):
    page = opened(study)
    bar(page, "Cedar Pro", "battery", "negative").click()
    quotes = page.locator("#evidence article:visible .negative")
    count = study.summary(product="Cedar Pro", aspect="battery")["negative"][0]
    assert f"{count} reviews" in quotes.locator("h3").inner_text()
    words = set(study.opinions(product="Cedar Pro", aspect="battery:negative")["opinion"])
    assert set() < set(quotes.locator("mark.opinion").all_text_contents()) <= words


def test_a_product_can_be_taken_out_of_the_chart(study, opened):
    page = opened(study)
    page.get_by_label("Birch Go").first.uncheck()
    bar(page, "Birch Go", "sound", "positive").wait_for(state="detached")
    assert bar(page, "Cedar Pro", "sound", "positive").count() == 1


def test_reviewers_text_stays_text(opened):
    rows = [
        {"id": f"{HOSTILE}{n}", "product": HOSTILE, "text": f"The sound is great {HOSTILE}"}
        for n in range(3)
    ]
    page = opened(reviewlens.analyze(rows))
    assert page.locator("img").count() == 0
    assert page.title() != "run"
    assert "</script>" in page.locator("blockquote").first.inner_text()


def test_a_study_with_no_opinions_has_a_report():
    page = reviewlens.analyze(["muy bueno"]).report("report.html").read_text("utf-8")
    assert "No opinions to show" in page


def test_many_products_keep_the_report_small(example_rows):
    chooser = random.Random(0)
    rows = [
        {
            "product": f"{n % 60} " + "long name " * 30,
            "text": chooser.choice(example_rows)["text"],
            "id": f"r{n}",
        }
        for n in range(3000)
    ]
    path = reviewlens.analyze(rows).report("report.html")
    assert path.stat().st_size < 5e6
    assert "most reviewed of 60 products" in path.read_text("utf-8")


def test_the_notebook_chart_is_valid(study):
    specification = study.chart(aspect="battery").to_dict()
    assert specification["layer"][0]["mark"]["type"] == "bar"
