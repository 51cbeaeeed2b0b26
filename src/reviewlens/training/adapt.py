"""Gets a teacher used to the language of reviews, by having it guess their hidden words
(Gururangan et al., 2020)."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import BertForMaskedLM, PreTrainedModel

from reviewlens.extraction.neural.windows import cut_windows
from reviewlens.training.fit import descend
from reviewlens.training.model import mixed_precision

_EPOCHS = 4
_BATCH_WINDOWS = 256
_RATE = 1.5e-4
_HIDDEN_PAIRS = 0.1
"""The share of tokens where two in a row are hidden: most Chinese words are two characters."""


def adapted_encoder(
    name: str, tokenizer: Tokenizer, texts: Sequence[str], window: int, checkpoint: Path, seed: int
) -> PreTrainedModel:
    model = BertForMaskedLM.from_pretrained(name, dtype=torch.float32)
    hiding = tokenizer.get_vocab()["[MASK]"]

    def loss_of(ids: Tensor) -> Tensor:
        starts = torch.rand(ids.shape, device=ids.device) < _HIDDEN_PAIRS
        hidden = (starts | starts.roll(1, 1)) & (ids > 0)
        shown = ids.masked_fill(hidden & (torch.rand_like(ids, dtype=torch.float) < 0.9), hiding)
        with mixed_precision():
            states = model.bert(shown, attention_mask=ids > 0).last_hidden_state
            return functional.cross_entropy(model.cls(states[hidden]), ids[hidden])

    batches = _batches(texts, tokenizer, window, random.Random(seed))
    descend(
        model, [{"params": model.parameters(), "lr": _RATE}], batches, loss_of, checkpoint, seed
    )
    return model.bert


def _batches(
    texts: Sequence[str], tokenizer: Tokenizer, window: int, shuffler: random.Random
) -> list[Tensor]:
    windows = [torch.from_numpy(own.ids) for own in cut_windows(texts, tokenizer, window)]
    batches = []
    for _ in range(_EPOCHS):
        windows.sort(key=lambda ids: len(ids) + 6 * shuffler.random())
        starts = range(0, len(windows), _BATCH_WINDOWS)
        own = [pad_sequence(windows[at : at + _BATCH_WINDOWS], batch_first=True) for at in starts]
        batches += shuffler.sample(own, len(own))
    return batches
