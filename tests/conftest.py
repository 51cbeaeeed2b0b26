import csv
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import reviewlens

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def example(repository):
    return repository / "examples" / "headphones.csv"


@pytest.fixture(scope="session")
def example_rows(example):
    with example.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def _built_study(example, tmp_path_factory):
    return reviewlens.analyze(example, study=tmp_path_factory.mktemp("built") / "a.study").path


@pytest.fixture
def study(_built_study, tmp_path):
    """A copy of the example's study, which a test may change."""
    return reviewlens.Study(shutil.copy(_built_study, tmp_path / "headphones.study"))


@pytest.fixture
def write_csv(tmp_path):
    def write(name, rows, encoding="utf-8", **dialect):
        with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture
def run():
    """Runs the command line in a process of its own."""

    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "reviewlens", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")

    return run


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=path, args=quiet)
