"""Collects reviews from a site, politely, and never from any other host."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
from protego import Protego

from reviewlens.errors import SourceError
from reviewlens.sources.decoding import decoded
from reviewlens.sources.options import CRAWL_SETTINGS, SourceOptions
from reviewlens.sources.pages import Page, Record
from reviewlens.sources.table import Table, table_of_records

AGENT = "reviewlens"
MOST_PAGE_BYTES = 10_000_000
_MOST_SECONDS = 3600
_LONGEST_WAIT = 120
_ATTEMPTS, _MOST_REDIRECTS = 4, 5
_RETRIED = frozenset({408, 429, 500, 502, 503, 504})


class _Stop(Exception):
    """Why the crawl cannot go on."""


def crawl(address: str, options: SourceOptions) -> Table:
    """What was collected before a failure is kept, with the reason as the table's `problem`."""
    records: list[Record] = []
    problem = None
    try:
        with httpx.Client(headers={"User-Agent": AGENT}) as client:
            _Crawler(client, httpx.URL(address), options).collect(records)
    except (_Stop, httpx.InvalidURL, UnicodeError) as error:
        problem = f"{address}: {error}."
    if not records:
        raise SourceError(
            problem or f"{address} has no schema.org reviews. Select them with --site FILE."
        )
    url = httpx.URL(address)
    table = table_of_records(address, url.host + url.path.rstrip("/"), enumerate(records, 1))
    return replace(table, problem=problem)


class _Crawler:
    def __init__(self, client: httpx.Client, start: httpx.URL, options: SourceOptions) -> None:
        self._client, self._start, self._options = client, start, options
        settings = CRAWL_SETTINGS | {k: v for k, v in options.site.items() if k in CRAWL_SETTINGS}
        self._delay, self._timeout, self._most_pages = (
            settings["delay"],
            settings["timeout"],
            int(settings["pages"]),
        )
        self._robots: Protego | None = None
        self._not_before = time.monotonic()
        self._deadline = time.monotonic() + _MOST_SECONDS

    def collect(self, records: list[Record]) -> None:
        self._read_robots()
        url, visited, pages = self._start, set(), set()
        for _ in range(self._most_pages):
            visited.add(url)
            url, response, content = self._get(url)
            if not response.is_success:
                raise _Stop(f"{url} answered {response.status_code} {response.reason_phrase}")
            visited.add(url)
            page = Page(self._text_of(url, content), self._options.site)
            reviews = page.reviews()
            # A site may offer a next page for ever, and fill it with nothing or with the last one.
            if not reviews or repr(reviews) in pages:
                return
            pages.add(repr(reviews))
            records += reviews
            if (link := page.next_link()) is None or link.startswith("javascript:"):
                return
            if (url := url.join(link.strip()).copy_with(fragment=None)) in visited:
                return
        raise _Stop(
            f"stopped at the limit of {self._most_pages} pages; raise `pages` in a site file"
        )

    def _text_of(self, url: httpx.URL, content: bytes) -> str:
        try:
            return decoded(str(url), content, self._options.encoding)
        except SourceError as error:
            raise _Stop(str(error).rstrip(".")) from error

    def _read_robots(self) -> None:
        """As RFC 9309 has it: with no such file all is allowed, and if it cannot be had,
        nothing."""
        _, response, content = self._get(self._start.join("/robots.txt"))
        if response.is_server_error:
            raise _Stop(f"its robots.txt answered {response.status_code}")
        self._robots = Protego.parse(
            content.decode("utf-8-sig", "replace") if response.is_success else ""
        )
        self._delay = max(self._delay, self._robots.crawl_delay(AGENT) or 0)
        self._not_before = time.monotonic() + self._delay

    def _get(self, url: httpx.URL) -> tuple[httpx.URL, httpx.Response, bytes]:
        for _ in range(_MOST_REDIRECTS + 1):
            if not self._is_on_site(url):
                raise _Stop(
                    f"it leads to {url}, which is off the site. Give that address itself if "
                    "you trust it"
                )
            if self._robots and not self._robots.can_fetch(str(url), AGENT):
                raise _Stop(f"its robots.txt forbids {url}")
            response, content = self._with_retries(url)
            if not response.has_redirect_location:
                return url, response, content
            url = url.join(response.headers["Location"])
        raise _Stop(f"it redirects more than {_MOST_REDIRECTS} times")

    def _is_on_site(self, url: httpx.URL) -> bool:
        """The same host and port. A site may move from http to https, but not back."""
        start = self._start
        return url.scheme in (start.scheme, "https") and (url.host, url.port) == (
            start.host,
            start.port,
        )

    def _with_retries(self, url: httpx.URL) -> tuple[httpx.Response, bytes]:
        for attempt in range(1, _ATTEMPTS + 1):
            self._wait()
            pause = self._delay * 2**attempt
            try:
                response, content = self._download(url)
            except httpx.HTTPError as error:
                failure = f"{url} failed ({error or type(error).__name__})"
            else:
                if response.status_code not in _RETRIED:
                    self._not_before = time.monotonic() + self._delay
                    return response, content
                failure = f"{url} answered {response.status_code} {response.reason_phrase}"
                pause = max(pause, _seconds_asked(response))
            self._not_before = time.monotonic() + pause
        raise _Stop(f"{failure}, {_ATTEMPTS} times")

    def _wait(self) -> None:
        pause = self._not_before - time.monotonic()
        if pause > max(_LONGEST_WAIT, self._options.site.get("delay", 0)):
            raise _Stop(f"it asks for a wait of {pause:.0f} seconds. Try again later")
        if self._not_before > self._deadline:
            raise _Stop(f"stopped at the limit of {_MOST_SECONDS // 60} minutes")
        time.sleep(max(pause, 0))

    def _download(self, url: httpx.URL) -> tuple[httpx.Response, bytes]:
        # httpx's timeout is for each read, which a server that drips would never reach.
        deadline, content = time.monotonic() + self._timeout, bytearray()
        with self._client.stream("GET", url, timeout=self._timeout) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MOST_PAGE_BYTES:
                    raise _Stop(f"{url} is larger than {MOST_PAGE_BYTES // 10**6} MB")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("timed out")
        return response, bytes(content)


def _seconds_asked(response: httpx.Response) -> float:
    """Retry-After is a number of seconds, or a date."""
    asked = response.headers.get("Retry-After", "").strip()
    try:
        return (
            float(asked)
            if asked.isdecimal()
            else (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
        )
    except (ValueError, TypeError):
        return 0
