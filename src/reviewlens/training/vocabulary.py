"""Cuts a multilingual Unigram vocabulary down to the pieces that Chinese reviews need."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers
from torch import nn
from transformers import PreTrainedModel

from reviewlens.training.lessons import Example

_SPECIAL_PIECES = 4
_CHINESE = re.compile(r"[\u4e00-\u9fff]+|[\u3000-\u303f▁!-~]")
_LATIN = re.compile(r"▁?[a-z]+|▁?\d+|.")
_MOST_STRADDLING = 0.03


def pruned_vocabulary(
    tokenizer: Tokenizer, encoder: PreTrainedModel, examples: Sequence[Example]
) -> Tokenizer:
    """Also shrinks the encoder's embeddings to match.

    A piece such as 也很 often lies across the edge of a span, which could then never be exact. Such
    pieces are dropped, so that their characters stand alone.
    """
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFKC(), normalizers.Lowercase(), normalizers.Replace(Regex(r"\s+"), " ")]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
    whole = json.loads(tokenizer.to_str())
    pieces = [piece for piece, _ in whole["model"]["vocab"]]

    def keeping(rows: list[int]) -> Tokenizer:
        model = whole["model"] | {"vocab": [whole["model"]["vocab"][row] for row in rows]}
        return Tokenizer.from_str(json.dumps(whole | {"model": model, "added_tokens": []}))

    rows = [*range(_SPECIAL_PIECES)]
    rows += [row for row, p in enumerate(pieces) if _CHINESE.fullmatch(p) or _LATIN.fullmatch(p)]
    for _ in range(3):
        uses, straddles = _count_pieces(keeping(rows), examples)
        rows = [
            row
            for place, row in enumerate(rows)
            if row < _SPECIAL_PIECES
            or (
                (_CHINESE.fullmatch(pieces[row]) or uses[place] > 1)
                and (
                    len(pieces[row]) == 1 or straddles[place] <= _MOST_STRADDLING * uses[place] + 1
                )
            )
        ]
    kept = encoder.get_input_embeddings().weight[rows]  # type: ignore[index]
    encoder.set_input_embeddings(nn.Embedding.from_pretrained(kept))
    encoder.config.vocab_size = len(rows)
    return keeping(rows)


def _count_pieces(
    tokenizer: Tokenizer, examples: Sequence[Example]
) -> tuple[Counter[int], Counter[int]]:
    uses: Counter[int] = Counter()
    straddles: Counter[int] = Counter()
    for example, encoding in zip(
        examples, tokenizer.encode_batch([e.text for e in examples]), strict=True
    ):
        both = (example.answer.features, example.answer.opinions)
        edges = {
            edge for spans in both for edge in spans.offsets[spans.chance > 0.5].ravel().tolist()
        }
        uses.update(encoding.ids)
        straddles.update(
            piece
            for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
            if not edges.isdisjoint(range(start + 1, end))
        )
    return uses, straddles
