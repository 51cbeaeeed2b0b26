"""Sends a table where, and in the form that, the user asked."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from reviewlens.cli.options import Format
from reviewlens.errors import OutputError
from reviewlens.progress import log
from reviewlens.views.exports import write_table

if TYPE_CHECKING:
    import polars as pl

    from reviewlens.study import Study


def emit(table: "pl.DataFrame", form: Format | None, output: Path | None, study: "Study") -> None:
    from reviewlens.cli.terminal import show_table

    suffix = output.suffix.lower()[1:] if output else ""
    chosen = form or (suffix if suffix in get_args(Format) else "table")

    def write(path: Path) -> None:
        if chosen == "table":
            with path.open("w", encoding="utf-8") as text:
                show_table(table, text)
        else:
            with path.open("wb") as stream:
                write_table(table, chosen, stream, is_file=True)

    if output:
        log.info(f"Wrote {study.save(output, write)}")
    else:
        print_table(table, chosen)


def print_table(table: "pl.DataFrame", form: str) -> None:
    from reviewlens.cli.terminal import show_table

    if form == "table":
        show_table(table, sys.stdout)
    elif form in ("xlsx", "parquet") and sys.stdout.isatty():
        raise OutputError(f"{form} cannot be shown on a terminal. Give --output FILE.{form}.")
    else:
        write_table(table, form, sys.stdout.buffer, is_file=False)
