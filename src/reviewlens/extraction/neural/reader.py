"""One language's model: texts in, opinions out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from reviewlens.extraction.known_features import KnownFeatures
from reviewlens.extraction.neural.candidates import (
    MAX_SPAN_TOKENS,
    Candidates,
    Network,
    batches_of,
    find_candidates,
)
from reviewlens.extraction.neural.choices import Choice, choose
from reviewlens.extraction.neural.confidence import confidence_of
from reviewlens.extraction.neural.model_folder import TOKENIZER, verified_manifest
from reviewlens.extraction.neural.onnx_network import OnnxNetwork
from reviewlens.extraction.neural.windows import Floats, Ints, Window, cut_windows
from reviewlens.records import POLARITIES, Notes, Opinion, Span
from reviewlens.text.sentences import sentence_around, sentence_ends

_LEAST_KNOWN_LINK = 0.2
_LEAST_JUDGED_MASS = 0.1
_SURE_POLARITY = 0.95
_LONE_MARGINS = {"en": 0.05}
"""Reviews nearly always judge, so a text with no opinion keeps its best if it falls so short. In
Chinese that lets in praise of other products."""
_UNSURE = Notes(is_unsure=True)


@dataclass(frozen=True, slots=True)
class TextReader:
    network: Network
    tokenizer: Tokenizer
    window: int
    calibration: Sequence[float]
    cut_off: float
    lone_margin: float = 0

    @classmethod
    def load(cls, folder: Path, cores: int) -> "TextReader":
        manifest = verified_manifest(folder)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        network = OnnxNetwork(folder, cores)
        margin = _LONE_MARGINS.get(manifest.language, 0)
        return cls(
            network, tokenizer, manifest.window, manifest.calibration, manifest.cut_off, margin
        )

    def candidates(
        self, texts: Sequence[str], given: Sequence[Sequence[Span]] | None = None
    ) -> Iterator[tuple[Window, Candidates]]:
        """For every window, in no order. `given` holds each text's features to judge in
        any case."""
        windows = cut_windows(texts, self.tokenizer, self.window)
        for indices in batches_of(windows, self.network.batch_tokens):
            batch = [windows[index] for index in indices]
            tokens = [_tokens(w, given[w.text_index]) for w in batch] if given else None
            yield from zip(batch, find_candidates(self.network, batch, tokens), strict=True)

    def read(self, texts: Sequence[str], known: KnownFeatures | None = None) -> list[list[Opinion]]:
        given = [known.find(text) for text in texts] if known else None
        found: list[list[Opinion]] = [[] for _ in texts]
        doubted: list[list[Opinion]] = [[] for _ in texts]
        for window, candidates in self.candidates(texts, given):
            at = window.text_index
            opinions = [self.opinion_of(choice, candidates) for choice in choose(candidates)]
            doubted[at] += (o for o in opinions if o.confidence >= self.cut_off - self.lone_margin)
            opinions = [opinion for opinion in opinions if opinion.confidence >= self.cut_off]
            if given and given[at]:
                opinions = _with_known(opinions, texts[at], given[at], window, candidates)
            found[at] += opinions
        return [
            sure or sorted(rest, key=lambda opinion: (-opinion.confidence, opinion.extent))[:1]
            for sure, rest in zip(found, doubted, strict=True)
        ]

    def opinion_of(self, choice: Choice, candidates: Candidates) -> Opinion:
        features, words = candidates.features, candidates.opinions
        feature, topic = None, words.topics[choice.opinion]
        if choice.feature is not None:
            feature = Span(*features.offsets[choice.feature].tolist())
            topic = features.topics[choice.feature] if choice.is_shared else topic
        return Opinion(
            feature,
            Span(*words.offsets[choice.opinion].tolist()),
            POLARITIES[choice.polarity],
            confidence_of(choice, self.calibration),
            topic_bytes(topic),
            _UNSURE if choice.polarity_chance < _SURE_POLARITY else None,
        )


def topic_bytes(topic: Floats) -> bytes:
    return np.rint(topic * (127 / max(np.abs(topic).max(), 1e-6))).astype(np.int8).tobytes()


def _tokens(window: Window, spans: Sequence[Span]) -> Ints:
    tokens, inside = window.tokens_of(np.array(spans, dtype=np.int64).reshape(-1, 2))
    return tokens[inside & (tokens[:, 1] - tokens[:, 0] < MAX_SPAN_TOKENS)]


def _with_known(
    opinions: list[Opinion],
    text: str,
    known: Sequence[Span],
    window: Window,
    candidates: Candidates,
) -> list[Opinion]:
    """A known feature takes the place of the reader's own, or gets an opinion if it is judged."""
    places = candidates.features.offsets.tolist()
    ends = sentence_ends(text)
    for span in known:
        tokens = _tokens(window, [span])
        if not len(tokens):
            continue
        own = [o for o in opinions if o.feature and o.feature.overlaps(span)]
        if own:
            opinions = [o for o in opinions if o not in own or o.feature in known]
            opinions += [replace(o, feature=span) for o in own if o.feature != span]
            continue
        index = places.index(window.offsets[tokens[0], [0, 1]].tolist())
        if judged := _judgement(span, index, sentence_around(text, ends, span), candidates):
            opinions = [o for o in opinions if o.feature or o.words != judged.words] + [judged]
    return opinions


def _judgement(feature: Span, index: int, sentence: Span, candidates: Candidates) -> Opinion | None:
    """None when nothing in the feature's sentence passes a judgement."""
    words, features = candidates.opinions, candidates.features
    starts = words.offsets[:, 0]
    nearby = words.chance * ((starts >= sentence.start) & (starts < sentence.end))
    if nearby.sum() + features.chance[index] < _LEAST_JUDGED_MASS:
        return None
    links = nearby * candidates.links[:, index]
    polarities = features.polarity[index] + links @ words.polarity
    linked = links.sum() >= _LEAST_KNOWN_LINK
    return Opinion(
        feature,
        Span(*words.offsets[links.argmax()].tolist()) if linked else None,
        POLARITIES[int(polarities.argmax())],
        round(
            float(
                polarities.max() / polarities.sum() * min(1, nearby.sum() + features.chance[index])
            ),
            3,
        ),
        topic_bytes(features.topics[index]),
    )
