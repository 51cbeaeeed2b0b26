"""`reviewlens aspects`: list a study's aspects, and correct them."""

import json
from typing import Annotated, Any

from typer import Argument, Option

import reviewlens
from reviewlens.cli.options import Aspects, Output, OutputFormat, StudyPath
from reviewlens.cli.output import emit
from reviewlens.errors import ReviewlensError
from reviewlens.progress import log


def aspects(
    path: StudyPath,
    action: Annotated[str | None, Argument(metavar="[ACTION]", help="See above.")] = None,
    names: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="See above.")] = None,
    into: Annotated[
        str | None,
        Option("--into", "--to", metavar="ASPECT", help="Where `merge` or `move` puts them."),
    ] = None,
    aspects: Aspects = None,
    count: Annotated[int | None, Option(metavar="N", help="For `regroup`: find this many.")] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="For `regroup`: change a method. Repeatable."),
    ] = None,
    form: OutputFormat = None,
    output: Output = None,
) -> None:
    """List a study's aspects, or correct them.

    \b
    rename ASPECT NAME        give an aspect another name
    merge ASPECT... TARGET    show aspects as part of the last one
    move FEATURE... TARGET    put features under an aspect, new or not
    hide ASPECT...            leave aspects out of every table and report
    undo                      take back the last of these
    regroup                   find the aspects afresh; corrections stay
    export --output FILE      write them for --aspects on another study
    associations              list the opinion words tied to each aspect
    context                   list what words such as "long" mean here
    """
    from reviewlens.cli.terminal import TerminalProgress

    study = reviewlens.Study(path)
    match [action, *(names or ()), *filter(None, [into])]:
        case [None]:
            emit(study.aspects(), form, output, study)
        case ["associations"]:
            emit(study.associations(), form, output, study)
        case ["context"]:
            emit(study.context(), form, output, study)
        case ["rename", str(aspect), str(name)]:
            log.info(f"Done: {study.rename(aspect, name)}.")
        case ["merge", *merged, str(target)] if merged:
            log.info(f"Done: {study.merge(*map(str, merged), into=target)}.")
        case ["move", *features, str(target)] if features:
            log.info(f"Done: {study.move(*map(str, features), to=target)}.")
        case ["hide", *hidden] if hidden:
            log.info(f"Done: {study.hide(*map(str, hidden))}.")
        case ["undo"]:
            log.info(f"Undone: {study.undo()}.")
        case ["export"] if output:
            log.info(f"Wrote {study.export_aspects(output)}")
        case ["regroup"]:
            with TerminalProgress() as progress:
                study.regroup(
                    aspects, progress, **{"count": count} | dict(map(_setting, settings or ()))
                )
            emit(study.aspects(), form, output, study)
        case given:
            raise ReviewlensError(
                f"`{' '.join(map(str, given))}` is not an action on aspects, or lacks a part. "
                "`reviewlens aspects --help` lists them."
            )


def _setting(assignment: str) -> tuple[str, Any]:
    name, _, value = assignment.partition("=")
    try:
        return name.replace("-", "_"), json.loads(value)
    except ValueError:
        return name.replace("-", "_"), value
