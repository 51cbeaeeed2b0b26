"""The commonest features of each aspect, and the commonest things said under it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from reviewlens.store import shown
from reviewlens.store.blocks import mark, records
from reviewlens.store.database import Connection
from reviewlens.store.queries import ShownOpinion, opinions_at
from reviewlens.store.shown import Flags, Selection, Whole

Counted = Iterator[tuple[ShownOpinion, int]]
"""An opinion that stands for a term, and how many reviews use the term. The commonest first."""


def commonest_said(
    database: Connection, selection: Selection, most: int, by_product: bool
) -> Counted:
    """So many for each aspect and polarity. The opinion says it at the usual length."""
    verdicts, said = records(database, "verdicts"), records(database, "said")
    bars = shown.aspects(database).places.astype(np.int64) * 4 + verdicts["polarity"]
    if by_product:
        bars += shown.products(database).places.take(verdicts["review"]).astype(np.int64) << 18
    chosen = shown.chosen_opinions(database, selection) & (said["key"] != 0)
    uses = _uses(database, chosen, bars, said["key"], length=said["length"])
    best = _totals(uses).group_by("group").head(most)
    examples = (
        uses.join(best, ["group", "key"])
        .group_by("group", "key", "total", "length")
        .agg(pl.min("place"), pl.len())
        .sort("total", "key", "group", "len", "length", descending=[True, *[False] * 2, True, True])
        .unique(["group", "key"], keep="first", maintain_order=True)
    )
    return _counted(database, examples)


def commonest_features(database: Connection, most: int) -> Counted:
    """So many for each aspect. A feature stands under its commonest aspect only, and a pruned one
    only under `overall`, wherever its opinions went."""
    features, (names, aspects) = records(database, "features"), shown.aspects(database)
    overall, label = database.execute("SELECT id, label FROM aspects ORDER BY id").fetchone()
    query = "SELECT key FROM features WHERE aspect = ? EXCEPT SELECT feature FROM moves"
    pruned = [mark(key) for (key,) in database.execute(query, [overall])]
    chosen = features["is_named"] & (features["key"] != 0)
    totals = _totals(_uses(database, chosen, aspects, features["key"]))
    best = (
        totals.filter(~pl.col("key").is_in(pruned) | (pl.col("group") == names.index(label)))
        .unique("key", keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("group") < most)
    )
    return _counted(database, best.rename({"first": "place"}))


def _uses(
    database: Connection, chosen: Flags, groups: Whole, keys: Whole, **more: Whole
) -> pl.DataFrame:
    places = np.flatnonzero(chosen)
    columns = {"review": records(database, "verdicts")["review"], "group": groups, "key": keys}
    return pl.DataFrame({"place": places} | {n: own[places] for n, own in (columns | more).items()})


def _totals(uses: pl.DataFrame) -> pl.DataFrame:
    return (
        uses.group_by("group", "key")
        .agg(total=pl.n_unique("review"), first=pl.min("place"))
        .sort("total", "key", "group", descending=[True, False, False])
    )


def _counted(database: Connection, rows: pl.DataFrame) -> Counted:
    return zip(opinions_at(database, rows["place"].to_numpy()), rows["total"], strict=True)
