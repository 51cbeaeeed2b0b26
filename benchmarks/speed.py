"""Every feature's speed and memory, from one run. It needs Linux, and the train and ray extras.

python benchmarks/speed.py DATA [start-up] [reading] [doors] [analyze] [adding] [scale]
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import doors
from inputs import EXPORTS, real, recombined, saved
from timing import best, command, process, seconds, served

import reviewlens

BATCH, LARGE = 5000, 50_000
SIZES = (10_000, 100_000, 1_000_000)


def start_up(_: Path) -> None:
    one = saved(["Great sound, but too heavy."], "one.csv")
    numpy = best(partial(process, sys.executable, "-c", "import numpy"), 15)
    for name, arguments in (("--help", ["--help"]), ("one review", ["extract", one])):
        print(f"{name}: {best(partial(command, *arguments), 15) / numpy:.1f}× importing NumPy")


def reading(data: Path) -> None:
    for language in EXPORTS:
        path = saved(texts := real(data, language, BATCH), "reviews.csv")
        baseline = [sys.executable, Path(__file__).with_name("bert.py"), language, path]
        bert = float(subprocess.check_output(baseline, stderr=subprocess.DEVNULL))
        for engine in ("neural", "rules"):
            taken, memory = command("extract", path, "--engine", engine)
            script = f"import reviewlens; reviewlens.extract('{path}', engine='{engine}')"
            python = process(sys.executable, "-c", script).seconds
            with served("none.study") as ask:
                http = seconds(partial(ask, "extract", {"texts": texts, "engine": engine}))
            print(
                f"extract, {language}, {engine}: {bert / taken:.1f}× BERT-base in {memory:.0f} MB "
                f"({taken:.1f} s); Python {python / taken:.2f}×, HTTP {http / taken:.2f}× that"
            )


def every_door(data: Path) -> None:
    for language in EXPORTS:
        for size in (100, 2000):
            doors.heading(f"{language}, {size:,} reviews")
            source = saved(recombined(data, language, size), f"{language}{size}.csv")
            study = doors.building(source)
            doors.formats(source)
            doors.questions(study, language)
            doors.exports(study)


def analyze(data: Path) -> None:
    path = saved(real(data, "en", LARGE), "large.csv")
    alone = command("extract", path).seconds
    here, on_ray = command("analyze", path), command("analyze", path, "--study", "ray", "--ray")
    study = reviewlens.Study("large.study")
    is_same = study.opinions().equals(reviewlens.Study("ray").opinions())
    grouping = command("aspects", study.path, "regroup").seconds
    print(
        f"analyze, {LARGE:,} reviews: {here.seconds / alone:.2f}× extract ({here.seconds:.0f} s, "
        f"{here.megabytes:.0f} MB); its aspect stage is {grouping / here.seconds:.0%} of that\n"
        f"on Ray: {on_ray.seconds / here.seconds:.2f}× that, with the same opinions: {is_same}"
    )


def _analyzed(source: Path, study: str, engine: str) -> tuple[float, float]:
    """A whole process, the report aside."""
    call = f"reviewlens.analyze('{source}', study='{study}', engine='{engine}')"
    return process(sys.executable, "-c", f"import reviewlens; {call}")


def adding(data: Path) -> None:
    size = SIZES[1]
    source = saved(recombined(data, "en", size), "first.csv")
    more = saved(recombined(data, "en", size // 100, seed=1), "more.csv")
    for engine in ("neural", "rules"):
        built, added = (_analyzed(path, engine, engine) for path in (source, more))
        print(
            f"adding 1% to {size:,}, {engine}: {added[0] / built[0]:.1%} of building it "
            f"({built[0]:.0f} s, {built[1]:.0f} MB)"
        )


def scale(data: Path) -> None:
    times = []
    for size in SIZES:
        source = saved(recombined(data, "en", size), f"{size}.csv")
        taken, memory = command("analyze", source, "--engine", "rules")
        study = source.with_suffix(".study")
        on_disk = study.stat().st_size >> 20
        print(f"{size:,} reviews: {taken:.0f} s in {memory:.0f} MB; {on_disk} MB on disk")
        doors.heading("")
        times.append(doors.questions(study, "en"))
    doors.heading("a million over 10,000")
    for name in times[0]:
        pairs = zip(times[0][name], times[-1][name], strict=True)
        print(f"  {name:34}", *(f"{b / a:7.1f}×" if a else " " * 8 for a, b in pairs))


PARTS = {
    "start-up": start_up,
    "reading": reading,
    "doors": every_door,
    "analyze": analyze,
    "adding": adding,
    "scale": scale,
}

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in sys.argv[2:] or PARTS:
            PARTS[part](folder)
