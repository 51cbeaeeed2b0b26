"""Rebuilds the shipped models and tables from the public data. Each finished step is kept."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from safetensors.torch import load_file, save_file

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
from reviewlens.training.learners import tokenizer_of, trained_student, trained_teacher
from reviewlens.training.recast import recast_labels
from reviewlens.training.recipes import RECIPES
from reviewlens.training.term_tables import (
    write_general_features,
    write_product_nouns,
    write_wordnet_adjectives,
    write_wordnet_nouns,
)
from reviewlens.training.topic_table import write_topic_table
from reviewlens.training.topic_teacher import TopicTeacher, train_topic_teacher
from reviewlens.training.word_counts import write_english_words

log = logging.getLogger(__name__)

_WORDNET = Path("/usr/share/wordnet")


def rebuild_tables(data: Path, output: Path, seed: int) -> None:
    """In `tables/`, laid out as they are in the package."""
    writers: dict[str, Callable[[Path], None]] = {
        "text/data/words_en.txt": lambda path: write_english_words(data, path),
        "aspects/data/general_features.tsv": lambda path: write_general_features(data, path),
        "aspects/data/product_nouns.txt": lambda path: write_product_nouns(data, path),
        "aspects/data/topic_words.npz": lambda path: write_topic_table(
            _topic_teacher(data, output, seed), data, path
        ),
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


def _topic_teacher(data: Path, output: Path, seed: int) -> TopicTeacher:
    path = output / "checkpoints" / "topic-teacher.safetensors"
    if not path.exists():
        with replacing(path) as unfinished:
            save_file(train_topic_teacher(data, seed).state_dict(), unfinished)
    teacher = TopicTeacher()
    teacher.load_state_dict(load_file(path))
    return teacher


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
    embed = _topic_teacher(data, output, seed).embed
    add_topics(taught, embed, LANGUAGES[language].joiner)
    curriculum = replace(curriculum, taught=taught)
    student, tokenizer = trained_student(recipe, curriculum, embed, prefix, seed)
    export(student, tokenizer, texts[:200], recipe.student.window, output / language)
    dev = corpus.LABELLED[language][main_set](data, "dev")
    calibrate(output / language, recipe.student.window, list(dev))
