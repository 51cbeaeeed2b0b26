"""Each feature through the command line, Python and HTTP. A row of seconds is printed for each."""

import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl
from timing import best, command, seconds, served

import reviewlens
from reviewlens.views.exports import write_table

Work = Callable[[], object] | None
TABLES = ("summary", "compare", "trends", "impact", "phrases")
WORDS = {"en": "battery", "zh": "质量"}


def row(name: str, *doors: Work, timer: Callable[..., float] = best) -> list[float | None]:
    times = [work and timer(work) for work in doors]
    cells = (f"{taken:8.3f}" if taken else " " * 8 for taken in times)
    print(f"  {name:34}", *cells)
    return times


def heading(title: str) -> None:
    print(f"{title:36} {'command':>8} {'Python':>8} {'HTTP':>8}")


def _uploaded(ask: Callable[..., bytes], path: Path) -> None:
    preview = json.loads(ask("uploads", path.read_bytes(), name=path.name))
    ask("job", {"upload": preview["upload"], "columns": preview["columns"]})
    while (state := json.loads(ask("job"))["state"]) == "running":
        time.sleep(0.05)
    assert state == "done"


def building(source: Path) -> Path:
    """Returns a study of `source`."""
    texts = pl.read_csv(source)["text"].to_list()
    studies = [Path(f"{source.stem}-{door}.study") for door in ("command", "python", "http")]
    with served(studies[2]) as ask:
        for engine in ("neural", "rules"):
            row(
                f"extract, {engine}",
                partial(command, "extract", source, "--engine", engine),
                partial(reviewlens.extract, source, engine=engine),
                partial(ask, "extract", {"texts": texts, "engine": engine}),
            )
        row(
            "analyze (the command also reports)",
            partial(command, "analyze", source, "--study", studies[0]),
            partial(reviewlens.analyze, source, study=studies[1]),
            partial(_uploaded, ask, source),
            timer=seconds,
        )
    study = reviewlens.Study(studies[0])
    row("regroup", partial(command, "aspects", study.path, "regroup"), study.regroup)
    return study.path


def formats(source: Path) -> None:
    """Into a study that has their reviews already, so that only the files are read."""
    study = reviewlens.analyze(source, study=f"{source.stem}-python.study").path
    with served(study) as ask:
        for form in ("csv", "json", "jsonl", "xlsx", "parquet"):
            with (path := Path(f"again.{form}")).open("wb") as file:
                write_table(pl.read_csv(source), form, file, is_file=True)
            row(
                f"reading {form}",
                None,
                partial(reviewlens.analyze, path, study=study),
                partial(_uploaded, ask, path),
            )


def questions(path: Path, language: str) -> dict[str, list[float | None]]:
    study, word = reviewlens.Study(path), WORDS[language]
    first, second, *_ = (a for a in study.aspects()["aspect"] if a not in ("overall", "other"))
    page = ("--limit", 30, "--format", "json")
    opinion = study.opinions(limit=1).row(0, named=True)
    change = {"review_id": opinion["review_id"], "old": opinion, "new": None}
    with served(path) as ask:
        doors: dict[str, tuple[Work, ...]] = {
            name: (
                partial(command, name, path, "--format", "json"),
                getattr(study, name),
                partial(ask, f"tables/{name}"),
            )
            for name in TABLES
        }
        doors["aspects; the page's outline"] = (
            partial(command, "aspects", path),
            study.aspects,
            partial(ask, "study"),
        )
        doors["findings"] = None, study.findings, partial(ask, "findings")
        doors["a page of quotes"] = (
            partial(command, "opinions", path, "--aspect", first, *page),
            partial(study.opinions, aspect=first, limit=30),
            partial(ask, "evidence", aspect=first),
        )
        doors["a search"] = (
            partial(command, "opinions", path, "--search", word, *page),
            partial(study.opinions, search=word, limit=30),
            partial(ask, "evidence", search=word),
        )
        doors["report"] = partial(command, "report", path), partial(study.report, "report.html")
        times = {name: row(name, *own) for name, own in doors.items()}
        undone = partial(_undone, study)
        times["a merge"] = row(
            "a merge",
            partial(command, "aspects", path, "merge", second, "--into", first),
            partial(study.merge, second, into=first),
            partial(ask, "corrections", {"action": "merge", "names": [second], "to": first}),
            timer=undone,
        )
        row(
            "deleting an opinion",
            None,
            partial(study.correct, **change),
            partial(ask, "corrections", change | {"action": "opinion"}),
            timer=undone,
        )
    return times


def _undone(study: reviewlens.Study, work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        times.append(seconds(work))
        study.undo()
    return min(times)


def exports(path: Path) -> None:
    study = reviewlens.Study(path)

    def write(form: str) -> None:
        with Path(f"opinions.{form}").open("wb") as file:
            write_table(study.opinions(), form, file, is_file=True)

    with served(path) as ask:
        for form in ("csv", "jsonl", "xlsx", "parquet"):
            row(
                f"every opinion as {form}",
                partial(command, "opinions", path, "--output", f"opinions.{form}"),
                partial(write, form),
                partial(ask, "tables/opinions", format=form),
            )
