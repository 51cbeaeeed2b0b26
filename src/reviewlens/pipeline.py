"""Brings a study up to date: reads its unread reviews, then places their opinions under aspects.

Each step works out from the study what is left to do, so a run that was stopped goes on.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from reviewlens.aspects.context_polarity import learn_context, links_of
from reviewlens.aspects.discovery import empty_grouping, learn
from reviewlens.aspects.grouping import IN_OTHER, Grouping
from reviewlens.aspects.mentions import mentions_of
from reviewlens.aspects.own_aspects import OwnAspects, grouping_of
from reviewlens.aspects.placement import place
from reviewlens.aspects.refinement import feature_counts, refined
from reviewlens.aspects.renewal import renewed
from reviewlens.aspects.settings import AspectSettings
from reviewlens.aspects.topics import table_name
from reviewlens.engines import Runner
from reviewlens.extraction.engine import model_names
from reviewlens.extraction.parquet import readings_in
from reviewlens.progress import Progress
from reviewlens.records import Reading, Review
from reviewlens.store import context, corrections, queries, readings
from reviewlens.store import grouping as stored
from reviewlens.store.database import Connection, reading, set_setting, setting, writing
from reviewlens.store.readings import StoredReading
from reviewlens.text.phrases import phrase_of

_BATCH = 2000
_SAMPLE_REVIEWS = 8000
_SAMPLE_OPINIONS = 30_000
_GROWTH = 1.1
"""A study that has grown so much since it last learned always learns again."""
_FEWEST_TO_TEACH = 40
"""New reviews on one new subject: half of what an aspect needs in a full sample."""


def adopt_readings(study: Path, parts: Sequence[Path], progress: Progress) -> None:
    """`parts` are files that `extract` wrote."""
    for done, part in enumerate(parts):
        progress.advance("Loading", done, len(parts))
        with writing(study) as database:
            readings.adopt_readings(database, readings_in(part))
    if parts:
        progress.advance("Loading", len(parts), len(parts))


def read_unread(study: Path, runner: Runner, progress: Progress) -> None:
    """Commits as it goes. While `reread` is set, another model's readings count as unread."""
    models = model_names(runner.engine)
    with reading(study) as database:
        current = list(models.values()) if setting(database, "reread") else None
        lengths = readings.to_read(database, current)
    for chunk in runner.read(_reviews(study, list(lengths)), sum(lengths.values()), progress):
        with writing(study) as database:
            named = ((review, read, models.get(read.language)) for review, read in chunk)
            readings.save_readings(database, named)
    if current:
        with writing(study) as database:
            set_setting(database, "reread", False)


def _batches(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH))


def _reviews(study: Path, ids: Sequence[int]) -> Iterator[Review]:
    for batch in _batches(ids):
        with reading(study) as database:
            reviews = readings.load_reviews(database, batch)
        yield from reviews


def start_grouping(database: Connection, own: OwnAspects | None) -> None:
    """Forgets every aspect that the user has not corrected. `own` then replaces discovery."""
    grouping = grouping_of(own) if own is not None else empty_grouping()
    is_new = not stored.aspect_ids(database)
    kept = [aspect for change in corrections.corrections(database) for aspect in change.aspects]
    stored.forget_grouping(database, kept)
    for aspect in grouping.aspects[0 if is_new else IN_OTHER + 1 :]:
        stored.add_aspect(database, aspect)
    set_setting(database, "own_aspects", own)


def place_unplaced(database: Connection, progress: Progress) -> None:
    unplaced = readings.unplaced_ids(database)
    if not unplaced:
        return
    progress.advance("Grouping", 0, len(unplaced))
    settings = _settings(database)
    known = _known(database)
    grouping, counts = _learned(database, known, settings, len(unplaced))
    if len(grouping.aspects) > len(known.aspects):
        unplaced += stored.reviews_in_other(database)
    done = 0
    for batch in _batches(unplaced):
        loaded = readings.load_readings(database, batch)
        read = _refined(loaded, counts, settings)
        ids = [row for item in loaded for row in item.opinion_ids]
        _place(database, batch, read, ids, grouping, settings)
        done += len(batch)
        progress.advance("Grouping", done, len(unplaced))
    settle(database)


def _known(database: Connection) -> Grouping:
    """The stored grouping, in the topic vectors of this version."""
    own = setting(database, "own_aspects")
    known = stored.load_grouping(database, is_closed=own is not None)
    if setting(database, "topic_table") != table_name():
        ids = readings.sample_ids(database, _BATCH, is_placed=True)
        if len(known.aspects) > IN_OTHER + 1 + len(own or ()):  # some were kept through a regroup
            ids = ids or readings.sample_ids(database, _BATCH, is_placed=False)
        sample = _sample(database, ids)
        known = renewed(known, own, mentions_of((item.review, item.reading) for item in sample))
        stored.save_topics(database, known)
        set_setting(database, "topic_table", table_name())
    return known


def _learned(
    database: Connection, known: Grouping, settings: AspectSettings, new_reviews: int
) -> tuple[Grouping, Counter[str]]:
    """From a sample, so that its time and memory do not grow with the study. With it, how often
    each term was taken for a feature."""
    protected = {phrase_of(text).key for text in setting(database, "engine").get("features", ())}

    def learned_from(sample: list[StoredReading], fewest: float) -> tuple[Grouping, Counter[str]]:
        counts = feature_counts((item.review, item.reading) for item in sample)
        mentions = mentions_of(_refined(sample, counts, settings))
        products = queries.product_names(database)
        return learn(mentions, known, settings, products, protected, fewest), counts

    new = readings.sample_ids(database, _SAMPLE_REVIEWS, is_placed=False)
    size, earlier = readings.reading_count(database), setting(database, "learned_at") or 0
    if size - new_reviews > _SAMPLE_REVIEWS and size < _GROWTH * earlier:
        # A small addition to a large study seldom teaches anything. Alone, it shows if it might.
        alone, counts = learned_from(_sample(database, new), _FEWEST_TO_TEACH)
        if len(alone.aspects) == len(known.aspects):
            return known, counts
    old = readings.sample_ids(database, _SAMPLE_REVIEWS - len(new), is_placed=True)
    grouping, counts = learned_from(_sample(database, new + old), 0)
    stored.save_grouping(database, grouping)
    set_setting(database, "learned_at", size)
    return grouping, counts


def _refined(
    loaded: Sequence[StoredReading], counts: Counter[str], settings: AspectSettings
) -> list[tuple[Review, Reading]]:
    return [
        (item.review, refined(item.review, item.reading, counts, settings.refinement))
        for item in loaded
    ]


def settle(database: Connection) -> None:
    """What rests on the whole study, and last the corrections, which always win."""
    if _settings(database).context:
        context.save_learned(
            database, learn_context(context.evidence(database), context.pair_aspects(database))
        )
    corrections.replay(database)


def _settings(database: Connection) -> AspectSettings:
    return AspectSettings(**setting(database, "aspect_settings") or {})


def _place(
    database: Connection,
    batch: Sequence[int],
    read: list[tuple[Review, Reading]],
    ids: list[int],
    grouping: Grouping,
    settings: AspectSettings,
) -> None:
    """`ids` are those of the opinions in `read`, in order."""
    mentions = mentions_of(read)
    opinions = [opinion for _, reading in read for _, opinion in reading.opinions]
    places = place(mentions, grouping, settings).tolist()
    stored.save_placements(database, batch, zip(ids, opinions, mentions, places, strict=True))
    words = (
        (row, mention.feature.key, notes.context_word, notes.is_negated)
        for row, mention, opinion in zip(ids, mentions, opinions, strict=True)
        if (notes := opinion.notes) and notes.context_word
    )
    firsts = accumulate((len(reading.opinions) for _, reading in read), initial=0)
    links = (
        (ids[first + link.opinion], ids[first + link.other], link.turn, link.rule)
        for first, pair in zip(firsts, read, strict=False)
        for link in links_of(*pair)
    )
    context.save_context_words(database, words, links)


def _sample(database: Connection, ids: Sequence[int]) -> list[StoredReading]:
    """The first of `ids`, up to so many opinions."""
    sample, room = [], _SAMPLE_OPINIONS
    for batch in _batches(ids):
        for item in readings.load_readings(database, batch):
            sample.append(item)
            if (room := room - len(item.opinion_ids)) <= 0:
                return sample
    return sample
