"""How often `compare` and `trends` see what is not there, and how often they see what is.

python benchmarks/false_alarms.py STUDY

Each run deals the real opinions of the study's most reviewed product into a copy of the study.
"""

import datetime
import random
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing

import reviewlens

RUNS, SIZE = 200, 1000
FIRST_DAY = datetime.date(2024, 1, 1)


def day(chooser: random.Random, start: int = 0, end: int = 366) -> str:
    return (FIRST_DAY + datetime.timedelta(chooser.randrange(start, end))).isoformat()


def deal(database: sqlite3.Connection, rows: list[tuple[int, str, int]]) -> None:
    """Gives each review a product and a date."""
    database.executemany("UPDATE reviews SET product = ?, date = ? WHERE id = ?", rows)


def share_of_runs(run: Callable[[random.Random], bool]) -> str:
    return f"{sum(run(random.Random(seed)) for seed in range(RUNS)) / RUNS:.1%} of {RUNS} runs"


def main(path: str, database: sqlite3.Connection) -> None:
    study = reviewlens.Study(path)
    largest = "SELECT product FROM reviews GROUP BY 1 ORDER BY count(*) DESC"
    (first,), (second,), *_ = database.execute(largest)
    query = (
        "SELECT id FROM reviews JOIN readings ON review = id WHERE product = ? AND model NOT "
        "NULL LIMIT ?"
    )
    reviews = [row for (row,) in database.execute(query, [first, SIZE])]
    database.execute("PRAGMA foreign_keys = ON")
    database.execute(f"DELETE FROM reviews WHERE id NOT IN ({', '.join(map(str, reviews))})")

    def split(chooser: random.Random) -> bool:
        with database:
            deal(
                database, [(chooser.choice([first, second]), day(chooser), row) for row in reviews]
            )
        return study.compare()["significant"].any()

    def shuffled(chooser: random.Random) -> bool:
        with database:
            deal(database, [(first, day(chooser), row) for row in reviews])
        return study.trends()["significant"].any()

    def raised(chooser: random.Random) -> bool:
        """500 reviews with a 5% chance of a complaint, then 500 with 15%."""
        order = chooser.sample(reviews, len(reviews))
        late = set(order[len(order) // 2 :])
        with database:
            deal(
                database,
                [
                    (first, day(chooser, *((182, 366) if row in late else (0, 182))), row)
                    for row in order
                ],
            )
            database.execute("DELETE FROM placements WHERE aspect = 999")
            database.executemany(
                """INSERT INTO placements SELECT NULL, NULL, id, 'text', NULL, NULL,
                0, 1, 'negative', 1, NULL, '', 999, 0 FROM reviews WHERE id = ?""",
                [(row,) for row in order if chooser.random() < (0.15 if row in late else 0.05)],
            )
        return study.trends(aspect="planted")["change"].str.contains("rose").any()

    print("split at random, any difference significant:", share_of_runs(split))
    print("dates shuffled, any change flagged:", share_of_runs(shuffled))
    database.execute("INSERT INTO aspects VALUES (999, 'planted', x'', 'planted', 0)")
    print("a complaint raised from 5% to 15%, flagged:", share_of_runs(raised))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copy(sys.argv[1], scratch)
        with closing(sqlite3.connect(copy)) as connection:
            main(copy, connection)
