"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import io
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option, Typer

import reviewlens
from reviewlens.cli import options, upkeep
from reviewlens.cli.aspects import aspects as aspects_command
from reviewlens.cli.options import ENGINE, FILTERS, PAGE, READING, with_options
from reviewlens.cli.output import emit, print_table
from reviewlens.errors import ReviewlensError
from reviewlens.progress import counted, log
from reviewlens.views.exports import json_line, without_controls

if TYPE_CHECKING:
    from reviewlens.inputs import Options
    from reviewlens.store.counts import Overview

app = Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"reviewlens {version('reviewlens')}")
        raise Exit


@app.callback()
def _reviewlens(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """What customers praise and complain about, aspect by aspect, with the sentences behind it."""


@app.command()
@with_options(ENGINE | READING)
def analyze(
    sources: options.Sources,
    study: Annotated[
        Path | None, Option(metavar="PATH", help="By default SOURCE.study, here.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="PATH", help="By default SOURCE.html, here.")
    ] = None,
    aspects: options.Aspects = None,
    ray: options.Ray = None,
    **reading: Any,
) -> None:
    """Create a study or add to it, print its summary, and write its report."""
    from reviewlens.cli.terminal import TerminalProgress, show_comparison
    from reviewlens.paths import default_path, default_report

    given = _paths_and_urls(sources)
    study = study or default_path(given[0], ".study")
    report = report or default_report(given[0])
    with TerminalProgress() as progress:
        result = reviewlens.analyze(
            *given,
            study=study,
            report=report,
            aspects=aspects,
            ray=ray,
            progress=progress,
            **reading,
        )
    comparison = result.comparison()
    show_comparison(comparison)
    log.info(f"\n{result.intake}\n{_holdings(comparison.study)}\nStudy: {study}\nReport: {report}")
    raise Exit(1 if result.intake.problems else 0)


def _paths_and_urls(sources: list[str]) -> list[Path | str]:
    from reviewlens.sources.formats import is_url

    return [source if is_url(source) else Path(source) for source in sources]


def _holdings(study: "Overview") -> str:
    held = {
        "with no opinion": study.analysed - study.with_opinions,
        "in other languages and not analysed": study.other_language,
    }
    among = "".join(f"; {count:,} {what}" for what, count in held.items() if count)
    return (
        f"The study holds {counted(study.opinions, 'opinion')} from "
        f"{counted(study.reviews, 'review')}{among}."
    )


@app.command()
@with_options(ENGINE | READING)
def extract(
    sources: options.Sources,
    explain: options.Explain = False,
    output: Annotated[
        Path | None, Option(metavar="DIR", help="Write a folder of Parquet, which `analyze` takes.")
    ] = None,
    ray: options.Ray = None,
    **reading: Any,
) -> None:
    """Print each review's opinions as a line of JSON, with no study."""
    from reviewlens.cli.terminal import TerminalProgress
    from reviewlens.extracting import extract_lazily

    given = _paths_and_urls(sources)
    with TerminalProgress(may_draw=bool(output) or not sys.stdout.isatty()) as progress:
        if output:
            reviewlens.extract(*given, output=output, ray=ray, progress=progress, **reading)
            return
        for line in extract_lazily(given, explain, ray, progress, cast("Options", reading)):
            sys.stdout.buffer.write(f"{json_line(line)}\n".encode())
    sys.stdout.flush()


def _add_table_command(name: str, description: str, **more: Any) -> None:
    @app.command(name, help=description)
    @with_options(FILTERS | more)
    def command(
        path: options.StudyPath,
        form: options.OutputFormat = None,
        output: options.Output = None,
        **filters: Any,
    ) -> None:
        study = reviewlens.Study(path)
        given = {option: value for option, value in filters.items() if value is not None}
        emit(getattr(study, name)(**given), form, output, study)


_add_table_command(
    "summary", "Count the reviews that praise and fault each aspect of each product."
)
_add_table_command(
    "opinions",
    "List opinions, each with its aspect and its sentence.",
    explain=options.Explain,
    **PAGE,
)
_add_table_command("compare", "Say where a product really beats a rival.", rival=options.Rival)
_add_table_command(
    "trends", "Count praise and complaints over time, and flag real changes.", by=options.By
)
_add_table_command("impact", "Say what to fix first: the stars that complaints cost.")
_add_table_command("phrases", "List what exactly is said under each aspect.")
_add_table_command("reviews", "List the stored reviews.", **PAGE)
app.command()(aspects_command)


@app.command()
@with_options(FILTERS)
def report(
    path: options.StudyPath,
    output: Annotated[
        Path | None, Option(metavar="PATH", help="By default STUDY.html, here.")
    ] = None,
    **filters: Any,
) -> None:
    """Write a study's report: one HTML page that opens offline."""
    from reviewlens.paths import default_report

    log.info(f"Report: {reviewlens.Study(path).report(output or default_report(path), **filters)}")


@app.command()
def serve(
    path: options.StudyPath,
    port: Annotated[int, Option(metavar="N", help="0 takes any free one.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any other needs --token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="REVIEWLENS_TOKEN", help="What visitors must give.")
    ] = None,
) -> None:
    """Explore and correct a study in your browser. It need not exist yet."""
    reviewlens.serve(path, host, port, token)


for command in (
    upkeep.refresh,
    upkeep.reread,
    upkeep.sources,
    upkeep.remove,
    upkeep.products,
    upkeep.labels,
):
    app.command()(command)


@app.command()
@with_options(ENGINE)
def evaluate(
    labels: Annotated[
        Path | None,
        Argument(
            metavar="[LABELS]", help="Labelled reviews as JSON Lines, or the public data's folder."
        ),
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="The folder of the public data.")
    ] = None,
    suite: Annotated[
        str, Option(metavar="NAME", help="On the public data: reader, aspects, methods or rules.")
    ] = "reader",
    split: Annotated[str, Option(metavar="NAME", help="On the public data: test or dev.")] = "test",
    form: options.OutputFormat = None,
    **engine: Any,
) -> None:
    """Score against labelled reviews."""
    table = reviewlens.evaluate(labels or data, suite=suite, split=split, **engine)
    print_table(table, form or "table")


@app.command()
def train(
    output: Annotated[Path, Option(metavar="DIR", help="Where to write the models, for --model.")],
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="Your labelled reviews, as JSON Lines.")
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="Rebuild from the public data in this folder.")
    ] = None,
    engine: options.EngineName = None,
    language: Annotated[
        list[str] | None, Option(metavar="CODE", help="Only en, or only zh.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same model.")] = 0,
) -> None:
    """Tune the models on your own labels, or rebuild them from the public data.

    A run that was stopped goes on from its last checkpoint.
    """
    reviewlens.train(output, labels=labels, data=data, engine=engine, languages=language, seed=seed)
    log.info(f"Wrote {output}. Use it with --model {output}")


class _Say(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(without_controls(record.getMessage()), file=sys.stderr, flush=True)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    log.addHandler(_Say())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(options.with_ray_address(sys.argv[1:]), prog_name="reviewlens")
    except ReviewlensError as error:
        log.error("Error: %s", error)
        sys.exit(2)
    except OSError as error:
        log.error("Error: %s. Check that path, its permissions and its disk's free space.", error)
        sys.exit(2)
