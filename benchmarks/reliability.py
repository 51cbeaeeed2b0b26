"""Generated Unicode through both engines, and kills at random moments.

python benchmarks/reliability.py
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import reviewlens

TEXTS, KILLS = 10_000, 50
EXAMPLE = Path(__file__).parent.parent / "examples" / "headphones.csv"
PIECES = [
    *" great , not ,sound , but ,Pros:,Cons:,<br>,&amp;,很好,不,屏幕,電池太差,【缺点】".split(","),
    *"👍🏽.,，。\n\r\t\0\u00a0\u200b\u0301\u202eİßﬁ㍿𠀀",
]


def generated(chooser: random.Random) -> str:
    def piece() -> str:
        code = chooser.randrange(chooser.choice([0x250, 0xD800, 0x20000]))
        return (
            chooser.choice(PIECES)
            if chooser.random() < 0.8 or 0xD800 <= code < 0xE000
            else chr(code)
        )

    return chooser.choice(["The lid is good ", "质量很好"]) + "".join(
        piece() for _ in range(chooser.randrange(25))
    )


def unicode_texts(chooser: random.Random) -> None:
    texts = [generated(chooser) for _ in range(TEXTS)]
    for engine in ("neural", "rules"):
        study = reviewlens.analyze(
            [{"id": f"r{n}", "text": t} for n, t in enumerate(texts)], engine=engine
        )
        rows = study.opinions().to_dicts()
        wrong = sum(
            not row[part]
            or texts[int(row["review_id"][1:])][row[f"{part}_start"] : row[f"{part}_end"]]
            != row[part]
            for row in rows
            for part in ("feature", "opinion")
            if row[part] is not None
        )
        print(f"{engine}: {TEXTS:,} texts, {len(rows):,} opinions, {wrong} wrong offsets")


def kills(chooser: random.Random, folder: str) -> None:
    def start(name: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "reviewlens", "analyze", EXAMPLE, "--study", name]
        return subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    began = time.perf_counter()
    start("whole.study").wait()
    length, whole = (
        time.perf_counter() - began,
        reviewlens.Study(f"{folder}/whole.study").opinions(),
    )
    same = 0
    for run in range(KILLS):
        process = start(f"{run}.study")
        time.sleep(chooser.uniform(0, length))
        process.kill()
        process.wait()
        same += reviewlens.analyze(EXAMPLE, study=f"{folder}/{run}.study").opinions().equals(whole)
    print(f"killed at {KILLS} random moments and run again: the same study {same} times")


if __name__ == "__main__":
    unicode_texts(random.Random(0))
    with tempfile.TemporaryDirectory() as scratch:
        kills(random.Random(0), scratch)
