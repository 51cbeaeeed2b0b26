"""The training loop: seeded, and resumable from its last checkpoint."""

import logging
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from reviewlens.files import replacing
from reviewlens.training.lessons import Lesson
from reviewlens.training.loss import batch_loss
from reviewlens.training.model import Reader

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 300
_WARM_UP = 0.06


@dataclass(frozen=True, slots=True)
class Pace:
    rate: float
    """The learning rate of the encoder's top layer."""
    layer_decay: float = 0.9
    head_rate: float = 1e-3
    batch_tokens: int = 800
    frozen_layers: int = 0


def fit(
    reader: Reader, epochs: Sequence[Sequence[Lesson]], pace: Pace, checkpoint: Path, seed: int
) -> None:
    """Train in place, going on from `checkpoint` if it exists. A finished one is only loaded."""
    shuffler = random.Random(seed)
    batches = [batch for epoch in epochs for batch in _batches(epoch, pace.batch_tokens, shuffler)]
    reader.to("cuda" if torch.cuda.is_available() else "cpu").train()
    optimizer = torch.optim.AdamW(_parameter_groups(reader, pace), betas=(0.9, 0.98), fused=True)
    rates = [group["lr"] for group in optimizer.param_groups]
    first = _restore(checkpoint, reader, optimizer) if checkpoint.exists() else 0
    if first and not optimizer.state:
        return
    saved_at, losses = time.monotonic(), []
    for step in range(first, len(batches)):
        torch.manual_seed(seed + step)
        done = (step + 0.5) / len(batches)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        loss = batch_loss(reader, batches[step]) / pace.batch_tokens
        loss.backward()
        torch.nn.utils.clip_grad_norm_(reader.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if len(losses) == 100:
            log.info(
                "%s: step %d of %d, loss %.3f",
                checkpoint.stem,
                step + 1,
                len(batches),
                sum(losses) / 100,
            )
            losses = []
        if step + 1 == len(batches) or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            _save(checkpoint, reader, optimizer if step + 1 < len(batches) else None, step + 1)
            saved_at = time.monotonic()


def _batches(lessons: Sequence[Lesson], tokens: int, shuffler: random.Random) -> list[list[Lesson]]:
    """Lessons of about the same length together, the batches in random order."""
    batches: list[list[Lesson]] = [[]]
    longest = 0
    for lesson in sorted(lessons, key=lambda item: len(item.window.ids) + 6 * shuffler.random()):
        longest = max(longest, len(lesson.window.ids))
        if batches[-1] and longest * (len(batches[-1]) + 1) > tokens:
            batches.append([])
            longest = len(lesson.window.ids)
        batches[-1].append(lesson)
    shuffler.shuffle(batches)
    return batches


def _parameter_groups(reader: Reader, pace: Pace) -> list[dict[str, object]]:
    """Word embeddings stay as pretrained, so that words never seen in training keep their place."""
    layers = list(reader.encoder.encoder.layer)  # type: ignore[union-attr,arg-type]
    reader.encoder.requires_grad_(False)
    heads = [parameter for parameter in reader.parameters() if parameter.requires_grad]
    groups: list[dict[str, object]] = [{"params": heads, "lr": pace.head_rate}]
    for depth, layer in enumerate(reversed(layers[pace.frozen_layers :])):
        rate = pace.rate * pace.layer_decay**depth
        groups.append({"params": list(layer.requires_grad_().parameters()), "lr": rate})
    return groups


def _save(path: Path, reader: Reader, optimizer: torch.optim.Optimizer | None, step: int) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in reader.state_dict().items()}
    for index, state in (optimizer.state_dict()["state"] if optimizer else {}).items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in state.items()}
    with replacing(path) as partial:
        save_file(tensors, partial, metadata={"step": str(step)})


def _restore(path: Path, reader: Reader, optimizer: torch.optim.Optimizer) -> int:
    weights, state = {}, optimizer.state_dict()
    with safe_open(path, framework="pt") as saved:
        for key in saved.keys():  # noqa: SIM118
            owner, *place = key.split("/")
            if owner == "model":
                weights[place[0]] = saved.get_tensor(key)
            else:
                state["state"].setdefault(int(place[0]), {})[place[1]] = saved.get_tensor(key)
        step = int(saved.metadata()["step"])
    reader.load_state_dict(weights)
    optimizer.load_state_dict(state)
    return step
