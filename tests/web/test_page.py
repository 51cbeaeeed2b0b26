import pytest
from playwright.sync_api import expect

import reviewlens

HOSTILE = "<img src=x onerror=\"document.title='run'\">"


@pytest.fixture
def visit(browser, serve):
    """Opens the page, and fails the test on a script error or a request to any other address."""
    page, problems = browser.new_page(viewport={"width": 1400, "height": 1000}), []
    page.on("pageerror", lambda error: problems.append(error))
    expect.set_options(timeout=30_000)

    def visit(path, query=""):
        address = serve(path)
        page.on(
            "request", lambda request: request.url.startswith(address) or problems.append(request)
        )
        page.goto(f"{address}/?{query}")
        return page

    yield visit
    page.close()
    assert problems == []


def test_every_view_draws(visit, study):
    page = visit(study.path)
    shown = {
        "Heat map": "svg .mark-rect",
        "Wins": ".range",
        "Trends": "svg .mark-line",
        "Fix first": "svg .mark-rect",
        "Sentences": "blockquote mark",
        "Overview": ".findings li",
    }
    for name, selector in shown.items():
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("#view[aria-busy=false]").locator(selector).first).to_be_attached()
        expect(page.locator(".problem")).to_have_count(0)


def test_the_address_holds_the_view(visit, study):
    page = visit(study.path, "view=sentences")
    page.get_by_label("Cedar Pro").check()
    page.get_by_label("negative").check()
    page.get_by_role("searchbox").fill("BATTERY")
    page.keyboard.press("Enter")
    page.reload()
    count = study.opinions(product="Cedar Pro", polarity="negative", search="battery").height
    expect(page.get_by_text(f"All {count} opinions")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_text().splitlines()) == count + 1
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("")


def test_a_cell_is_opened_by_keyboard(visit, study):
    page = visit(study.path, "view=heatmap")
    page.locator("svg [tabindex='0']").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#drawer h2")).to_have_text(study.summary(product="Birch Go")["aspect"][1])
    expect(page.locator("#drawer .note")).to_have_text("Birch Go")
    page.keyboard.press("Escape")
    expect(page.locator("#drawer")).to_be_hidden()


def test_a_bar_leads_to_a_review_whose_opinion_is_corrected_and_restored(visit, study):
    page, before = visit(study.path), study.opinions()
    page.locator(
        "path[aria-label*='product: Cedar Pro'][aria-label*='aspect: "
        "battery'][aria-label*='negative']"
    ).click()
    page.locator("#drawer").get_by_role("button", name="Open review").first.click()
    page.locator("#review tr", has_text="battery").get_by_role(
        "button", name="Change"
    ).first.click()
    page.locator("#question").get_by_label("Polarity").select_option("neutral")
    page.get_by_role("button", name="Save").click()
    expect(
        page.locator("#review tr", has_text="neutral").filter(has_text="battery")
    ).to_be_visible()
    page.locator("#review").get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert study.opinions().equals(before)


def test_aspects_and_products_are_corrected(visit, study):
    page = visit(study.path, "view=corrections")
    page.get_by_role("button", name="Rename price").click()
    page.get_by_label("New name").fill("sound")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("already")
    page.get_by_label("New name").fill("cost")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Rename cost")).to_be_visible()
    page.get_by_role("button", name="treble").click()
    page.get_by_label("or a new one").fill("highs")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Hide highs").click()
    expect(page.locator(".history li")).to_have_count(3)
    page.get_by_role("button", name="Merge Birch Go").click()
    page.locator("#question").get_by_role("button", name="Merge").click()
    expect(page.locator(".history li")).to_have_count(4)
    assert study.corrections()[-1] == "merged 'Birch Go' into 'Alder Studio'"


def test_with_no_study_the_page_starts_at_the_upload(visit, write_csv):
    rows = [{"型号": "甲", "评论内容": f"电池很差，屏幕很好{n}", "备注": "无"} for n in range(5)]
    page = visit("new.study")
    page.locator("input[type=file]").set_input_files(write_csv("评论.csv", rows, "gb18030"))
    expect(page.get_by_label("Review text")).to_have_value("评论内容")
    page.get_by_role("button", name="Analyse 5 rows").click()
    expect(page.locator("#view svg")).to_contain_text("电池")
    assert reviewlens.Study("new.study").reviews().height == 5


def test_reviewers_text_stays_text(visit):
    rows = [
        {"id": f"r{n}", "product": HOSTILE, "text": f"The sound is great {HOSTILE}"}
        for n in range(3)
    ]
    page = visit(
        reviewlens.analyze(rows, study="a.study").path, "sentences=aspect%3Dsound&review=r0"
    )
    expect(page.locator("#review .whole")).to_contain_text(HOSTILE)
    expect(page.locator("#drawer blockquote").first).to_contain_text("<img")
    assert page.locator("img").count() == 0


def test_empty_and_error_states_say_what_is_wrong(visit):
    page = visit(reviewlens.analyze(["Great sound"], study="a.study").path, "view=trends")
    expect(page.get_by_text("no dates, so there are no trends")).to_be_visible()
    page.route("**/api/**", lambda route: route.abort())
    page.get_by_role("link", name="Wins").click()
    expect(page.get_by_role("alert")).to_contain_text("server does not answer")
