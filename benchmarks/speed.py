"""Speed and memory as ratios from one run. Needs the train extra, for the BERT-base baseline.

python benchmarks/speed.py DATA [reading] [start-up] [analyze] [interfaces]
"""

import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

from reviewlens.sources.options import SourceOptions
from reviewlens.sources.reviews import read_exports

COMMAND = [sys.executable, "-m", "reviewlens"]
EXPORTS = {
    "en": ["phones", "earphones.csv", "speakers.csv", "employers.csv"],
    "zh": ["shopping_zh.zip"],
}
BASELINES = {"en": "google-bert/bert-base-uncased", "zh": "google-bert/bert-base-chinese"}
REVIEWS, BASELINE_SAMPLE, LARGE = 5000, 320, 50_000


def real_texts(data: Path, language: str, count: int) -> list[str]:
    exports = (
        e
        for name in EXPORTS[language]
        for e in read_exports(data / "reviews" / name, SourceOptions())
    )
    texts = {"\n".join(text for _, text in row.review.fields()) for e in exports for row in e.rows}
    return random.Random(0).sample(sorted(texts), count)


def saved(texts: list[str], name: str) -> Path:
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [["product", "text"], *([f"P{n % 8}", t] for n, t in enumerate(texts))]
        )
    return Path(name)


def process(*command: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole process."""
    start = time.perf_counter()
    child = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def baseline(language: str, path: str) -> None:
    """Prints the seconds of one fp32 pass, sorted by length, in batches of 16, less its loading.
    It times an even sample of those batches, and scales by their tokens."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    with open(path, encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    tokenizer = AutoTokenizer.from_pretrained(BASELINES[language])
    model = AutoModel.from_pretrained(BASELINES[language], dtype=torch.float32).eval()
    ids = sorted(tokenizer(texts, truncation=True, max_length=512)["input_ids"], key=len)
    batches = [
        tokenizer.pad({"input_ids": ids[at : at + 16]}, return_tensors="pt")
        for at in range(0, len(ids), 16)
    ]
    step = len(ids) // BASELINE_SAMPLE
    sample = batches[step // 2 :: step]
    with torch.inference_mode():
        model(**batches[0])
        taken = seconds(lambda: [model(**batch) for batch in sample])
    total, timed = (sum(batch["input_ids"].numel() for batch in own) for own in (batches, sample))
    print(taken * total / timed)


def reading(data: Path) -> None:
    for language in EXPORTS:
        path = saved(real_texts(data, language, REVIEWS), "reviews.csv")
        # In a process of its own, so that its memory is not counted in ours.
        bert = float(
            subprocess.check_output(
                [sys.executable, __file__, "--baseline", language, path], stderr=subprocess.DEVNULL
            )
        )
        for engine in ("neural", "rules"):
            taken, memory = process(*COMMAND, "extract", path, "--engine", engine)
            print(
                f"extract, {language}, {engine}: {bert / taken:.1f}× BERT-base, {memory:.0f} "
                f"MB ({taken:.1f} s)"
            )


def start_up(_: Path) -> None:
    def best(*command: object) -> float:
        return min(process(*command)[0] for _ in range(7))

    numpy, one = (
        best(sys.executable, "-c", "import numpy"),
        saved(["Great sound, but too heavy."], "one.csv"),
    )
    print(f"--help: {best(*COMMAND, '--help') / numpy:.1f}× importing NumPy")
    print(
        f"one review through extract: {best(*COMMAND, 'extract', one) / numpy:.1f}× importing NumPy"
    )


def analyze(data: Path) -> None:
    path = saved(real_texts(data, "en", LARGE), "large.csv")
    alone, _ = process(*COMMAND, "extract", path)
    whole, memory = process(*COMMAND, "analyze", path)
    grouping, _ = process(
        sys.executable, "-c", "import reviewlens; reviewlens.Study('large.study').regroup()"
    )
    print(
        f"analyze, {LARGE:,} reviews: {whole / alone:.2f}× extract, {memory:.0f} MB ({whole:.0f} s)"
    )
    print(f"the aspect stage: {grouping / whole:.0%} of analyze")


def interfaces(data: Path) -> None:
    texts = real_texts(data, "en", REVIEWS)
    path = saved(texts, "reviews.csv")
    command, _ = process(*COMMAND, "extract", path)
    python, _ = process(sys.executable, "-c", f"import reviewlens; reviewlens.extract('{path}')")
    with subprocess.Popen(
        [*COMMAND, "serve", "none.study", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        address = re.search(r"http\S+", server.stderr.readline())[0]
        request = urllib.request.Request(
            f"{address}api/extract",
            json.dumps({"texts": texts}).encode(),
            {"Content-Type": "application/json"},
        )
        http = seconds(lambda: urllib.request.urlopen(request).read())
        server.terminate()
    print(
        f"a batch through Python: {python / command:.2f}× the command; through HTTP: "
        f"{http / command:.2f}×"
    )


PARTS = {"reading": reading, "start-up": start_up, "analyze": analyze, "interfaces": interfaces}

if __name__ == "__main__":
    if sys.argv[1] == "--baseline":
        sys.exit(baseline(*sys.argv[2:]))
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in sys.argv[2:] or PARTS:
            PARTS[part](folder)
