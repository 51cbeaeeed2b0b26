"""The training loop: seeded, and resumable from its last checkpoint."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.utils.data import DataLoader

from reviewlens.files import replacing
from reviewlens.training.batches import Batches
from reviewlens.training.lessons import Example
from reviewlens.training.loss import batch_loss
from reviewlens.training.model import DEVICE, Reader

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 300
_WARM_UP = 0.06
_LOGGED_STEPS = 100
_WORKERS = 3 if DEVICE == "cuda" else 0
"""Processes that prepare batches, so that a GPU need not wait."""


@dataclass(frozen=True, slots=True)
class Pace:
    rate: float
    """The learning rate of the encoder's top layer."""
    layer_decay: float = 0.9
    head_rate: float = 1e-3
    batch_tokens: int = 800
    frozen_layers: int = 0


def fit(
    reader: Reader,
    tokenizer: Tokenizer,
    window: int,
    epochs: Sequence[Sequence[Example]],
    pace: Pace,
    checkpoint: Path,
    seed: int,
) -> None:
    batches = Batches(epochs, tokenizer, window, pace.batch_tokens, seed)
    loss_of = partial(batch_loss, reader, tokens=pace.batch_tokens)
    descend(reader, _parameter_groups(reader, pace), batches, loss_of, checkpoint, seed)


def descend(
    model: nn.Module,
    groups: list[dict[str, Any]],
    batches: Any,
    loss_of: Callable[[Any], Tensor],
    checkpoint: Path,
    seed: int,
) -> None:
    """Train in place, going on from `checkpoint` if it exists. A finished one is only loaded."""
    model.to(DEVICE).train()
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    rates = [group["lr"] for group in optimizer.param_groups]
    first = _restore(checkpoint, model, optimizer) if checkpoint.exists() else 0
    if first and not optimizer.state:
        return
    steps = range(first, len(batches))
    loader = DataLoader(batches, batch_size=None, sampler=steps, num_workers=_WORKERS)
    saved_at, losses = time.monotonic(), []
    for step, batch in zip(steps, loader, strict=True):
        torch.manual_seed(seed + step)
        done = (step + 0.5) / len(batches)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        loss = loss_of(_on_device(batch))
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.detach())
        if len(losses) == _LOGGED_STEPS:
            mean, losses = torch.stack(losses).mean().item(), []
            log.info("%s: step %d of %d, loss %.3f", checkpoint.stem, step + 1, len(batches), mean)
        if step + 1 == len(batches) or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            _save(checkpoint, model, optimizer if step + 1 < len(batches) else None, step + 1)
            saved_at = time.monotonic()


def _on_device(batch: Any) -> Any:
    return batch.to(DEVICE) if isinstance(batch, Tensor) else batch._make(map(_on_device, batch))


def _parameter_groups(reader: Reader, pace: Pace) -> list[dict[str, Any]]:
    """Word embeddings stay as pretrained, so that words never seen in training keep their place."""
    layers = list(reader.encoder.encoder.layer)  # type: ignore[union-attr,arg-type]
    reader.encoder.requires_grad_(False)
    heads = [parameter for parameter in reader.parameters() if parameter.requires_grad]
    groups: list[dict[str, Any]] = [{"params": heads, "lr": pace.head_rate}]
    for depth, layer in enumerate(reversed(layers[pace.frozen_layers :])):
        rate = pace.rate * pace.layer_decay**depth
        groups.append({"params": list(layer.requires_grad_().parameters()), "lr": rate})
    return groups


def _save(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer | None, step: int) -> None:
    # Copies, since a file cannot hold two names for one tensor.
    tensors = {f"model/{name}": tensor.clone() for name, tensor in model.state_dict().items()}
    for index, state in (optimizer.state_dict()["state"] if optimizer else {}).items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in state.items()}
    with replacing(path) as unfinished:
        save_file(tensors, unfinished, metadata={"step": str(step)})


def _restore(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    weights, state = {}, optimizer.state_dict()
    with safe_open(path, framework="pt") as saved:
        for key in saved.keys():  # noqa: SIM118
            owner, *place = key.split("/")
            if owner == "model":
                weights[place[0]] = saved.get_tensor(key)
            else:
                state["state"].setdefault(int(place[0]), {})[place[1]] = saved.get_tensor(key)
        step = int(saved.metadata()["step"])
    model.load_state_dict(weights)
    optimizer.load_state_dict(state)
    return step
