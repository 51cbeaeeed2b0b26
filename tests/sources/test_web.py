"""Saved pages, and a shop that the tests serve on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import reviewlens
from reviewlens.errors import SourceError
from reviewlens.sources.options import SourceOptions
from reviewlens.sources.reviews import read_exports

QUICK = {"delay": 0.01, "timeout": 0.3}
MICRODATA = """<html>
<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">Kettle</h1>
<div itemprop="review" itemscope itemtype="https://schema.org/Review">
  <b itemprop="name">Nice</b><time itemprop="datePublished" datetime="2024-03-25">March</time>
  <i itemprop="reviewRating" itemscope itemtype="https://schema.org/Rating">
    <meta itemprop="ratingValue" content="4"><meta itemprop="bestRating" content="10"></i>
  <p itemprop="reviewBody">Crème &amp; chrome</p></div></div></html>"""


def page(*texts, following=None):
    reviews = [{"@type": "Review", "reviewBody": text, "author": {"name": text}} for text in texts]
    data = json.dumps({"@graph": [{"@type": "Product", "name": "Kettle", "review": reviews}]})
    link = f'<a rel="next" href="{following}">more</a>' if following else ""
    return f'<html><script type="application/ld+json">{data}</script>{link}</html>'


class Shop(ThreadingHTTPServer):
    """`routes` holds each path's page, (status, headers), function, or a list to serve in turn."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.asked = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, *_):
        """A crawler that hangs up is expected."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, time.monotonic()))
        answer = self.server.routes.get(self.path, (404, {}))
        answer = answer.pop(0) if isinstance(answer, list) else answer
        status, headers = answer if isinstance(answer, tuple) else (200, {})
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        if callable(answer):
            answer(self.wfile)
        elif isinstance(answer, str):
            self.wfile.write(answer.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def shops():
    started = [Shop(), Shop()]
    yield started
    for shop in started:
        shop.shutdown()
        shop.server_close()


@pytest.fixture
def shop(shops):
    return shops[0]


def crawl(shop, routes, **site):
    shop.routes |= routes
    (export,) = read_exports(f"{shop.url}/1", SourceOptions(site=QUICK | site))
    return [row.review.text for row in export.rows], export.problem


def test_a_saved_page_s_microdata():
    Path("a.html").write_text(MICRODATA, "utf-8")
    (export,) = read_exports("a.html", SourceOptions())
    review = export.rows[0].review
    assert (review.product, review.date, review.rating, review.title) == (
        "Kettle",
        "2024-03-25",
        4,
        "Nice",
    )
    assert (review.text, export.rating_scale) == ("Crème & chrome", 10)


def test_a_page_s_one_product_names_reviews_that_stand_apart_from_it():
    review = {
        "@type": "Review",
        "reviewBody": "Good",
        "itemReviewed": {"name": "Boil water in style!"},
    }
    items = [{"@type": "Product", "name": "Kettle"}, review, {"@type": "Product"}]
    Path("a.html").write_text(f'<script type="application/ld+json">{json.dumps(items)}</script>')
    assert reviewlens.analyze("a.html").reviews()["product"].to_list() == ["Kettle"]


def test_a_site_file_selects_reviews():
    Path("a.html").write_text(
        '<h1>Mug</h1><li data-id="a7"><p>Great handle</p><i title="4/5"></i></li>'
    )
    Path("site.toml").write_text(
        'review = "li"\ntext = "p"\nrating = "i@title"\nid = "@data-id"\nproduct = "h1"'
    )
    reviews = reviewlens.analyze("a.html", site="site.toml").reviews()
    assert reviews.select("review_id", "product", "rating", "text").rows() == [
        ("a7", "Mug", 4, "Great handle")
    ]
    with pytest.raises(SourceError, match=r"no schema\.org reviews"):
        reviewlens.extract("a.html")


def test_next_links_are_followed_until_they_loop(shop):
    routes = {"/1": page("One", following="2"), "/2": page("Two", following="/1#top")}
    assert crawl(shop, routes) == (["One", "Two"], None)


def test_robots_txt_is_obeyed_with_its_delay(shop):
    robots = "User-agent: *\nDisallow: /2\nCrawl-delay: 0.2"
    texts, problem = crawl(
        shop, {"/robots.txt": robots, "/1": page("One", following="2"), "/2": page("Two")}
    )
    assert texts == ["One"]
    assert "robots.txt forbids" in problem
    (_, first), (last_path, second) = shop.asked
    assert last_path == "/1"
    assert second - first >= 0.2


def test_retry_after_is_honoured(shop):
    assert crawl(shop, {"/1": [(429, {"Retry-After": "1"}), (503, {}), page("One")]}) == (
        ["One"],
        None,
    )
    assert shop.asked[2][1] - shop.asked[1][1] >= 1


def drip(stream):
    for _ in range(20):
        stream.write(b" ")
        time.sleep(0.1)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, {}), "answered 500"),
        ((404, {}), "answered 404"),
        ((429, {"Retry-After": "86400"}), "asks for a wait"),
        ((302, {"Location": "/2"}), "redirects more than"),
        ((302, {"Location": "file:///nothing"}), "off the site"),
        (drip, "timed out"),
        (lambda stream: stream.write(b" " * 11_000_000), "larger than 10 MB"),
    ],
)
def test_a_failing_page_ends_the_crawl_which_keeps_what_it_had(shop, answer, cause):
    texts, problem = crawl(shop, {"/1": page("One", following="2"), "/2": answer})
    assert texts == ["One"]
    assert cause in problem


def test_no_link_or_redirect_leads_to_another_site(shops):
    shop, other = shops
    assert "off the site" in crawl(shop, {"/1": page("One", following=other.url)})[1]
    with pytest.raises(SourceError, match="off the site"):
        crawl(shop, {"/1": (301, {"Location": other.url})})
    assert other.asked == []


def test_the_page_limit(shop):
    routes = {f"/{n}": page(f"Review {n}", following=str(n + 1)) for n in range(1, 9)}
    texts, problem = crawl(shop, routes, pages=3)
    assert len(texts) == 3
    assert "limit of 3 pages" in problem


def test_refresh_reads_every_source_that_it_can(run, shop, write_csv):
    Path("site.toml").write_text("delay = 0")
    shop.routes["/1"] = page("Great lid")
    gone, kept = (
        write_csv(name, [{"id": "a1", "text": "Great sound"}]) for name in ("gone.csv", "kept.csv")
    )
    assert run("analyze", gone, kept, f"{shop.url}/1", "--site", "site.toml").returncode == 0
    assert run("refresh", "gone.study").returncode == 0
    gone.unlink()
    write_csv("kept.csv", [{"id": "a1", "text": "Awful sound"}])
    shop.routes["/1"] = page("Poor handle", "Great lid")
    result = run("refresh", "gone.study")
    assert result.returncode == 1
    assert "gone.csv: No such file" in result.stderr
    assert "Added 1 review; 1 edited and read again; 1 already" in result.stderr
    assert reviewlens.Study("gone.study").opinions()["opinion"].to_list() == [
        "Great",
        "Awful",
        "Great",
        "Poor",
    ]
