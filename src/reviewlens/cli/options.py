"""Options that several commands share, declared once."""

import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

Command = Callable[..., None]
Format = Literal["table", "json", "jsonl", "csv", "xlsx", "parquet"]

_ADDRESS = re.compile(r"auto|local|ray://.*|[^/]+:\d+")

Sources = Annotated[
    list[str],
    Argument(metavar="SOURCE...", help="A file, a folder, a URL, or - for standard input."),
]
StudyPath = Annotated[Path, Argument(metavar="STUDY", help="A study that `analyze` wrote.")]
EngineName = Annotated[str | None, Option(metavar="NAME", help="neural (the default) or rules.")]
Model = Annotated[Path | None, Option(metavar="DIR", help="A folder that `train` wrote.")]
Rival = Annotated[
    list[str] | None, Option(metavar="NAME", help="Compare with this product. Repeatable.")
]
By = Annotated[
    Literal["day", "week", "month", "quarter"] | None,
    Option(help="By default, what suits the span of the dates."),
]
Explain = Annotated[
    bool, Option("--explain", help="Add the words, rules and scores behind each opinion.")
]
Aspects = Annotated[
    str | None,
    Option(metavar="NAMES|FILE", help='Your own aspects: "price,noise", or a file of them.'),
]
Ray = Annotated[
    str | None,
    Option(metavar="[ADDRESS]", help="Read on Ray: a cluster started here, or that at HOST:PORT."),
]
OutputFormat = Annotated[
    Format | None, Option("--format", help="By default that of --output's suffix, or else table.")
]
Output = Annotated[
    Path | None, Option(metavar="PATH", help="Write to a file, not standard output.")
]

ENGINE: dict[str, Any] = {
    "engine": EngineName,
    "model": Model,
    "features": Annotated[
        Path | None, Option(metavar="FILE", help="Known feature phrases, one a line.")
    ],
    "lexicon": Annotated[
        list[Path] | None, Option(metavar="PATH", help="Rules: more opinion words. Repeatable.")
    ],
    "replace_lexicon": Annotated[
        bool | None,
        Option("--replace-lexicon/--add-lexicon", help="Rules: use --lexicon alone, or as well."),
    ],
    "tie": Annotated[
        Literal["earlier", "later"] | None,
        Option(help="Rules: which of two equally near features is judged."),
    ],
}
_COLUMNS = ("text", "title", "pros", "cons", "product", "date", "rating", "id")
READING: dict[str, Any] = {
    **{
        f"{role}_column": Annotated[str | None, Option(metavar="NAME", help=f"The {role} column.")]
        for role in _COLUMNS
    },
    "product_name": Annotated[
        str | None, Option(metavar="NAME", help="One product for every row.")
    ],
    "site": Annotated[Path | None, Option(metavar="FILE", help="CSS selectors for web pages.")],
    "encoding": Annotated[str | None, Option(metavar="NAME", help="Such as utf-8 or gb18030.")],
    "date_order": Annotated[
        Literal["day-first", "month-first"] | None, Option(help="How to read 01/02/2024.")
    ],
}
FILTERS: dict[str, Any] = {
    "product": Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this product. Repeatable.")
    ],
    "aspect": Annotated[
        list[str] | None, Option(metavar="NAME[:POLARITY]", help="Only this aspect. Repeatable.")
    ],
    "polarity": Annotated[
        list[str] | None, Option(metavar="NAME", help="positive, negative or neutral. Repeatable.")
    ],
    "since": Annotated[str | None, Option(metavar="DATE", help="From this day, month or year.")],
    "until": Annotated[str | None, Option(metavar="DATE", help="Up to and including it.")],
    "search": Annotated[
        str | None, Option(metavar="WORDS", help="Only sentences that hold these.")
    ],
}
PAGE: dict[str, Any] = {
    "limit": Annotated[int | None, Option(metavar="N", min=0, help="At most so many rows.")],
    "offset": Annotated[int | None, Option(metavar="N", min=0, help="Pass over so many first.")],
}


def with_options(shared: dict[str, Any]) -> Callable[[Command], Command]:
    """Shows Typer the `shared` options in place of a command's `**keywords`."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        *own, _ = signature.parameters.values()
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in shared.items()
        ]
        command.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
        command.__annotations__ |= shared
        return command

    return decorate


def with_ray_address(arguments: list[str]) -> list[str]:
    """Typer has no options whose value may be left out, so a bare --ray is given one."""
    return [
        "--ray=local" if word == "--ray" and not _ADDRESS.fullmatch(following) else word
        for word, following in zip(arguments, [*arguments[1:], ""], strict=False)
    ]
