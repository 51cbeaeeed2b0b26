"""Takes a teacher or a student from its pretrained encoder through the stages of its recipe."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

import torch
from tokenizers import Tokenizer, normalizers

from reviewlens.text.languages import LANGUAGES
from reviewlens.training.adapt import adapted_encoder
from reviewlens.training.curriculum import Curriculum
from reviewlens.training.distil import add_topics
from reviewlens.training.fit import fit
from reviewlens.training.lessons import Example
from reviewlens.training.model import Reader, load_encoder
from reviewlens.training.recipes import Learner, Recipe
from reviewlens.training.vocabulary import pruned_vocabulary

Stages = list[list[list[Example]]]


def tokenizer_of(learner: Learner) -> Tokenizer:
    tokenizer = Tokenizer.from_pretrained(learner.encoder)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if isinstance(tokenizer.normalizer, normalizers.BertNormalizer):
        tokenizer.normalizer.lowercase = True  # bert-base-chinese has no capitals, yet keeps them
    return tokenizer


def trained_teacher(
    learner: Learner, curriculum: Curriculum, texts: Sequence[str], prefix: Path, seed: int
) -> Reader:
    teacher, tokenizer = _pretrained(learner, seed), tokenizer_of(learner)
    if learner.is_adapted:
        shared = Path(f"{prefix}-adapted.safetensors")
        adapted = adapted_encoder(learner.encoder, tokenizer, texts, learner.window, shared, seed)
        teacher.encoder.load_state_dict(adapted.state_dict())
    stages = _stages(learner, curriculum, seed)
    _train(teacher, tokenizer, learner, stages, f"{prefix}-teacher-{seed}", seed)
    return teacher


def trained_student(
    recipe: Recipe,
    curriculum: Curriculum,
    prefix: Path,
    seed: int,
) -> tuple[Reader, Tokenizer]:
    """The taught examples have their topics already."""
    stages = _stages(recipe.student, curriculum, seed)
    taught = set(map(id, curriculum.taught))
    labelled = [e for epochs in stages for epoch in epochs for e in epoch if id(e) not in taught]
    add_topics(labelled, LANGUAGES[curriculum.language].joiner)
    student, tokenizer = _pretrained(recipe.student, seed), tokenizer_of(recipe.student)
    if recipe.prunes_vocabulary:
        tokenizer = pruned_vocabulary(tokenizer, student.encoder, stages[-1][-1])
    _train(student, tokenizer, recipe.student, stages, f"{prefix}-student", seed)
    return student, tokenizer


def _pretrained(learner: Learner, seed: int) -> Reader:
    torch.manual_seed(seed)
    return Reader(load_encoder(learner.encoder, learner.layers, learner.dropout))


def _stages(learner: Learner, curriculum: Curriculum, seed: int) -> Stages:
    seeds = count(1000 * seed)
    return [
        [curriculum.examples(epoch, next(seeds)) for epoch in stage.epochs]
        for stage in learner.stages
    ]


def _train(
    reader: Reader, tokenizer: Tokenizer, learner: Learner, stages: Stages, prefix: str, seed: int
) -> None:
    for number, (stage, epochs) in enumerate(zip(learner.stages, stages, strict=True), 1):
        checkpoint = Path(f"{prefix}-{number}.safetensors")
        fit(reader, tokenizer, learner.window, epochs, stage.pace, checkpoint, seed)
