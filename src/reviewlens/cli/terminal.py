"""Tables on standard output; progress and notes on standard error."""

import sys
import time
from typing import IO, TYPE_CHECKING

from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from reviewlens.analysis.wording import percent, short_names
from reviewlens.progress import Clock, Progress, counted
from reviewlens.records import OTHER
from reviewlens.views.exports import without_controls

if TYPE_CHECKING:
    import polars as pl

    from reviewlens.analysis.comparison import Comparison

_LINE_SECONDS = 10
_TOP_ASPECTS = 12
_PRODUCT_WIDTH = 15
_MOST_BOXED_ROWS = 1000
_UNLIMITED_WIDTH = 200


class TerminalProgress(Progress):
    """A bar on a terminal; in a log, a line now and then. Both estimate the time left."""

    def __init__(self, may_draw: bool = True) -> None:
        self._draws = may_draw and sys.stderr.isatty()
        self._bar: progress.Progress | None = None
        self._clock, self._said = Clock(), 0.0

    def __enter__(self) -> "TerminalProgress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def advance(self, stage: str, done: int, total: int) -> None:
        now, left = time.monotonic(), self._clock.seconds_left(done, total)
        if not done:
            self._said = now - 0.8 * _LINE_SECONDS
        if self._draws:
            self._draw(stage, done, total)
        elif left and now - self._said >= _LINE_SECONDS:
            minutes, seconds = divmod(round(left), 60)
            self.note(f"{stage}: {done / total:.0%}, about {minutes}:{seconds:02} left")
            self._said = now

    def _draw(self, stage: str, done: int, total: int) -> None:
        if self._bar is None:
            columns = progress.Progress.get_default_columns()
            self._bar = progress.Progress(
                *columns,
                "left",
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task(stage)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, total=total)
        if done >= total:
            self.__exit__()


def _console(stream: IO[str]) -> Console:
    return Console(file=stream, width=None if stream.isatty() else _UNLIMITED_WIDTH)


def _cell(value: object) -> str:
    shown = "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
    return without_controls(" ".join(shown.split()))


def show_table(table: "pl.DataFrame", stream: IO[str]) -> None:
    """Offsets and columns with nothing in them are left to the other formats."""
    names = [
        column.name
        for column in table
        if not column.name.endswith(("_start", "_end"))
        and not 0 < table.height == column.null_count()
    ]
    rows = (list(map(_cell, row)) for row in table.select(names).iter_rows())
    if table.height > _MOST_BOXED_ROWS:
        stream.writelines("\t".join(row) + "\n" for part in ([names], rows) for row in part)
        return
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in names:
        is_number = table[name].dtype.is_numeric()
        shown.add_column(
            name.replace("_share", " share"),
            justify="right" if is_number else "left",
            overflow="fold",
        )
    for row in rows:
        shown.add_row(*map(Text, row))
    _console(stream).print(shown)


def show_comparison(comparison: "Comparison") -> None:
    from reviewlens.analysis.rivals import USUAL_PRODUCTS

    aspects = [
        aspect for aspect in comparison.aspects_with_general(_TOP_ASPECTS) if aspect != OTHER
    ]
    console = _console(sys.stdout)
    if not aspects:
        console.print("No opinions were found.")
        return
    products = list(comparison.products)[
        : max(1, min(USUAL_PRODUCTS, console.width // _PRODUCT_WIDTH - 1))
    ]
    table = Table("aspect", box=box.SIMPLE_HEAD, pad_edge=False)
    for product, label in short_names(products, 28).items():
        heading = Text.assemble(
            _cell(label), (f"\n{counted(comparison.products[product], 'review')}", "not bold dim")
        )
        table.add_column(heading, justify="right", overflow="fold")
    for aspect in aspects:
        cells = (comparison.cell(product, aspect) for product in products)
        shares = (
            Text.assemble(
                (f"+{percent(c.positive_share)}", "blue"),
                (f"-{percent(c.negative_share)}".rjust(6), "red"),
            )
            for c in cells
        )
        table.add_row(Text(_cell(aspect)), *shares)
    console.print(table)
    console.print(
        "The share of each product's reviews that praise (+) and fault (-) an aspect.",
        highlight=False,
    )
    if len(products) < len(comparison.products):
        console.print(
            f"These are the {len(products)} most reviewed of {len(comparison.products):,} "
            "products.",
            highlight=False,
        )
