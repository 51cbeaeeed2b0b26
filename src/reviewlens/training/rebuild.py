"""Rebuilds the shipped models and tables from the public data. Each finished step is kept."""

import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, normalizers

from reviewlens.evaluation.labelled import Labelled
from reviewlens.files import replacing
from reviewlens.text.languages import LANGUAGES
from reviewlens.training import corpus
from reviewlens.training.calibrate import calibrate
from reviewlens.training.curriculum import Curriculum, other_set_examples, unlabelled_texts
from reviewlens.training.distil import add_topics, taught_examples
from reviewlens.training.export import export
from reviewlens.training.fit import fit
from reviewlens.training.lessons import Example, lessons_of
from reviewlens.training.model import Reader, load_encoder
from reviewlens.training.recipes import RECIPES, Learner
from reviewlens.training.term_tables import (
    write_general_features,
    write_product_nouns,
    write_wordnet_adjectives,
    write_wordnet_nouns,
)
from reviewlens.training.topic_table import write_topic_table
from reviewlens.training.topic_teacher import TopicTeacher, train_topic_teacher
from reviewlens.training.vocabulary import pruned_vocabulary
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
    """A large teacher learns from every labelled set, then labels real reviews for a small
    student."""
    recipe, prefix = RECIPES[language], output / "checkpoints" / language
    main_set = next(iter(corpus.LABELLED[language]))
    labelled = [*corpus.training_split(data, language, main_set), *own]
    curriculum = Curriculum(language, labelled, other_set_examples(data, language, seed))
    teacher, tokenizer = _pretrained(recipe.teacher, seed)
    _train(
        teacher,
        tokenizer,
        recipe.teacher,
        _stages(recipe.teacher, curriculum, seed),
        Path(f"{prefix}-teacher"),
        seed,
    )
    texts = unlabelled_texts(data, language, seed)
    taught = taught_examples(
        teacher, tokenizer, recipe.teacher.window, texts, Path(f"{prefix}-taught")
    )
    del teacher

    stages = _stages(recipe.student, replace(curriculum, taught=taught), seed)
    examples = list({id(e): e for epochs in stages for epoch in epochs for e in epoch}.values())
    log.info("%s: finding the topics of %d examples", language, len(examples))
    add_topics(examples, _topic_teacher(data, output, seed).embed, LANGUAGES[language].joiner)
    student, tokenizer = _pretrained(recipe.student, seed)
    if recipe.prunes_vocabulary:
        tokenizer = pruned_vocabulary(tokenizer, student.encoder, examples)
    _train(student, tokenizer, recipe.student, stages, Path(f"{prefix}-student"), seed)
    export(
        student,
        tokenizer,
        random.Random(seed).sample(texts, 200),
        recipe.student.window,
        output / language,
    )
    dev = list(corpus.LABELLED[language][main_set](data, "dev"))
    calibrate(output / language, recipe.student.window, dev)


def _pretrained(learner: Learner, seed: int) -> tuple[Reader, Tokenizer]:
    torch.manual_seed(seed)
    tokenizer = Tokenizer.from_pretrained(learner.encoder)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if isinstance(tokenizer.normalizer, normalizers.BertNormalizer):
        tokenizer.normalizer.lowercase = True  # bert-base-chinese has no capitals, yet keeps them
    return Reader(load_encoder(learner.encoder, learner.layers, learner.dropout)), tokenizer


def _stages(learner: Learner, curriculum: Curriculum, seed: int) -> list[list[list[Example]]]:
    seeds = count(seed)
    return [
        [curriculum.examples(epoch, next(seeds)) for epoch in stage.epochs]
        for stage in learner.stages
    ]


def _train(
    reader: Reader,
    tokenizer: Tokenizer,
    learner: Learner,
    stages: list[list[list[Example]]],
    prefix: Path,
    seed: int,
) -> None:
    for number, (stage, epochs) in enumerate(zip(learner.stages, stages, strict=True), 1):
        lessons = [lessons_of(examples, tokenizer, learner.window) for examples in epochs]
        fit(reader, lessons, stage.pace, Path(f"{prefix}-{number}.safetensors"), seed)
