"""The neural engine: a reader per language, loaded when its first review arrives."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reviewlens.extraction.engine import usable_cores
from reviewlens.extraction.known_features import KnownFeatures
from reviewlens.extraction.neural.model_folder import language_folders, read_manifest
from reviewlens.extraction.neural.reader import TextReader
from reviewlens.records import Opinion
from reviewlens.text.language import Language
from reviewlens.text.markup import PlainText

_loading = threading.Lock()
_readers: dict[str, TextReader] = {}


class NeuralEngine:
    def __init__(self, model: Path | None = None, known: KnownFeatures | None = None) -> None:
        self._folders = language_folders(model)
        self._models = {code: read_manifest(path).name for code, path in self._folders.items()}
        self._known = known

    def name(self, language: str) -> str:
        if self._known is None:
            return self._models[language]
        phrases = hashlib.sha256("\n".join(sorted(self._known.phrases)).encode())
        return f"{self._models[language]}+features-{phrases.hexdigest()[:8]}"

    def reader(self, language: str) -> TextReader:
        model = self._models[language]
        with _loading:
            if model not in _readers:
                _readers[model] = TextReader.load(self._folders[language], usable_cores())
        return _readers[model]

    def read(self, texts: Sequence[str], language: Language) -> list[list[Opinion]]:
        plain = [language.plain(text) for text in texts]
        found = self.reader(language.code).read([text.text for text in plain], self._known)
        return [_in_stored_text(*pair) for pair in zip(found, plain, strict=True)]


def _in_stored_text(opinions: list[Opinion], plain: PlainText) -> list[Opinion]:
    """An opinion is dropped if its words are only what `plain` put in."""
    if not plain.edits:
        return opinions
    moved = (
        replace(
            o,
            feature=o.feature and plain.locate(*o.feature),
            words=o.words and plain.locate(*o.words),
        )
        for o in opinions
    )
    return [o for o in moved if all(span.start < span.end for span in (o.feature, o.words) if span)]
