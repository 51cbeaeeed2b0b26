"""Trains the rules engine. It needs no PyTorch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reviewlens.evaluation.labelled import Labelled
from reviewlens.evaluation.reading import read_texts
from reviewlens.extraction.neural.engine import NeuralEngine
from reviewlens.extraction.rules.model import RulesModel, load_model
from reviewlens.extraction.rules.patterns import Pattern
from reviewlens.records import OTHER, OVERALL, POLARITIES, Polarity
from reviewlens.text.language import Language
from reviewlens.text.languages import LANGUAGES
from reviewlens.training import corpus
from reviewlens.training.mining import mine_mappings, mine_patterns, short_segments

# Words of measure, which are good for one feature and bad for another.
_CONTEXT_WORDS = {
    "en": """long longer short shorter small smaller big bigger large larger huge tiny little high
        higher low lower light heavy thin thick loud quiet soft hard hot warm cold deep tight
        loose wide narrow fast quick quickly slow slowly strong bright dark""",
    "zh": "长 短 大 小 高 低 快 慢 多 少 轻 重 厚 薄 软 硬 深 浅 紧 松 强 弱 浓 淡 久 热",
}
_READ_CHARACTERS = {"en": 10_000_000, "zh": 1_500_000}


def rebuild_rules(data: Path, output: Path, code: str, own: Sequence[Labelled]) -> None:
    """Patterns come from the labelled sets. The lexicon also learns from what the neural engine
    reads in real reviews, which have far more words."""
    from reviewlens.training.lexicon import learn_word_lists

    language = LANGUAGES[code]
    sets = [name for name in corpus.LABELLED[code] if name not in ("mams", "food")]
    items = (item for name in sets for item in corpus.training_split(data, code, name))
    labelled = [*own, *(item for item in items if all(o.words for o in item.opinions))]
    lexicon, feature_words = learn_word_lists(
        [*labelled, *_model_labelled(data, code)], language, _CONTEXT_WORDS[code].split()
    )
    settled = {words for words, orientation in lexicon if orientation in POLARITIES}
    mined = mine_mappings(labelled, language, least_count=4)
    mappings = {word: feature for word, feature in mined.items() if word in settled}
    RulesModel(lexicon, _patterns(labelled, language), feature_words, mappings).save(output / code)


def _model_labelled(data: Path, code: str) -> Iterator[Labelled]:
    texts = [text for source in corpus.unlabelled_sources(data, code) for text in source]
    for review, reading in read_texts(
        NeuralEngine(), corpus.sample_of(texts, _READ_CHARACTERS[code], 600, seed=0)
    ):
        if reading.language == code:
            yield Labelled(review.text or "", tuple(opinion for _, opinion in reading.opinions))


def tune_rules(labelled: Sequence[Labelled], code: str, output: Path) -> None:
    """The shipped rules, with the user's opinion words, patterns and mappings taking precedence."""
    language, shipped = LANGUAGES[code], load_model(None, code)
    mined = _patterns(labelled, language)
    patterns = {
        polarity: sorted(
            {p.elements: p for p in (*own, *mined[polarity])}.values(), key=lambda p: -p.confidence
        )
        for polarity, own in shipped.patterns.items()
    }
    mappings = (
        shipped.mappings
        | mine_mappings(labelled, language, least_count=2)
        | dict(_own_mappings(labelled, language))
    )
    lexicon = [
        *shipped.lexicon,
        *_own_words(labelled, language, {words for words, _ in shipped.lexicon}),
    ]
    replace(shipped, lexicon=lexicon, patterns=patterns, mappings=mappings).save(output / code)


def _own_words(
    labelled: Sequence[Labelled], language: Language, listed: set[str]
) -> Iterator[tuple[str, str]]:
    """Short opinion phrases that have no listed word, and one polarity wherever they are
    labelled."""
    polarities: dict[str, set[Polarity]] = {}
    for item in labelled:
        for opinion in item.opinions:
            words = language.words(opinion.words.of(item.text)) if opinion.words else []
            if 0 < len(words) < 4 and listed.isdisjoint(words):
                polarities.setdefault(language.joiner.join(words), set()).add(opinion.polarity)
    return ((words, own.pop()) for words, own in sorted(polarities.items()) if len(own) == 1)


def _own_mappings(labelled: Sequence[Labelled], language: Language) -> Iterator[tuple[str, str]]:
    """The words of an implicit opinion indicate the aspect that the user has put it under."""
    for item in labelled:
        for opinion, aspect in zip(item.opinions, item.categories, strict=True):
            if opinion.words and not opinion.feature and aspect not in ("", OVERALL, OTHER):
                yield language.joiner.join(language.term_words(opinion.words.of(item.text))), aspect


def _patterns(labelled: Sequence[Labelled], language: Language) -> dict[Polarity, list[Pattern]]:
    return {p: mine_patterns(list(short_segments(labelled, p, language))) for p in POLARITIES[:2]}
