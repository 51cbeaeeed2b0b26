"""The commands that keep a study up to date and in order."""

import re
import sys
import time
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import reviewlens
from reviewlens.cli.options import ENGINE, Output, OutputFormat, StudyPath, with_options
from reviewlens.cli.output import emit
from reviewlens.errors import ReviewlensError
from reviewlens.progress import counted, log
from reviewlens.views.exports import json_line

_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}


def refresh(
    path: StudyPath,
    every: Annotated[
        str | None, Option(metavar="TIME", help="Repeat until stopped: 30m, 6h, 1d.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="PATH", help="Write the report each time too.")
    ] = None,
) -> None:
    """Read a study's sources again, and analyse what is new or edited.

    The exit status is 1 if any source failed; the others are read all the same.
    """
    from reviewlens.cli.terminal import TerminalProgress

    pause, study = every and _seconds(every), reviewlens.Study(path)
    while True:
        with TerminalProgress() as progress:
            intake = study.refresh(progress)
        for problem in intake.problems:
            log.error("Failed: %s", problem)
        log.info("%s", intake)
        if report:
            log.info("Report: %s", study.report(report))
        if not pause:
            raise Exit(1 if intake.problems else 0)
        time.sleep(pause)


def _seconds(duration: str) -> float:
    parts = re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?([smhd]?)", duration.strip())
    if not parts or not float(parts[1]):
        raise ReviewlensError(
            f"--every {duration!r} is not a length of time. Write it as 30m, 6h or 1d."
        )
    return float(parts[1]) * _UNIT_SECONDS[parts[2]]


@with_options(ENGINE)
def reread(path: StudyPath, **engine: Any) -> None:
    """Read again the reviews that another model read."""
    from reviewlens.cli.terminal import TerminalProgress, show_comparison

    study = reviewlens.Study(path)
    with TerminalProgress() as progress:
        study.reread(progress, **engine)
    show_comparison(study.comparison())


def sources(
    path: StudyPath,
    skipped: Annotated[
        bool, Option("--skipped", help="List the rows that gave no review, and why.")
    ] = False,
    form: OutputFormat = None,
    output: Output = None,
) -> None:
    """List where a study's reviews came from."""
    study = reviewlens.Study(path)
    emit(study.skipped() if skipped else study.sources(), form, output, study)


def remove(
    path: StudyPath,
    product: Annotated[list[str] | None, Option(metavar="NAME", help="Repeatable.")] = None,
    source: Annotated[list[str] | None, Option(metavar="PATH|URL", help="Repeatable.")] = None,
) -> None:
    """Delete a product's or a source's reviews. This cannot be undone."""
    log.info("Removed %s.", counted(reviewlens.Study(path).remove(product, source), "review"))


def products(
    path: StudyPath,
    words: Annotated[
        list[str],
        Argument(
            metavar="ACTION NAME...", help="rename PRODUCT NAME, merge PRODUCT... TARGET, or undo."
        ),
    ],
) -> None:
    """Rename or merge a study's products."""
    study = reviewlens.Study(path)
    match words:
        case ["rename", product, name]:
            log.info("Done: %s.", study.rename_product(product, name))
        case ["merge", *merged, target] if merged:
            log.info("Done: %s.", study.merge_products(*merged, into=target))
        case ["undo"]:
            log.info("Undone: %s.", study.undo())
        case _:
            raise ReviewlensError(
                "Give `rename PRODUCT NAME`, `merge PRODUCT... TARGET` or `undo`."
            )


def labels(path: StudyPath) -> None:
    """Print the corrected reviews as JSON Lines, for `train` and `evaluate`."""
    sys.stdout.buffer.writelines(
        f"{json_line(line)}\n".encode() for line in reviewlens.Study(path).labels()
    )
