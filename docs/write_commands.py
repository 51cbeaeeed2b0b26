"""Writes commands.md from the commands' own help."""

from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

from reviewlens.cli.main import app

INTRODUCTION = """# Commands

Results go to standard output, and progress to standard error. The exit status is 2 for bad
input, with
a message that names the cause, and 1 if a source was read only in part.
"""


def reference() -> str:
    sections = [INTRODUCTION]
    for name in get_command(app).commands:
        result = CliRunner().invoke(
            app, [name, "--help"], prog_name="reviewlens", terminal_width=100
        )
        sections.append(f"## {name}\n\n```text\n{result.output}```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(reference(), encoding="utf-8")
