"""The phrases that teach the topic space, each with its subject."""

import random
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from reviewlens.aspects.common import common_aspects
from reviewlens.aspects.mentions import Mention
from reviewlens.records import OVERALL
from reviewlens.text.languages import LANGUAGES, language_of_name
from reviewlens.text.phrases import Phrase as Term
from reviewlens.text.phrases import phrase_of
from reviewlens.training import corpus

COMMON = "common"
"""The scheme of the common aspects, and of `UNCLEAR`."""
UNCLEAR = "unclear"

_PHRASES_PER_SET = {"asqp_phone": 6000, "makeup": 6000, "shoes": 1000, "food": 3000}
_COARSE_CATEGORY: dict[str, Callable[[str], str]] = {
    "asqp_phone": lambda category: category.partition("#")[0],
    "makeup": str,
    "shoes": str,
    "food": str,
}
_PRODUCTS = {
    "en": "product phone headphones bag shoes laptop speaker keyboard kettle chair watch".split(),
    "zh": "产品 手机 耳机 空调 衣服 电脑 鞋子 面膜 电视 热水器".split(),
}
_FREE_FEATURES = 7000
_CLAUSES_PER_ROOT = 16
"""A subject with n real clauses teaches with this many times the square root of n."""
LONGEST_CLAUSE = 90


class Phrase(NamedTuple):
    text: str
    scheme: str = ""
    """The set whose categories `subject` is one of. With none, `subject` is a feature to
    stay near."""
    subject: str = ""


class Subject(NamedTuple):
    features: list[str]
    opinions: list[str]


@cache
def subjects() -> dict[str, Subject]:
    """Each common aspect's own terms, and then those that only training uses."""
    found = {
        aspect.names["en"]: Subject([*aspect.names.values(), *aspect.features], [*aspect.opinions])
        for aspect in common_aspects()
    }
    found[UNCLEAR] = Subject([], [w for own in LANGUAGES.values() for w in sorted(own.stop_words)])
    for code in LANGUAGES:
        source = resources.files(__package__) / "data" / f"subjects_{code}.toml"
        for name, lists in tomllib.loads(source.read_text(encoding="utf-8")).items():
            for kind, terms in lists.items():
                getattr(found[name], kind).extend(term.strip().lower() for term in terms.split(","))
    return found


def teaching_phrases(
    data: Path, mentions: Sequence[Mention], left_out: Sequence[str], chooser: random.Random
) -> list[Phrase]:
    """`mentions` are what the reader found in real reviews."""
    phrases = [
        *_listed(chooser),
        *in_real_clauses(mentions, chooser),
        *_categorised(data, left_out, chooser),
        *_free(mentions, chooser),
    ]
    return chooser.sample(phrases, len(phrases))


def _beside(text: str, words: Sequence[str], chooser: random.Random) -> str:
    """`text` beside one of `words` in its own language."""
    other = chooser.choice([word for word in words if word.isascii() == text.isascii()] or words)
    return language_of_name(text).joiner.join(chooser.sample([text, other], 2))


def any_judgement() -> list[str]:
    return subjects()[OVERALL].opinions + subjects()[UNCLEAR].opinions


def _listed(chooser: random.Random) -> Iterator[Phrase]:
    products = [noun for nouns in _PRODUCTS.values() for noun in nouns]
    judgements = any_judgement()
    for name, subject in subjects().items():
        texts = [*subject.features, *subject.opinions] * 3
        texts += [_beside(feature, judgements, chooser) for feature in subject.features * 2]
        texts += [_beside(words, products, chooser) for words in subject.opinions]
        yield from (Phrase(text, COMMON, name) for text in texts)


def _spelling(term: Term) -> str:
    """Not its key, which "received" shares with "receiver"."""
    stop_words = LANGUAGES[term.language].stop_words
    return " ".join(word.removesuffix("s") for word in term.words if word not in stop_words)


def in_real_clauses(mentions: Sequence[Mention], chooser: random.Random) -> Iterator[Phrase]:
    """A listed term gives its subject to the words around it. Left out, it shows what they say
    without it, as an implicit opinion does."""
    of_feature, of_opinion = (
        {
            _spelling(phrase_of(term)): name
            for name, subject in reversed(subjects().items())
            for term in getattr(subject, kind)
        }
        for kind in Subject._fields
    )
    clauses: dict[tuple[int, str], list[tuple[str | None, Mention]]] = defaultdict(list)
    for mention in mentions:
        named = of_feature.get(_spelling(mention.feature)) if mention.feature.key else OVERALL
        name = of_opinion.get(_spelling(mention.opinion)) if named == OVERALL else named
        clauses[mention.sentence, mention.clause].append((name, mention))
    texts: dict[str, set[str]] = defaultdict(set)
    for (_, clause), own in clauses.items():
        for name, mention in own:
            if name is None or name == UNCLEAR:
                continue
            joiner = LANGUAGES[mention.language].joiner
            texts[name].add(joiner.join([*mention.feature.words, *mention.opinion.words]))
            is_alone = {other for other, _ in own} <= {name, OVERALL}
            if is_alone and len(clause) <= LONGEST_CLAUSE:
                texts[name].add(clause.strip().lower())
                says_more = (
                    len(mention.opinion.words) > 1 and _spelling(mention.opinion) not in of_opinion
                )
                if mention.is_named and says_more and name != OVERALL:
                    unnamed = clause.replace(mention.quote, "it" * bool(joiner))
                    texts[name].add(unnamed.strip().lower())
    for name, own_texts in texts.items():
        count = min(len(own_texts), round(_CLAUSES_PER_ROOT * len(own_texts) ** 0.5))
        yield from (Phrase(text, COMMON, name) for text in chooser.sample(sorted(own_texts), count))


def _categorised(data: Path, left_out: Sequence[str], chooser: random.Random) -> Iterator[Phrase]:
    for language, sets in corpus.LABELLED.items():
        for name in sets:
            if name in _COARSE_CATEGORY and name not in left_out:
                counts = Counter(
                    Phrase(text, name, _COARSE_CATEGORY[name](category))
                    for text, category in _labelled_opinions(data, language, name)
                    if text
                )
                often = [phrase for phrase, n in counts.items() for _ in range(round(n**0.5))]
                yield from chooser.sample(often, min(len(often), _PHRASES_PER_SET[name]))


def _labelled_opinions(data: Path, language: str, name: str) -> Iterator[tuple[str, str]]:
    """All the words of each opinion in a set's training split, and its category."""
    joiner = LANGUAGES[language].joiner
    for item in corpus.training_split(data, language, name):
        for opinion, category in zip(item.opinions, item.categories, strict=True):
            spans = sorted(filter(None, (opinion.feature, opinion.words)))
            yield joiner.join(span.of(item.text) for span in spans).lower(), category


def _free(mentions: Sequence[Mention], chooser: random.Random) -> Iterator[Phrase]:
    """Features of no listed subject."""
    listed = {phrase_of(term).key for subject in subjects().values() for term in subject.features}
    counts = Counter(m.feature for m in mentions if m.feature.key and len(m.feature.words) < 3)
    free = [
        feature.text
        for feature, _ in counts.most_common()
        if listed.isdisjoint([feature.key, *(phrase_of(word).key for word in feature.words)])
    ]
    judgements = any_judgement()
    for feature in free[:_FREE_FEATURES]:
        yield Phrase(feature, subject=feature)
        yield Phrase(_beside(feature, judgements, chooser), subject=feature)
