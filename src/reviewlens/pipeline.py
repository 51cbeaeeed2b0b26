"""Brings a study up to date: reads its unread reviews, then places their opinions under aspects.

Each step works out from the study what is left to do, so a run that was stopped goes on.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, starmap
from pathlib import Path

from reviewlens.aspects.context_polarity import learn_context, links_of
from reviewlens.aspects.discovery import empty_grouping, learn
from reviewlens.aspects.grouping import IN_OTHER, Grouping
from reviewlens.aspects.mentions import mentions_of
from reviewlens.aspects.own_aspects import OwnAspects, grouping_of
from reviewlens.aspects.placement import place
from reviewlens.aspects.refinement import feature_counts, refined
from reviewlens.aspects.settings import AspectSettings
from reviewlens.extraction.engine import Engine
from reviewlens.extraction.runner import read_reviews
from reviewlens.progress import Progress
from reviewlens.records import Reading, Review
from reviewlens.store import context, corrections, queries, readings
from reviewlens.store import grouping as stored
from reviewlens.store.database import Connection, reading, set_setting, setting, writing
from reviewlens.text.languages import LANGUAGES
from reviewlens.text.phrases import phrase_of

_BATCH = 2000
_SAMPLE_REVIEWS = 8000
_SAMPLE_OPINIONS = 30_000


def read_unread(study: Path, engine: Engine, progress: Progress) -> None:
    """Commits as it goes. While `reread` is set, another model's readings count as unread."""
    with reading(study) as database:
        current = [engine.name(code) for code in LANGUAGES] if setting(database, "reread") else None
        lengths = readings.to_read(database, current)
    done, total = 0, sum(lengths.values())
    if lengths:
        progress.advance("Reading", done, total)
    for chunk in read_reviews(engine, _reviews(study, list(lengths)), total):
        with writing(study) as database:
            readings.save_readings(
                database,
                (
                    (
                        review,
                        read,
                        engine.name(read.language) if read.language in LANGUAGES else None,
                    )
                    for review, read in chunk
                ),
            )
        done += sum(review.characters for review, _ in chunk)
        progress.advance("Reading", min(done, total), total)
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
    """Learns from a sample, so that its time and memory do not grow with the study."""
    unplaced = readings.unplaced_ids(database)
    if not unplaced:
        return
    progress.advance("Grouping", 0, len(unplaced))
    settings = _settings(database)
    known = stored.load_grouping(database, is_closed=setting(database, "own_aspects") is not None)
    protected = {phrase_of(text).key for text in setting(database, "engine").get("features", ())}
    sample = list(_sample(database))
    counts = feature_counts(sample)

    def refine(review: Review, read: Reading) -> tuple[Review, Reading]:
        return review, refined(review, read, counts, settings.refinement)

    mentions = mentions_of(starmap(refine, sample))
    grouping = learn(mentions, known, settings, queries.product_names(database), protected)
    stored.save_grouping(database, grouping)
    if len(grouping.aspects) > len(known.aspects):
        unplaced += stored.reviews_in_other(database)
    done = 0
    for batch in _batches(unplaced):
        loaded = readings.load_readings(database, batch)
        read = [refine(item.review, item.reading) for item in loaded]
        _place(
            database,
            batch,
            read,
            [row for item in loaded for row in item.opinion_ids],
            grouping,
            settings,
        )
        done += len(batch)
        progress.advance("Grouping", done, len(unplaced))
    settle(database)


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


def _sample(database: Connection) -> Iterator[tuple[Review, Reading]]:
    """New reviews first, so that what is new in them can show."""
    ids = readings.sample_ids(database, _SAMPLE_REVIEWS, is_placed=False)
    ids += readings.sample_ids(database, _SAMPLE_REVIEWS - len(ids), is_placed=True)
    room = _SAMPLE_OPINIONS
    for batch in _batches(ids):
        for item in readings.load_readings(database, batch):
            yield item.review, item.reading
            room -= len(item.opinion_ids)
            if room <= 0:
                return
