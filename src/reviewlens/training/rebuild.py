"""Rebuilds the shipped models and tables from the public data. Each finished step is kept."""

import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from reviewlens.aspects.mentions import Mention, mentions_of
from reviewlens.aspects.word_table import WordTable
from reviewlens.evaluation.labelled import Labelled
from reviewlens.files import replacing
from reviewlens.text.languages import LANGUAGES
from reviewlens.training import corpus
from reviewlens.training.calibrate import calibrate
from reviewlens.training.curriculum import (
    Curriculum,
    other_set_examples,
    unlabelled_texts,
)
from reviewlens.training.distil import add_topics, taught_examples
from reviewlens.training.export import export
from reviewlens.training.invented_aspects import common_kinds, invented_kinds, lessons
from reviewlens.training.learners import tokenizer_of, trained_student, trained_teacher
from reviewlens.training.model_labelled import read_corpus
from reviewlens.training.pretrained_words import meaning_words, pretrained_words
from reviewlens.training.quantize import rounded_rows
from reviewlens.training.recast import recast_labels
from reviewlens.training.recipes import RECIPES
from reviewlens.training.term_tables import (
    write_general_features,
    write_product_nouns,
    write_wordnet_adjectives,
    write_wordnet_nouns,
)
from reviewlens.training.topic_phrases import teaching_phrases
from reviewlens.training.topic_table import topic_table
from reviewlens.training.topic_teacher import train_topic_teacher
from reviewlens.training.word_counts import write_english_words
from reviewlens.training.word_meanings import learned_meanings

log = logging.getLogger(__name__)

_TOPIC_CHARACTERS = {"en": 2_000_000, "zh": 1_000_000}
_WORDNET = Path("/usr/share/wordnet")


def rebuild_tables(data: Path, output: Path, seed: int) -> None:
    """In `tables/`, laid out as they are in the package."""
    writers: dict[str, Callable[[Path], None]] = {
        "text/data/words_en.txt": lambda path: write_english_words(data, path),
        "aspects/data/general_features.tsv": lambda path: write_general_features(data, path),
        "aspects/data/product_nouns.txt": lambda path: write_product_nouns(data, path),
        "aspects/data/topic_words.npz": lambda path: rebuild_topics(data, path, seed),
        "aspects/data/word_meanings.npz": lambda path: rebuild_meanings(data, path, seed),
    }
    if _WORDNET.is_dir():
        for kind, build in (
            ("nouns", write_wordnet_nouns),
            ("adjectives", write_wordnet_adjectives),
        ):
            writers[f"text/data/wordnet_{kind}.tsv.gz"] = partial(build, data, _WORDNET)
    else:
        log.warning("The WordNet tables are not rebuilt: install Debian's wordnet-base for that.")
    for name, write in writers.items():
        path = output / "tables" / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as unfinished:
                write(unfinished)


def rebuild_topics(data: Path, path: Path, seed: int, left_out: Sequence[str] = ()) -> None:
    """The table of topic vectors. The categories of the `left_out` sets are not used."""
    mentions = _real_mentions(data)
    phrases = teaching_phrases(data, mentions, left_out, random.Random(seed))
    _write_table(topic_table(train_topic_teacher(phrases, seed).embed, mentions), 127, path)


def rebuild_meanings(data: Path, path: Path, seed: int) -> None:
    chooser, invented = random.Random(seed), invented_kinds()
    common = common_kinds(_real_mentions(data), chooser)
    words = meaning_words(data, invented)
    pretrained = WordTable({word: row for row, word in enumerate(words)}, pretrained_words(words))
    vectors = learned_meanings(pretrained, lessons(invented, common, chooser), seed)
    _write_table(WordTable(pretrained.rows, vectors), 7, path)


@cache
def _real_mentions(data: Path) -> list[Mention]:
    return mentions_of(
        pair
        for language in LANGUAGES
        for pair in read_corpus(data, language, _TOPIC_CHARACTERS[language])
    )


def _write_table(table: WordTable, limit: int, path: Path) -> None:
    """In whole numbers within ±limit."""
    entries = np.frombuffer("\n".join(table.rows).encode(), dtype=np.uint8)
    vectors, scales = rounded_rows(table.vectors, limit)
    with path.open("wb") as file:
        np.savez_compressed(file, entries=entries, vectors=vectors, scales=scales)


def rebuild_reader(
    data: Path, output: Path, language: str, own: Sequence[Labelled], seed: int
) -> None:
    """Large teachers learn from every labelled set, then label real reviews for a small
    student."""
    recipe, prefix = RECIPES[language], output / "checkpoints" / language
    main_set = next(iter(corpus.LABELLED[language]))
    labelled = [*corpus.training_split(data, language, main_set), *own]
    curriculum = Curriculum(language, labelled, other_set_examples(data, language, seed))
    # Recast labels find more complaints and pass over more praise, so half the teachers get them.
    curricula = curriculum, replace(curriculum, labelled=labelled + recast_labels(data, language))
    texts = unlabelled_texts(data, language, seed)
    teachers = [
        trained_teacher(recipe.teacher, curricula[number % 2], texts, prefix, seed + number)
        for number in range(recipe.teachers)
    ]
    tokenizer = tokenizer_of(recipe.teacher)
    taught = taught_examples(
        teachers, tokenizer, recipe.teacher.window, texts, Path(f"{prefix}-taught")
    )
    del teachers
    add_topics(taught, LANGUAGES[language].joiner)
    curriculum = replace(curriculum, taught=taught)
    student, tokenizer = trained_student(recipe, curriculum, prefix, seed)
    export(student, tokenizer, texts[:200], recipe.student.window, output / language)
    dev = corpus.LABELLED[language][main_set](data, "dev")
    calibrate(output / language, recipe.student.window, list(dev))
