"""A shipped model back in PyTorch, so that it can be tuned with nothing to download."""

import json
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from safetensors import safe_open
from transformers import BertConfig, BertModel

from reviewlens.extraction.neural.model_folder import ENCODER
from reviewlens.training.export import OTHER_WEIGHTS
from reviewlens.training.model import Reader


def restored(folder: Path) -> Reader:
    """The int8 matrices are multiplied out again; the rest was saved beside them."""
    with safe_open(folder / OTHER_WEIGHTS, framework="pt") as saved:
        weights = {name: saved.get_tensor(name).float() for name in saved.keys()}  # noqa: SIM118
        shape = json.loads(saved.metadata()["encoder"])
    constants = {
        constant.name: torch.from_numpy(numpy_helper.to_array(constant).copy())
        for constant in onnx.load(folder / ENCODER).graph.initializer
    }
    for name in [name.removesuffix("/scales") for name in constants if name.endswith("/scales")]:
        rows, evening = constants[f"{name}/rows"].float(), constants.get(f"{name}/evening")
        matrix = rows if evening is None else rows.T * evening
        weights[f"encoder.{name}.weight"] = matrix * constants[f"{name}/scales"].reshape(-1, 1)
    config = BertConfig(
        **shape | {"attention_probs_dropout_prob": 0.0, "attn_implementation": "eager"}
    )
    reader = Reader(BertModel(config, add_pooling_layer=False))
    reader.load_state_dict(weights)
    return reader
