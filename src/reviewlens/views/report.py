"""The report: one HTML page that needs nothing else."""

import base64
import hashlib
from dataclasses import replace
from functools import cache
from importlib import resources

import jinja2
import polars as pl

from reviewlens.analysis.comparison import comparison
from reviewlens.analysis.findings import findings
from reviewlens.analysis.quotes import quotes
from reviewlens.analysis.rivals import USUAL_PRODUCTS
from reviewlens.analysis.tables import phrases
from reviewlens.analysis.wording import percent, short_names
from reviewlens.progress import counted
from reviewlens.records import OVERALL, POLARITIES
from reviewlens.store.database import Connection
from reviewlens.store.shown import Selection
from reviewlens.views import chart

_MOST_BYTES = 9_500_000
_MOST_PRODUCTS = 24
_MOST_ASPECTS = 38
_MOST_QUOTES = 4000
_PHRASES_PER_BAR = 3
_MOST_QUOTES_PER_BAR = 10


def report_page(database: Connection, selection: Selection, title: str) -> str:
    page = _page(database, selection, title, _MOST_QUOTES_PER_BAR)
    return page if len(page.encode()) < _MOST_BYTES else _page(database, selection, title, 1)


def _page(database: Connection, selection: Selection, title: str, most_per_bar: int) -> str:
    compared = comparison(database, selection)
    products = list(compared.products)[:_MOST_PRODUCTS]
    aspects = compared.aspects_with_general(_MOST_ASPECTS)
    sizes = [
        getattr(compared.cell(p, a), polarity)
        for p in products
        for a in aspects
        for polarity in POLARITIES
    ]
    per_bar = max(
        n for n in range(1, most_per_bar + 1) if sum(min(n, size) for size in sizes) <= _MOST_QUOTES
    )
    shown = replace(
        selection, products=products, aspects={a: selection.polarities_of(a) for a in aspects}
    )
    said = phrases(database, shown, _PHRASES_PER_BAR, by_product=True).filter(pl.col("reviews") > 1)
    script = _script()
    return _template().render(
        title=title,
        comparison=compared,
        products=products,
        labels=short_names(products),
        aspects=aspects,
        polarities=POLARITIES,
        overall=OVERALL,
        quotes=quotes(database, shown, per_bar),
        said=said.rows_by_key(["product", "aspect", "polarity"]),
        findings=findings(database, compared),
        charted=min(len(products), len(chart.COLOURS) if selection.products else USUAL_PRODUCTS),
        chart=chart.bars(compared, products),
        colours=chart.COLOURS,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


@cache
def _script() -> str:
    own = (resources.files(__package__) / "templates" / "report.js").read_text(encoding="utf-8")
    return f"{chart.vega_script()}\n{own}"


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "number": "{:,}".format, "counted": counted}
    return environment.get_template("report.html")
