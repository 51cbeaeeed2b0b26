"""Writes a trained reader as the files of a model folder."""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from reviewlens.extraction.neural.candidates import Judgements
from reviewlens.extraction.neural.model_folder import ENCODER, JUDGE, TOKENIZER
from reviewlens.extraction.neural.windows import cut_windows
from reviewlens.training.model import Reader, as_chances
from reviewlens.training.quantize import OPSET, encoder_graph

OTHER_WEIGHTS = "other_weights.safetensors"
"""What is not quantised. Only tuning reads it."""
_SHAPE = (
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
)


class _SpanChances(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.scorer = reader.scorer

    def forward(self, states: Tensor) -> Tensor:
        return self.scorer(states)[0].sigmoid()


class _JudgeChances(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.judge = reader.judge

    def forward(
        self, states: Tensor, features: Tensor, opinions: Tensor, pairs: Tensor
    ) -> tuple[Tensor, ...]:
        return as_chances(self.judge(states, features, opinions, pairs))


def export(
    reader: Reader, tokenizer: Tokenizer, texts: Sequence[str], window: int, folder: Path
) -> None:
    """`texts` are typical ones, to quantise on. The folder still needs its manifest."""
    folder.mkdir(parents=True, exist_ok=True)
    encoder = encoder_graph(reader.cpu(), cut_windows(texts, tokenizer, window))
    states = {
        "states": (torch.zeros(3, 20, reader.encoder.config.hidden_size), "windows", "tokens")
    }
    spans = {
        name: (torch.zeros(count, 2, dtype=torch.int64), f"{name}_count")
        for count, name in enumerate(("features", "opinions", "pairs"), 4)
    }
    scorer = onnx.compose.add_prefix(_traced(_SpanChances(reader), states, ["chances"]), "scorer/")
    encoder.ir_version = scorer.ir_version
    merged = onnx.compose.merge_models(
        encoder, scorer, [("states", "scorer/states")], outputs=["states", "scorer/chances"]
    )
    onnx.save(merged, folder / ENCODER)
    onnx.save(_traced(_JudgeChances(reader), states | spans, Judgements._fields), folder / JUDGE)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    quantised = {f"encoder.{c.name.partition('/')[0]}.weight" for c in encoder.graph.initializer}
    rest = {name: t.half() for name, t in reader.state_dict().items() if name not in quantised}
    shape = {name: getattr(reader.encoder.config, name) for name in _SHAPE}
    save_file(rest, folder / OTHER_WEIGHTS, {"encoder": json.dumps(shape)})


def _traced(module: nn.Module, inputs: dict[str, tuple], outputs: Sequence[str]) -> onnx.ModelProto:  # type: ignore[type-arg]
    """`inputs` gives an example of each, then the names of its leading dimensions, which vary."""
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            tuple(example for example, *_ in inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=[dict(enumerate(axes)) for _, *axes in inputs.values()],
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    # The exporter notes where each node came from, with the paths of the machine that trained it.
    graph = model.graph
    for part in (
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ):
        del part.metadata_props[:]
    return model
