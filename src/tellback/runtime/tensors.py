"""Our own weights on disk, and their merger with a base."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from tellback.runtime.bases import BaseWeights

ADAPTER_SCALE = 2.0
_SCALE = ":scale"
_SMALLEST_INT8 = 4096


def round_rows(matrix: np.ndarray, peaks: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Round to int8 with one scale a row, which puts the row's peak at 127."""
    peaks = np.abs(matrix).max(axis=-1) if peaks is None else peaks
    scales = np.maximum(peaks, 1e-12).astype(np.float32) / 127
    return np.rint(matrix / scales[..., None]).astype(np.int8), scales


def save_tensors(tensors: Mapping[str, np.ndarray], path: Path) -> None:
    """Store large matrices in int8 and all other fractions in float16."""
    stored = {}
    for name, tensor in tensors.items():
        if tensor.dtype.kind != "f":
            stored[name] = tensor
        elif tensor.ndim >= 2 and tensor.size >= _SMALLEST_INT8:
            # The long side shares a scale, which keeps the scales few.
            tall = tensor.ndim == 2 and tensor.shape[1] <= 64 < tensor.shape[0] and name.endswith("lora_B")
            rounded, scales = round_rows(tensor.T if tall else tensor)
            stored[name] = rounded.T if tall else rounded
            stored[name + _SCALE] = scales[None] if tall else scales[..., None]
        else:
            stored[name] = tensor.astype(np.float16)
    path.write_bytes(save({name: np.asarray(tensor, order="C") for name, tensor in stored.items()}))


def load_tensors(path: Path) -> dict[str, np.ndarray]:
    stored = load_file(path)
    tensors = {}
    for name, tensor in stored.items():
        if name + _SCALE in stored:
            tensors[name] = tensor * stored[name + _SCALE]
        elif not name.endswith(_SCALE):
            tensors[name] = tensor.astype(np.float32) if tensor.dtype.kind == "f" else tensor
    return tensors


class MergedWeights:
    """A network's weights by name: ours where we trained them, else the base's plus our adapter."""

    def __init__(self, path: Path, base: str | None, prefix: str) -> None:
        self._ours = load_tensors(path)
        self._base: Mapping[str, np.ndarray] = BaseWeights(base) if base else {}
        self._prefix = prefix

    def __getitem__(self, name: str) -> np.ndarray:
        if name in self._ours:
            return self._ours[name]
        weight = self._base[name.removeprefix(self._prefix)]
        layer = name.removesuffix(".weight")
        if f"{layer}.lora_A" in self._ours:
            return weight + (ADAPTER_SCALE * self._ours[f"{layer}.lora_B"]) @ self._ours[f"{layer}.lora_A"]
        return weight
