"""The report: one HTML page that needs nothing else."""

import base64
import hashlib
from dataclasses import replace
from functools import cache
from importlib import resources

import jinja2
import vl_convert

from reviewlens.analysis.comparison import comparison
from reviewlens.analysis.quotes import quotes
from reviewlens.analysis.wording import percent, short_names
from reviewlens.progress import counted
from reviewlens.records import OVERALL, POLARITIES
from reviewlens.store.database import Connection
from reviewlens.store.queries import Selection
from reviewlens.views import chart

# Together with the length of a quote, these keep the page under 10 MB at any study size.
_MOST_PRODUCTS = 24
_MOST_ASPECTS = 38
_MOST_QUOTES = 3000
_MOST_QUOTES_PER_BAR = 10


def report_page(database: Connection, selection: Selection, title: str) -> str:
    compared = comparison(database, selection)
    products = list(compared.products)[:_MOST_PRODUCTS]
    aspects = compared.aspects_with_general(_MOST_ASPECTS)
    bar_count = sum(
        getattr(compared.cell(product, aspect), polarity) > 0
        for product in products
        for aspect in aspects
        for polarity in POLARITIES
    )
    shown = replace(
        selection, products=products, aspects={a: selection.polarities_of(a) for a in aspects}
    )
    per_bar = min(_MOST_QUOTES_PER_BAR, _MOST_QUOTES // max(bar_count, 1))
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
        charted=min(
            len(products), len(chart.COLOURS) if selection.products else chart.CHART_PRODUCTS
        ),
        chart=chart.specification(chart.bars(compared, products), legend=False),
        colours=chart.COLOURS,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


@cache
def _script() -> str:
    own = (resources.files(__package__) / "templates" / "report.js").read_text(encoding="utf-8")
    return f"{vl_convert.javascript_bundle()}\n{own}"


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
