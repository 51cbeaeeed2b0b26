import re
import runpy
import shlex
import shutil

import pytest

PAGES = ("tutorial", "aspects", "rules", "scale")


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def _with_the_example(_in_an_empty_folder, repository):
    shutil.copytree(repository / "examples", "examples")


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in PAGES)])
def test_the_commands_shown_run(run, repository, page):
    commands = re.findall(
        r"^\$ reviewlens (.*)", "".join(blocks(repository / page, "console")), re.MULTILINE
    )
    assert commands
    for command in commands:
        result = run(*shlex.split(command))
        assert result.returncode == 0, result.stderr


def test_the_python_shown_runs(repository):
    names = {}
    exec("".join(blocks(repository / "docs/python.md", "python")), names)
    assert "cost" in names["study"].summary()["aspect"]


def test_the_reference_is_the_commands_own_help(repository):
    reference = runpy.run_path(repository / "docs/write_commands.py")["reference"]()
    written = (repository / "docs/commands.md").read_text("utf-8")
    # Typer's releases lay the help out differently, so its commands and options are compared.
    names = re.compile(r"^## .*|--[a-z-]+", re.MULTILINE)
    assert names.findall(written) == names.findall(reference)


def test_links_lead_somewhere(repository):
    for page in [repository / "README.md", *repository.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
