"""A BERT encoder as an ONNX graph of fused operators, with int8 weights.

Activations are quantised on scales fixed here. Dynamic quantisation would take its scales from the
batch, and a review's result would then depend on its neighbours.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from reviewlens.extraction.neural.windows import Floats, Window
from reviewlens.training.model import Reader, TorchNetwork

OPSET = 18
# Seven bits: on processors without VNNI, the sums of eight-bit products overflow.
_WEIGHT_LIMIT = 63
_SMOOTHING = 0.85
_LEAST_REACH = 3.0

Inputs = dict[nn.Module, list[Tensor]]


def encoder_graph(reader: Reader, samples: Sequence[Window]) -> onnx.ModelProto:
    """From `ids` to `states`. `samples` are typical texts, to measure the activations on."""
    encoder: Any = reader.encoder
    names = {module: name for name, module in encoder.named_modules()}
    graph = _Graph(_measured_inputs(reader, samples), names)
    states = graph.embeddings(encoder.embeddings)
    for layer in encoder.encoder.layer:
        own, merge = layer.attention.self, layer.attention.output
        attended = graph.fused(
            "MultiHeadAttention",
            *graph.linear(states, own.query, own.key, own.value),
            num_heads=encoder.config.num_attention_heads,
        )
        states = graph.norm(graph.linear(attended, merge.dense)[0], states, merge.LayerNorm)
        widened = graph.fused("Gelu", *graph.linear(states, layer.intermediate.dense))
        states = graph.norm(
            graph.linear(widened, layer.output.dense)[0], states, layer.output.LayerNorm
        )
    graph.nodes[-1].output[0] = "states"
    shape = ["windows", "tokens"]
    return helper.make_model(
        helper.make_graph(
            graph.nodes,
            "encoder",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, shape)],
            [
                helper.make_tensor_value_info(
                    "states", TensorProto.FLOAT, [*shape, encoder.config.hidden_size]
                )
            ],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)],
    )


def _measured_inputs(reader: Reader, samples: Sequence[Window]) -> Inputs:
    """What reaches each linear layer, a row per token."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        seen[layer].append(inputs[0].flatten(0, 1))

    layers = [layer for layer in reader.encoder.modules() if isinstance(layer, nn.Linear)]
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    network = TorchNetwork(reader)
    for window in samples:
        network.encode(window.ids[None])
    for hook in hooks:
        hook.remove()
    return seen


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().to("cpu", torch.float32).numpy()


def _compensated_rows(weights: Floats, inputs: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Rounds a column at a time, and lets the later columns make up for each one's error on
    `inputs` (GPTQ; Frantar et al., 2023)."""
    _, scales = rounded_rows(weights, _WEIGHT_LIMIT)
    moments = (inputs.T @ inputs).astype(np.float64)
    moments += 0.02 * moments.diagonal().mean() * np.eye(len(moments))
    spread = np.linalg.cholesky(np.linalg.inv(moments)).T
    spread = (spread / spread.diagonal()[:, None]).astype(np.float32)
    columns = np.ascontiguousarray((weights / scales[:, None]).T)
    errors = np.zeros_like(columns)
    for place in range(len(columns)):
        wanted = columns[place] - spread[:place, place] @ errors[:place]
        columns[place] = np.rint(wanted).clip(-_WEIGHT_LIMIT, _WEIGHT_LIMIT)
        errors[place] = wanted - columns[place]
    return columns.T.astype(np.int8), scales


def rounded_rows(matrix: Floats, limit: int) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers within ±limit, and each row's scale."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / limit
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


class _Graph:
    def __init__(self, inputs: Inputs, names: dict[nn.Module, str]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._inputs = inputs
        self._names = names

    def node(self, operator: str, *inputs: object, **attributes: Any) -> str:
        """Inputs are the names of earlier outputs, or constants."""
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def fused(self, operator: str, *inputs: object, **attributes: Any) -> str:
        return self.node(operator, *inputs, domain="com.microsoft", **attributes)

    def _constant(self, value: object, name: str = "") -> str:
        array = _array(value) if isinstance(value, Tensor) else np.asarray(value)
        name = name or f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def _weights(self, layer: nn.Module, **parts: object) -> list[str]:
        """Constants named after their layer, so that it can be restored from them."""
        return [self._constant(v, f"{self._names[layer]}/{part}") for part, v in parts.items()]

    def embeddings(self, tables: Any) -> str:
        whole, sizes = rounded_rows(_array(tables.word_embeddings.weight), 127)
        rows, scales = self._weights(tables.word_embeddings, rows=whole, scales=sizes[:, None])
        words = self.node("Cast", self.node("Gather", rows, "ids"), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", scales, "ids"))
        places = tables.position_embeddings.weight + tables.token_type_embeddings.weight[0]
        length = self.node("Shape", "ids", start=1)
        return self.norm(
            words, self.node("Slice", places, np.zeros(1, np.int64), length), tables.LayerNorm
        )

    def norm(self, values: str, residual: str, layer: nn.LayerNorm) -> str:
        # Not SkipLayerNormalization: its CPU kernel took a quarter of the encoder's time.
        summed = self.node("Add", values, residual)
        return self.node("LayerNormalization", summed, layer.weight, layer.bias, epsilon=layer.eps)

    def linear(self, values: str, *layers: nn.Linear) -> list[str]:
        """Layers that share an input. Its outlying channels are first evened out into the weights
        (SmoothQuant; Xiao et al., 2023), or they would use up the eight bits."""
        inputs = _array(torch.cat(self._inputs[layers[0]]))
        weights = np.concatenate([_array(layer.weight) for layer in layers])
        input_reach, weight_reach = np.abs(inputs).max(axis=0), np.abs(weights).max(axis=0)
        evening = np.maximum(input_reach, _LEAST_REACH) ** _SMOOTHING / weight_reach ** (
            1 - _SMOOTHING
        )
        inputs /= evening
        least = min(inputs.min(), 0)
        scale = np.float32((inputs.max() - least) / 255)
        zero = np.uint8(np.rint(-least / scale))
        rows, scales = _compensated_rows(weights * evening, inputs)
        parts = zip(layers, np.split(rows, len(layers)), np.split(scales, len(layers)), strict=True)
        names = [
            self._weights(layer, rows=own.T, scales=own_scales, evening=1 / evening)
            for layer, own, own_scales in parts
        ]
        quantised = self.node("QuantizeLinear", self.node("Mul", values, names[0][2]), scale, zero)
        return [
            self.fused("MatMulIntegerToFloat", quantised, own, scale, sizes, zero, "", layer.bias)
            for layer, (own, sizes, _) in zip(layers, names, strict=True)
        ]
