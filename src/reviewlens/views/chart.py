"""Vega-Lite specifications: the same one serves the report, the page, an image and a notebook."""

import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal, get_args

import polars as pl

from reviewlens.analysis.comparison import Comparison, comparison
from reviewlens.analysis.impact import impact
from reviewlens.analysis.rivals import USUAL_PRODUCTS
from reviewlens.analysis.trends import trends, usual_period
from reviewlens.analysis.wording import short_names
from reviewlens.errors import StudyError
from reviewlens.records import OTHER, POLARITIES
from reviewlens.store.counts import Period
from reviewlens.store.database import Connection
from reviewlens.store.shown import Selection

ChartName = Literal["comparison", "heatmap", "trends", "impact"]
Specification = dict[str, Any]

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#4B4B4B", "#F0E442")
"""Okabe and Ito's, which readers with any common colour blindness can tell apart."""

_BAR_ASPECTS, _TREND_ASPECTS, _HEAT_ASPECTS, _HEAT_PRODUCTS = 12, 6, 19, 40
_FEW_REVIEWS = 10
_INK, _FAINT, _PRAISE, _FAULT = "#1d2733", "#5b6775", "#0072B2", "#D55E00"
_CONFIG = {
    "font": "system-ui, 'Noto Sans', 'Noto Sans CJK SC', sans-serif",
    "view": {"stroke": None},
    "title": {"color": _FAINT, "fontSize": 12, "fontWeight": "normal", "anchor": "start"},
    "legend": {
        "orient": "top",
        "labelLimit": 320,
        "labelFontSize": 12,
        "titleFontWeight": "normal",
    },
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": "#e8ebef",
        "labelColor": _FAINT,
        "labelFontSize": 11,
        "labelPadding": 6,
        "titleColor": _FAINT,
        "titleFontWeight": "normal",
        "titleFontSize": 12,
    },
}
_NAMES = {"title": None, "labelColor": _INK, "labelFontSize": 12}


def chart_of(
    database: Connection, selection: Selection, name: ChartName, by: Period | None = None
) -> Specification:
    if name not in get_args(ChartName):
        raise StudyError(f"There is no chart {name!r}. Use {', '.join(get_args(ChartName))}.")
    if name == "impact":
        return _impact(impact(database, selection))
    compared = comparison(database, selection)
    most = (
        _HEAT_PRODUCTS
        if name == "heatmap"
        else len(COLOURS)
        if selection.products
        else USUAL_PRODUCTS
    )
    products = list(compared.products)[:most]
    if name == "trends":
        by = by or usual_period(database, selection)
        specification = _trends(trends(database, selection, by), compared, products, by)
    else:
        specification = (
            bars(compared, products) if name == "comparison" else _heatmap(compared, products)
        )
    title = f"The {len(products)} most reviewed of {len(compared.products):,} products"
    return specification | ({"title": title} if len(products) < len(compared.products) else {})


def image_of(specification: Specification, form: str) -> bytes:
    import vl_convert

    if form == "svg":
        return vl_convert.vegalite_to_svg(specification, allowed_base_urls=[]).encode()
    return vl_convert.vegalite_to_png(specification, scale=2, allowed_base_urls=[])


@cache
def vega_script() -> str:
    import vl_convert

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]  # its stub lacks the default


def _ranked(field: str, rank: str, **more: Any) -> Specification:
    return {"field": field, "type": "nominal", "sort": {"field": rank, "op": "min"}, **more}


def _number(field: str, **more: Any) -> Specification:
    return {"field": field, "type": "quantitative", **more}


def _tooltip(*names: str, **formats: str) -> list[Specification]:
    texts = [{"field": name, "type": "nominal"} for name in names]
    return texts + [
        _number(name, format=form, title=name.replace("_", " ")) for name, form in formats.items()
    ]


def _by_product() -> Specification:
    legend = {"title": None, "columns": 3, "symbolOpacity": 1}
    return _ranked("label", "product_rank", scale={"range": list(COLOURS)}, legend=legend)


def _products(products: Sequence[str], longest: int = 36) -> dict[str, Specification]:
    labels = short_names(products, longest)
    return {
        name: {"product": name, "label": labels[name], "product_rank": rank}
        for rank, name in enumerate(products)
    }


def bars(compared: Comparison, products: Sequence[str]) -> Specification:
    """The Opinion Observer chart (Liu, Hu and Cheng, 2005): per aspect a bar per product, with
    praise above the axis and complaints below."""
    values = [
        about
        | {
            "aspect": aspect,
            "aspect_rank": rank,
            "lines": "\n".join(textwrap.wrap(aspect, 12, max_lines=3, placeholder="…")) or aspect,
        }
        | {"polarity": polarity, "share": share, "height": sign * share}
        | {"reviews": getattr(cell, polarity), "out_of": compared.products[product]}
        for rank, aspect in enumerate(compared.aspects[:_BAR_ASPECTS])
        for product, about in _products(products).items()
        for cell in [compared.cell(product, aspect)]
        for polarity, sign, share in (
            ("positive", 1, cell.positive_share),
            ("negative", -1, cell.negative_share),
        )
    ]
    names = _NAMES | {"labelAngle": 0, "labelPadding": 10, "labelExpr": "split(datum.label, '\\n')"}
    shares = {
        "title": "share of reviews: complaints below, praise above",
        "labelExpr": "format(abs(datum.value), '.0%')",
        "tickCount": 8,
        "tickMinStep": 0.01,
    }
    encoding = {
        "x": _ranked("lines", "aspect_rank", scale={"paddingInner": 0.24}, axis=names),
        "xOffset": _ranked("label", "product_rank", scale={"paddingInner": 0.08}),
        "y": _number("height", stack=None, axis=shares),
        "color": _by_product(),
        "fillOpacity": {"condition": {"test": "datum.height < 0", "value": 0.6}, "value": 1},
        "tooltip": _tooltip("product", "aspect", "polarity", share=".1%", reviews=",", out_of=","),
    }
    axis = {
        "data": {"values": [{}]},
        "mark": {"type": "rule", "color": _INK, "aria": False},
        "encoding": {"y": {"datum": 0}},
    }
    layers = [{"mark": {"type": "bar", "cursor": "pointer"}, "encoding": encoding}, axis]
    return {
        "data": {"values": values},
        "width": 860,
        "height": 340,
        "layer": layers,
        "config": _CONFIG,
    }


def _heatmap(compared: Comparison, products: Sequence[str]) -> Specification:
    """Products are the rows, where a long name has room."""
    aspects = [name for name in compared.aspects_with_general(_HEAT_ASPECTS) if name != OTHER]
    values = [
        about
        | {
            "aspect": aspect,
            "aspect_rank": rank,
            "net_praise": round(cell.positive_share - cell.negative_share, 4),
        }
        | {
            "positive": cell.positive,
            "negative": cell.negative,
            "out_of": compared.products[product],
        }
        for product, about in _products(products, 44).items()
        for rank, aspect in enumerate(aspects)
        if (cell := compared.cell(product, aspect)).reviews
    ]
    is_few = f"datum.positive + datum.negative < {_FEW_REVIEWS}"
    scale = {
        "domain": [-0.3, -0.05, 0, 0.05, 0.3],
        "range": [_FAULT, "#f8d5ba", "#f6f7f8", "#c4e0f2", _PRAISE],
        "clamp": True,
        "interpolate": "rgb",
    }
    cells = {
        "color": _number(
            "net_praise", scale=scale, legend={"title": "praise less complaints", "format": "+.0%"}
        ),
        "fillOpacity": {"condition": {"test": is_few, "value": 0.3}, "value": 1},
        "tooltip": _tooltip(
            "product", "aspect", net_praise="+.1%", positive=",", negative=",", out_of=","
        ),
    }
    ink = [
        {"test": is_few, "value": _FAINT},
        {"test": "abs(datum.net_praise) > 0.2", "value": "white"},
    ]
    numbers = {"text": _number("points", format="d"), "color": {"condition": ink, "value": _INK}}
    return {
        "data": {"values": values},
        "transform": [{"calculate": "round(100 * datum.net_praise)", "as": "points"}],
        "width": {"step": min(64, 720 // max(len(aspects), 1))},
        "height": {"step": 28},
        "encoding": {
            "x": _ranked(
                "aspect",
                "aspect_rank",
                axis=_NAMES | {"orient": "top", "labelAngle": -45, "labelLimit": 130},
            ),
            "y": _ranked("label", "product_rank", axis=_NAMES | {"labelLimit": 0}),
        },
        "layer": [
            {
                "mark": {"type": "rect", "stroke": "white", "strokeWidth": 2, "cursor": "pointer"},
                "encoding": cells,
            },
            {"mark": {"type": "text", "fontSize": 11, "aria": False}, "encoding": numbers},
        ],
        "config": _CONFIG,
    }


def _trends(
    table: pl.DataFrame, compared: Comparison, products: Sequence[str], by: Period
) -> Specification:
    """A row of two panels for each aspect; those with a flagged change come first."""
    table, about = table.filter(pl.col("product").is_in(products)), _products(products)
    # A period with a handful of reviews would only make the line jump.
    least = _FEW_REVIEWS if (table["analysed"] >= _FEW_REVIEWS).any() else 1
    changed = set(table.filter("significant")["aspect"])
    aspects = sorted(compared.aspects, key=lambda name: name not in changed)[:_TREND_ASPECTS]
    values = [
        about[row["product"]]
        | {name: row[name] for name in ("aspect", "period")}
        | {
            "aspect_rank": aspects.index(row["aspect"]),
            "by": by,
            "polarity": polarity,
            "kind": noun,
        }
        | {"share": row[f"{polarity}_share"], "reviews": row[polarity], "out_of": row["analysed"]}
        | {
            "change": next(
                (part for part in (row["change"] or "").split("; ") if noun in part), "none"
            )
        }
        for row in table.filter(pl.col("aspect").is_in(aspects)).iter_rows(named=True)
        for polarity, noun in zip(POLARITIES, ("praise", "complaints"), strict=False)
        if row[polarity] is not None and (row["analysed"] >= least or row["significant"])
    ]
    dates = {
        "title": None,
        "grid": False,
        "tickCount": 5,
        "format": "%d %b %y" if by in ("day", "week") else "%b %Y",
    }
    place = {
        "x": {"field": "period", "type": "temporal", "scale": {"type": "utc"}, "axis": dates},
        "y": _number("share", axis={"title": None, "format": ".0%", "tickCount": 3}),
        "color": _by_product(),
    }
    is_change = "datum.change != 'none'"
    points = {
        "size": {"condition": {"test": is_change, "value": 170}, "value": 28},
        "stroke": {"condition": {"test": is_change, "value": _INK}, "value": "transparent"},
        "opacity": {"value": 1},
        "tooltip": _tooltip(
            "product", "aspect", "polarity", "change", share=".1%", reviews=",", out_of=","
        ),
    }
    line = {"mark": {"type": "line", "strokeWidth": 1.6, "aria": False}}
    header = {"title": None, "labelFontSize": 13, "labelFontWeight": "bold", "labelColor": _INK}
    return {
        "data": {"values": values},
        "facet": {
            "row": _ranked(
                "aspect",
                "aspect_rank",
                header=header | {"labelAngle": 0, "labelAlign": "left", "labelLimit": 110},
            ),
            "column": {"field": "kind", "type": "nominal", "sort": "descending", "header": header},
        },
        "spec": {
            "width": 390,
            "height": 110,
            "encoding": place,
            "layer": [line, {"mark": {"type": "circle", "cursor": "pointer"}, "encoding": points}],
        },
        "resolve": {"scale": {"y": "independent"}},
        "config": _CONFIG,
    }


def _impact(table: pl.DataFrame) -> Specification:
    ranked = (
        table.drop_nulls().with_row_index("aspect_rank").with_columns(polarity=pl.lit("negative"))
    )
    tooltip = _tooltip(
        "aspect", complaints=",", stars=".2f", low=".2f", high=".2f", stars_overall=".3f"
    )
    bar = {"type": "bar", "color": _FAULT, "cursor": "pointer", "height": {"band": 0.7}}
    row, size = (
        _ranked("aspect", "aspect_rank", axis=_NAMES),
        {"width": 380, "height": {"step": 26}},
    )
    whole = {
        "x": _number("stars_overall", title="stars off the average rating", axis={"tickCount": 5}),
        "y": row,
        "tooltip": tooltip,
    }
    interval = {
        "x": _number(
            "low",
            title="stars that one complaint costs, with its 95% interval",
            axis={"tickCount": 5},
        ),
        "x2": {"field": "high"},
    }
    each = [
        {"mark": {"type": "rule", "color": _FAINT, "aria": False}, "encoding": interval},
        {
            "mark": {
                "type": "circle",
                "color": _INK,
                "size": 60,
                "opacity": 1,
                "cursor": "pointer",
            },
            "encoding": {"x": _number("stars"), "tooltip": tooltip},
        },
    ]
    panels = [
        {"mark": bar, "encoding": whole, **size},
        {"layer": each, "encoding": {"y": row | {"axis": None}}, **size},
    ]
    return {
        "data": {"values": ranked.to_dicts()},
        "hconcat": panels,
        "spacing": 40,
        "config": _CONFIG,
    }
