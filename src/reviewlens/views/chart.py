"""The Opinion Observer chart (Liu, Hu and Cheng, 2005), as one Vega-Lite specification.

Per aspect there is a bar per product: praise above the axis, complaints below.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from reviewlens.analysis.comparison import Comparison
from reviewlens.analysis.wording import short_names

if TYPE_CHECKING:
    import altair

CHART_ASPECTS = 12
CHART_PRODUCTS = 5
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#4B4B4B", "#F0E442")
"""Okabe and Ito's, which readers with any common colour blindness can tell apart."""

_INK, _FAINT = "#1d2733", "#5b6775"


def bars(comparison: Comparison, products: Sequence[str]) -> list[dict[str, Any]]:
    labels = short_names(products)
    return [
        {
            "product": labels[product],
            "aspect": aspect,
            "polarity": polarity,
            "share": share,
            "height": sign * share,
            "reviews": reviews,
            "analysed": comparison.products[product],
            "product_rank": product_rank,
            "aspect_rank": aspect_rank,
        }
        for aspect_rank, aspect in enumerate(comparison.aspects[:CHART_ASPECTS])
        for product_rank, product in enumerate(products)
        for cell in [comparison.cell(product, aspect)]
        for polarity, sign, reviews, share in (
            ("positive", 1, cell.positive, cell.positive_share),
            ("negative", -1, cell.negative, cell.negative_share),
        )
    ]


def specification(values: list[dict[str, Any]], legend: bool = True) -> dict[str, Any]:
    by_rank = {"field": "product_rank", "op": "min"}
    bar_encoding = {
        "x": {
            "field": "aspect",
            "type": "nominal",
            "sort": {"field": "aspect_rank", "op": "min"},
            "scale": {"paddingInner": 0.24},
            "axis": {
                "title": None,
                "labelAngle": 0,
                "labelLimit": 84,
                "labelFontSize": 12,
                "labelColor": _INK,
                "labelPadding": 10,
                "labelExpr": "split(datum.label, ' ')",
            },
        },
        "xOffset": {"field": "product", "sort": by_rank, "scale": {"paddingInner": 0.08}},
        "y": {
            "field": "height",
            "type": "quantitative",
            "stack": None,
            "axis": {
                "title": "←  complaints      share of reviews      praise  →",
                "labelExpr": "format(abs(datum.value), '.0%')",
                "tickCount": 8,
                "tickMinStep": 0.01,
            },
        },
        "color": {
            "field": "product",
            "type": "nominal",
            "sort": by_rank,
            "scale": {"range": list(COLOURS)},
            "legend": {"title": None, "orient": "top", "columns": 3, "labelLimit": 300}
            if legend
            else None,
        },
        "fillOpacity": {"condition": {"test": "datum.height < 0", "value": 0.6}, "value": 1},
        "tooltip": [
            *({"field": name, "type": "nominal"} for name in ("product", "aspect", "polarity")),
            {"field": "share", "type": "quantitative", "format": ".1%"},
            {"field": "reviews", "type": "quantitative", "format": ","},
            {"field": "analysed", "type": "quantitative", "format": ",", "title": "out of"},
        ],
    }
    return {
        "data": {"values": values},
        "width": 860,
        "height": 340,
        "layer": [
            {"mark": {"type": "bar", "cursor": "pointer"}, "encoding": bar_encoding},
            {
                "data": {"values": [{}]},
                "mark": {"type": "rule", "color": _INK},
                "encoding": {"y": {"datum": 0}},
            },
        ],
        "config": {
            "font": "system-ui, sans-serif",
            "view": {"stroke": None},
            "axis": {
                "domain": False,
                "ticks": False,
                "gridColor": "#e8ebef",
                "labelColor": _FAINT,
                "titleColor": _FAINT,
                "titleFontWeight": "normal",
                "titleFontSize": 12,
                "labelFontSize": 11,
            },
        },
    }


def notebook_chart(comparison: Comparison) -> "altair.LayerChart":
    import altair

    products = list(comparison.products)
    shown = products[: len(COLOURS) if comparison.selection.products else CHART_PRODUCTS]
    chart = altair.LayerChart.from_dict(specification(bars(comparison, shown)))
    title = f"The {len(shown)} most reviewed of {len(products)} products"
    return chart.properties(title=title) if len(shown) < len(products) else chart
