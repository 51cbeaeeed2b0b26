"""The JSON API. No request names a path or an address for the server to read."""

import io
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from reviewlens.analysis.quotes import evidence
from reviewlens.analysis.trends import usual_period
from reviewlens.extracting import extract
from reviewlens.sources.formats import Upload
from reviewlens.study import Study
from reviewlens.views.chart import ChartName, chart_of, image_of
from reviewlens.views.exports import MEDIA_TYPES, json_line, write_table
from reviewlens.web import models
from reviewlens.web.models import Row
from reviewlens.web.uploads import Uploads

TableName = Literal["summary", "compare", "trends", "impact", "phrases", "opinions", "reviews"]

api = APIRouter(
    prefix="/api",
    responses={"4XX": {"model": models.Problem, "description": "The reason is in `detail`."}},
)


def _path(request: Request) -> Path:
    return request.app.state.study


def _study(request: Request) -> Study:
    if not _path(request).exists():
        raise HTTPException(404, "There is no study yet. Upload a file of reviews first.")
    return Study(_path(request))


def _uploads(request: Request) -> Uploads:
    return request.app.state.uploads


TheStudy = Annotated[Study, Depends(_study)]
TheUploads = Annotated[Uploads, Depends(_uploads)]


def _media(*forms: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {MEDIA_TYPES[form]: {} for form in forms}}}


def _file(content: bytes, name: str, form: str) -> Response:
    headers = (
        {} if form == "json" else {"Content-Disposition": f'attachment; filename="{name}.{form}"'}
    )
    return Response(content, media_type=MEDIA_TYPES[form], headers=headers)


@api.get("/study")
def study_state(study: TheStudy) -> Row:
    """The study's totals, products, aspects with their features, and corrections."""
    return {"name": study.path.stem, **study.outline(), "corrections": study.corrections()}


@api.get(
    "/tables/{name}", response_model=list[Row], responses=_media("jsonl", "csv", "xlsx", "parquet")
)
def table(name: TableName, study: TheStudy, view: Annotated[models.TableView, Query()]) -> Response:
    """The table that the command of that name gives."""
    page = {"limit": -1 if view.limit is None else view.limit, "offset": view.offset}
    own: dict[str, Row] = {
        "opinions": page,
        "reviews": page,
        "compare": {"rival": view.rival},
        "trends": {"by": view.by},
    }
    stream = io.BytesIO()
    write_table(
        getattr(study, name)(**own.get(name, {}), **view.filters()),
        view.format,
        stream,
        is_file=True,
    )
    return _file(stream.getvalue(), name, view.format)


@api.get("/findings")
def findings(study: TheStudy, view: Annotated[models.View, Query()]) -> list[Row]:
    """The plain sentences that the report opens with."""
    return [finding._asdict() for finding in study.findings(**view.filters())]


@api.get("/changes")
def changes(study: TheStudy, view: Annotated[models.TrendView, Query()]) -> list[Row]:
    """The flagged rows of `trends`, the latest first, with the length of their period."""
    by = view.by or study.ask(usual_period, view.filters())
    flagged = (
        study.trends(by, **view.filters()).filter("significant").sort("period", descending=True)
    )
    return [row | {"by": by} for row in flagged.to_dicts()]


@api.get("/charts/{name}", response_model=Row, responses=_media("png", "svg"))
def chart(name: ChartName, study: TheStudy, view: Annotated[models.ChartView, Query()]) -> Response:
    """A Vega-Lite specification with its data, or an image of it."""
    specification = study.ask(partial(chart_of, name=name, by=view.by), view.filters())
    content = (
        json_line(specification).encode()
        if view.format == "json"
        else image_of(specification, view.format)
    )
    return _file(content, name, view.format)


@api.get("/evidence")
def quotes(study: TheStudy, view: Annotated[models.EvidenceView, Query()]) -> Row:
    """How many opinions there are, and a page of them as marked sentences. The first page may
    instead be a few that differ from each other."""
    total, found = study.ask(
        partial(evidence, offset=view.offset, varied=view.varied), view.filters()
    )
    return {"total": total, "quotes": list(map(asdict, found))}


@api.post("/corrections")
def correct(
    study: TheStudy,
    change: Annotated[models.NameChange | models.OpinionChange, Body(discriminator="action")],
) -> models.Done:
    """Takes effect at once, survives new data, and can be undone."""
    if isinstance(change, models.OpinionChange):
        old, new = (label.model_dump() if label else None for label in (change.old, change.new))
        return models.Done(done=study.correct(change.review_id, old, new))
    names, to = change.names, change.to or ""
    actions = {
        "rename": lambda: study.rename(names[0], to),
        "merge": lambda: study.merge(*names, into=to),
        "move": lambda: study.move(*names, to=to),
        "hide": lambda: study.hide(*names),
        "rename_product": lambda: study.rename_product(names[0], to),
        "merge_products": lambda: study.merge_products(*names, into=to),
    }
    return models.Done(done=actions[change.action]())


@api.post("/undo")
def undo(study: TheStudy) -> models.Done:
    """Take back the last correction."""
    return models.Done(done=study.undo())


@api.get("/labels", response_class=Response, responses=_media("jsonl"))
def labels(study: TheStudy) -> Response:
    """The corrected reviews, as labelled data for `train` and `evaluate`."""
    return _file(
        "".join(f"{json_line(line)}\n" for line in study.labels()).encode(), "labels", "jsonl"
    )


@api.post("/extract", response_model=list[Row])
def extract_texts(batch: models.Texts) -> Response:
    """The opinions of each text, in order. Nothing is stored. `review_id` is the text's place."""
    records = [{"id": str(place), "text": text} for place, text in enumerate(batch.texts)]
    lines = extract(
        records, engine=batch.engine, explain=batch.explain, id_column="id", text_column="text"
    )
    found = {line["review_id"]: line for line in lines}
    empty: Row = {"language": None, "opinions": []}
    in_order = [found.get(record["id"], {"review_id": record["id"], **empty}) for record in records]
    return _file(json_line(in_order).encode(), "", "json")


_BINARY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


@api.post("/uploads", openapi_extra={"requestBody": _BINARY})
async def upload(
    request: Request, uploads: TheUploads, name: Annotated[str, Query(min_length=1, max_length=255)]
) -> models.Preview:
    """The body is the file. `name` only tells its format and, failing a column, its product."""
    plain_name = name.replace("\\", "/").rstrip("/").rpartition("/")[2]
    return await run_in_threadpool(uploads.preview, Upload(plain_name, await request.body()))


@api.post("/job")
def start_job(uploads: TheUploads, confirmed: models.Confirmation) -> models.JobState:
    """Add an upload to the study, in the background."""
    return uploads.start(confirmed)


@api.get("/job")
def job(uploads: TheUploads) -> models.JobState:
    """How the latest upload's analysis is going."""
    return uploads.job
