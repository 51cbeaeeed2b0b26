"""Chooses an engine, and where it runs, from a user's options."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, get_args

from reviewlens.errors import ModelError, require_extra
from reviewlens.extraction.engine import Engine, usable_cores
from reviewlens.extraction.known_features import KnownFeatures
from reviewlens.extraction.rules.lexicon import parse_lexicon, read_lexicon
from reviewlens.extraction.rules.scoring import Tie
from reviewlens.extraction.runner import Chunk, read_reviews
from reviewlens.extraction.workers import Recipe, read_in_processes, recipe_of
from reviewlens.files import PathLike
from reviewlens.progress import Progress
from reviewlens.records import Review
from reviewlens.sources.decoding import text_lines

ENGINES = ("neural", "rules")
_RULES_ONLY = ("lexicon", "replace_lexicon", "tie")
_WORTH_PROCESSES = 1_000_000
"""Characters. A shorter job would end before they had started."""
_MOST_PROCESSES = 6

Choice = dict[str, Any]
"""The options with their files read, so that a study can keep them as JSON."""


class EngineOptions(TypedDict, total=False):
    engine: str | None
    model: PathLike | None
    features: PathLike | Iterable[str] | None
    lexicon: PathLike | Iterable[PathLike] | Mapping[str, str] | None
    replace_lexicon: bool | None
    tie: Tie | None


def choice_of(options: EngineOptions, earlier: Choice | None = None) -> Choice:
    """What is not given stays as `earlier`, except that another engine has its own model."""
    given: Choice = {name: options.get(name) for name in EngineOptions.__annotations__}
    given = {name: value for name, value in given.items() if value is not None}
    if "model" in given:
        given["model"] = os.path.abspath(given["model"])
    if "features" in given:
        given["features"] = _features(given["features"]).phrases
    if "lexicon" in given:
        given["lexicon"] = list(map(list, _lexicon(given["lexicon"])))
    kept = {"engine": ENGINES[0]} | (earlier or {})
    if given.get("engine", kept["engine"]) != kept["engine"]:
        kept = {name: value for name, value in kept.items() if name == "features"}
    choice = kept | given
    if choice["engine"] not in ENGINES:
        raise ModelError(f"There is no engine {choice['engine']!r}. Use {' or '.join(ENGINES)}.")
    if choice["engine"] != "rules" and (
        misplaced := [name for name in _RULES_ONLY if given.get(name)]
    ):
        raise ModelError(
            f"--{misplaced[0].replace('_', '-')} is for the rules engine. Add --engine rules."
        )
    if choice.get("tie", "earlier") not in get_args(Tie):
        raise ModelError(f"--tie {choice['tie']!r} is not known. Use earlier or later.")
    return choice


def _features(given: PathLike | Iterable[str]) -> KnownFeatures:
    if isinstance(given, str | os.PathLike):
        return KnownFeatures(text_lines(Path(given)), str(given))
    return KnownFeatures(given)


def _lexicon(given: PathLike | Iterable[PathLike] | Mapping[str, str]) -> Iterable[tuple[str, str]]:
    if isinstance(given, Mapping):
        return parse_lexicon(
            (f"{words} {name}" for words, name in given.items()), "the lexicon given"
        )
    paths = [given] if isinstance(given, str | os.PathLike) else given
    return [entry for path in paths for entry in read_lexicon(Path(path))]


def engine_of(choice: Choice) -> Engine:
    model = Path(choice["model"]) if "model" in choice else None
    known = KnownFeatures(choice["features"]) if choice.get("features") else None
    if choice["engine"] == "rules":
        from reviewlens.extraction.rules.engine import RulesEngine

        lexicon = [(words, name) for words, name in choice.get("lexicon", ())]
        return RulesEngine(
            model,
            known,
            lexicon,
            choice.get("replace_lexicon", False),
            choice.get("tie", "earlier"),
        )
    from reviewlens.extraction.neural.engine import NeuralEngine

    return NeuralEngine(model, known)


class Runner:
    """An engine, on every core of this machine or of a Ray cluster."""

    def __init__(self, choice: Choice, ray: bool | str | None = None) -> None:
        self._choice, self.engine = choice, engine_of(choice)
        self.ray = "local" if ray is True else ray or None
        if self.ray:
            require_extra("ray", "ray", "pyarrow")

    @property
    def recipe(self) -> Recipe:
        """Made only for workers: naming the rules engine's models hashes all their words."""
        return recipe_of(partial(engine_of, self._choice), self.engine)

    def read(
        self, reviews: Iterable[Review], characters: int, progress: Progress
    ) -> Iterator[Chunk]:
        if not characters:
            return
        done = 0
        progress.advance("Reading", done, characters)
        for chunk in self._chunks(reviews, characters):
            yield chunk
            done += sum(review.characters for review, _ in chunk)
            progress.advance("Reading", min(done, characters), characters)

    def _chunks(self, reviews: Iterable[Review], characters: int) -> Iterator[Chunk]:
        if self.ray:
            from reviewlens.extraction.cluster import read_on_ray

            return read_on_ray(self.recipe, self.ray, reviews, characters)
        cores = min(usable_cores(), _MOST_PROCESSES)
        if self.engine.threads < cores and characters >= _WORTH_PROCESSES:
            return read_in_processes(self.recipe, cores, reviews, characters)
        return read_reviews(self.engine, reviews, characters)
