"""The neural engine: a reader per language, loaded when its first review arrives."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path

from reviewlens.extraction.engine import usable_cores
from reviewlens.extraction.known_features import KnownFeatures
from reviewlens.extraction.neural.model_folder import language_folders, read_manifest
from reviewlens.extraction.neural.reader import TextReader
from reviewlens.records import Opinion, Polarity
from reviewlens.text.language import Language

_loading = threading.Lock()
_readers: dict[str, TextReader] = {}


class NeuralEngine:
    def __init__(self, model: Path | None = None, known: KnownFeatures | None = None) -> None:
        self._folders = language_folders(model)
        self._models = {code: read_manifest(path).name for code, path in self._folders.items()}
        self._known = known
        self.threads = usable_cores()

    def name(self, language: str) -> str:
        if self._known is None:
            return self._models[language]
        phrases = hashlib.sha256("\n".join(sorted(self._known.phrases)).encode())
        return f"{self._models[language]}+features-{phrases.hexdigest()[:8]}"

    def reader(self, language: str) -> TextReader:
        model = self._models[language]
        with _loading:
            if model not in _readers:
                _readers[model] = TextReader.load(self._folders[language], self.threads)
        return _readers[model]

    def read(self, texts: Sequence[str], language: Language) -> list[list[Opinion]]:
        return self.reader(language.code).read(texts, self._known)

    def read_segment(
        self, segment: str, polarity: Polarity, found: list[Opinion], language: Language
    ) -> None:
        """The model has read the segment in its context already."""
