"""The decoder's caches for a batch of sources, which ONNX Runtime reads and extends in place."""

import mmap
from collections.abc import Mapping, Sequence
from math import prod

import numpy as np
from onnxruntime import InferenceSession, IOBinding

from tellback.runtime.beam import Beam, Search

MAX_SOURCE_TOKENS = 1024
Source = dict[str, np.ndarray]
# For each memory, the number of its `readers`, of their `heads`, and a head's `size`.
Layout = Mapping[str, Mapping[str, int]]
_PAD = 1


def _lazy_zeros(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """NumPy would ask for huge pages, which make the unused ends of a cache take up memory too."""
    pages = mmap.mmap(-1, prod(shape) * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, dtype).reshape(shape)


def _bind(binding: IOBinding, name: str, array: np.ndarray, *, also_output: bool = False) -> None:
    place = "cpu", 0, array.dtype, array.shape, array.ctypes.data
    binding.bind_input(name, *place)
    if also_output:
        binding.bind_output(f"new_{name}", *place)


class _Cache:
    """Keys and values of `[rows, heads, capacity, size]` for each layer that reads them."""

    def __init__(self, name: str, sizes: Mapping[str, int], rows: int, capacity: int, dtype: type) -> None:
        self.name = name
        self.pairs = _lazy_zeros((sizes["readers"], 2, rows, sizes["heads"], capacity, sizes["size"]), dtype)

    def copy(self, old: int, new: int, positions: slice) -> None:
        self.pairs[:, :, new, :, positions] = self.pairs[:, :, old, :, positions]

    def bind(self, binding: IOBinding, rows: int) -> None:
        """Input and output share their memory, so no step copies a cache."""
        for reader, (keys, values) in enumerate(self.pairs):
            _bind(binding, f"{self.name}_keys_{reader}", keys[:rows], also_output=True)
            _bind(binding, f"{self.name}_values_{reader}", values[:rows], also_output=True)


class _Memory(_Cache):
    """What the encoder made of one part of the sources: their text, or a graph."""

    def __init__(self, name: str, sizes: Mapping[str, int], sources: int) -> None:
        super().__init__(name, sizes, sources, MAX_SOURCE_TOKENS, np.int8)
        self.scales = np.zeros((sizes["readers"], sources, 3, sizes["heads"] * sizes["size"]), np.float32)
        self.last = np.zeros(sources, np.int32)

    def put(self, slot: int, encoded: Mapping[str, np.ndarray]) -> None:
        for reader, pair in enumerate(self.pairs):
            keys, values, scales = (encoded[f"{self.name}_{part}_{reader}"][0] for part in ("keys", "values", "scales"))
            length = keys.shape[1]
            pair[0, slot, :, :length], pair[1, slot, :, :length] = keys, values
            self.scales[reader, slot], self.last[slot] = scales, length - 1

    def move(self, old: int, new: int) -> None:
        self.copy(old, new, slice(self.last[old] + 1))
        self.scales[:, new], self.last[new] = self.scales[:, old], self.last[old]

    def bind(self, binding: IOBinding, rows: int) -> None:
        super().bind(binding, rows)
        _bind(binding, f"{self.name}_last", self.last[:rows])
        _bind(binding, f"{self.name}_nothing", self.scales[0, :rows, :0])
        for reader, scales in enumerate(self.scales):
            _bind(binding, f"{self.name}_scales_{reader}", scales[:rows])


class Slots:
    """Searches that take their steps together. They always fill the first slots, each with a row for every beam."""

    def __init__(self, sessions: Sequence[InferenceSession], layout: Layout, search: Search, count: int) -> None:
        (self._encoder, self._decoder), self._width, self._count = sessions, search.width, count
        self._inputs = {value.name: value.type for value in self._decoder.get_inputs()}
        rows, steps = count * search.width, search.max_length + len(search.prefix)
        self._memories = [_Memory(name, sizes, count) for name, sizes in layout.items()]
        # Folders of version 1 keep their history in float.
        dtype = np.float32 if self._inputs["history_keys_0"] == "tensor(float)" else np.int8
        self._history = _Cache("history", layout["text"], rows, steps, dtype)
        self._tokens, self._positions = np.zeros(rows, np.int64), np.zeros(rows, np.int32)
        self._capacities = {"history": np.array(steps, np.int32), "memory": np.array(MAX_SOURCE_TOKENS, np.int32)}
        self._bindings: dict[int, IOBinding] = {}
        self._rare_tokens: dict[Beam, np.ndarray] = {}
        self.beams: list[Beam] = []

    @property
    def full(self) -> bool:
        return len(self.beams) == self._count

    def admit(self, source: Source, beam: Beam) -> None:
        """One source is encoded at a time: it has rows enough for fast products, and needs no padding."""
        arrays = self._encoder.run(None, {value.name: source[value.name][None] for value in self._encoder.get_inputs()})
        encoded = {value.name: array for value, array in zip(self._encoder.get_outputs(), arrays, strict=True)}
        if "rare_tokens" in self._inputs:
            self._rare_tokens[beam] = source["rare_tokens"]
        for memory in self._memories:
            memory.put(len(self.beams), encoded)
        self.beams.append(beam)

    def advance(self) -> None:
        """One token more for every search. Those that are done leave."""
        scores, tokens = (output.reshape(len(self.beams), self._width, -1) for output in self._run())
        for slot, beam in enumerate(self.beams):
            held = [row if live else () for row, live in zip(beam.rows, beam.live, strict=True)]
            first = slot * self._width
            for row, parent in enumerate(beam.advance(scores[slot], tokens[slot])):
                if row != parent and not beam.done:
                    unshared = slice(_shared_length(held[row], held[parent]), len(held[parent]))
                    self._history.copy(first + parent, first + row, unshared)
        for slot in reversed(range(len(self.beams))):
            if self.beams[slot].done:
                self._vacate(slot)

    def _run(self) -> list[np.ndarray]:
        live = np.concatenate([beam.live for beam in self.beams])
        self._tokens[: len(live)] = [token for beam in self.beams for token in beam.last_tokens]
        self._positions[: len(live)] = np.repeat([beam.position for beam in self.beams], self._width) * live
        binding = self._binding(len(self.beams))
        if "live" in self._inputs:
            binding.bind_cpu_input("live", np.flatnonzero(live))
            binding.bind_cpu_input("stand_ins", np.maximum(live.cumsum() - 1, 0))
        if self._rare_tokens:
            binding.bind_cpu_input("rare_tokens", _padded([self._rare_tokens[beam] for beam in self.beams]))
        self._decoder.run_with_iobinding(binding)
        outputs = binding.get_outputs_as_ortvaluevector()
        return [outputs[0].numpy(), outputs[1].numpy()]

    def _vacate(self, slot: int) -> None:
        self._rare_tokens.pop(self.beams[slot], None)
        moved = self.beams.pop()
        if slot < (last := len(self.beams)):
            self.beams[slot] = moved
            for memory in self._memories:
                memory.move(last, slot)
            for row in np.flatnonzero(moved.live).tolist():
                self._history.copy(last * self._width + row, slot * self._width + row, slice(moved.position))

    def _binding(self, sources: int) -> IOBinding:
        if sources not in self._bindings:
            binding = self._bindings[sources] = self._decoder.io_binding()
            rows = sources * self._width
            binding.bind_output("log_probabilities")
            binding.bind_output("next_tokens")
            _bind(binding, "tokens", self._tokens[:rows])
            _bind(binding, "positions", self._positions[:rows])
            for name, capacity in self._capacities.items():
                _bind(binding, f"{name}_capacity", capacity)
            self._history.bind(binding, rows)
            for memory in self._memories:
                memory.bind(binding, sources)
        return self._bindings[sources]


def _padded(rows: Sequence[np.ndarray]) -> np.ndarray:
    """Whole blocks of vector lanes, so that padding changes no bit of a row's sums."""
    padded = np.full((len(rows), (max(map(len, rows)) // 32 + 1) * 32), _PAD)
    for into, row in zip(padded, rows, strict=True):
        into[: len(row)] = row
    return padded


def _shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    """Up to where two rows' tokens part, their histories are already the same."""
    return next((at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other), len(first))
