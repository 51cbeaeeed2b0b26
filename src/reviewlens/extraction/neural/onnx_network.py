"""The shipped graphs on ONNX Runtime."""

import time
from pathlib import Path

import numpy as np
import onnxruntime

from reviewlens.extraction.neural.candidates import Judgements
from reviewlens.extraction.neural.model_folder import ENCODER, JUDGE
from reviewlens.extraction.neural.windows import Floats, Ints

_CPU = "CPUExecutionProvider"
_GPUS = ("CUDAExecutionProvider", "DmlExecutionProvider")


class OnnxNetwork:
    """Each call uses one core: batches side by side are faster than one batch spread over cores."""

    batch_tokens = 512

    def __init__(self, folder: Path, cores: int) -> None:
        self._encoder = _session(folder / ENCODER, _CPU)
        self._judge = _session(folder / JUDGE, _CPU)
        for provider in set(_GPUS).intersection(onnxruntime.get_available_providers()):
            on_gpu = _session(folder / ENCODER, provider)
            if _seconds_per_batch(on_gpu) < _seconds_per_batch(self._encoder) / cores:
                self._encoder = on_gpu

    def encode(self, ids: Ints) -> tuple[Floats, Floats]:
        states, chances = self._encoder.run(None, {"ids": ids})
        return states, chances

    def judge(self, states: Floats, features: Ints, opinions: Ints, pairs: Ints) -> Judgements:
        # Two spare rows each: ONNX Runtime rejects empty inputs, and sums in another order for one.
        spare = np.zeros((2, 2), dtype=np.int64)
        spans = {"features": features, "opinions": opinions, "pairs": pairs}
        inputs = {name: np.concatenate([rows, spare]) for name, rows in spans.items()}
        outputs = self._judge.run(None, {"states": states, **inputs})
        return Judgements(*(output[: -len(spare)] for output in outputs))


def _session(path: Path, provider: str) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it plans per shape, and few batches share one
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        str(path), options, providers=[provider], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _seconds_per_batch(session: onnxruntime.InferenceSession) -> float:
    inputs = {"ids": np.ones((8, 64), dtype=np.int64)}
    session.run(None, inputs)
    start = time.perf_counter()
    session.run(None, inputs)
    return time.perf_counter() - start
