"""S-BART on ONNX Runtime: many sources decoded together, each leaving the batch when it is done."""

import mmap
from collections.abc import Callable, Iterable, Iterator
from math import prod
from typing import Any, Protocol

import numpy as np
from onnxruntime import IOBinding

from tellback.runtime.beam import Beam, Hypothesis, Search
from tellback.runtime.store import Model

MAX_SOURCE_TOKENS = 1024
Source = dict[str, np.ndarray]
# Matrix products gain little beyond this many rows, and every row costs memory.
_ROWS = 48
_MOST_SOURCES = 12


class Generator(Protocol):
    def generate(self, sources: Iterable[Source], on_step: Callable[[], object] = bool) -> Iterator[Hypothesis]:
        """Each source's best hypothesis, in the order of the sources, which are drawn as they are needed."""


def _lazy_zeros(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """NumPy would ask for huge pages, which make the unused ends of a cache take up memory too."""
    return np.frombuffer(mmap.mmap(-1, prod(shape) * np.dtype(dtype).itemsize), dtype).reshape(shape)


class _Memory:
    """What the encoder made of one part of the sources (text or a graph), for each layer that reads it."""

    def __init__(self, name: str, sources: int, *, readers: int, heads: int, size: int) -> None:
        self.name = name
        self.pairs = _lazy_zeros((readers, 2, sources, heads, MAX_SOURCE_TOKENS, size), np.int8)
        self.scales = np.zeros((readers, sources, 3, heads * size), np.float32)
        self.last = np.zeros(sources, np.int32)

    def put(self, slot: int, encoded: dict[str, np.ndarray]) -> None:
        for reader in range(len(self.pairs)):
            keys, values, scales = (encoded[f"{self.name}_{part}_{reader}"][0] for part in ("keys", "values", "scales"))
            length = keys.shape[1]
            self.pairs[reader, :, slot, :, :length] = keys, values
            self.scales[reader, slot], self.last[slot] = scales, length - 1

    def move(self, old: int, new: int) -> None:
        length = self.last[old] + 1
        self.pairs[:, :, new, :, :length] = self.pairs[:, :, old, :, :length]
        self.scales[:, new], self.last[new] = self.scales[:, old], self.last[old]

    def bind(self, binding: IOBinding, sources: int) -> None:
        _bind_caches(binding, self.name, self.pairs[:, :, :sources])
        _bind(binding, f"{self.name}_last", self.last[:sources])
        _bind(binding, f"{self.name}_nothing", self.scales[0, :sources, :0])
        for reader, scales in enumerate(self.scales):
            _bind(binding, f"{self.name}_scales_{reader}", scales[:sources])


def _bind(binding: IOBinding, name: str, array: np.ndarray, *, also_output: bool = False) -> None:
    place = "cpu", 0, array.dtype, array.shape, array.ctypes.data
    binding.bind_input(name, *place)
    if also_output:
        binding.bind_output(f"new_{name}", *place)


def _bind_caches(binding: IOBinding, name: str, pairs: np.ndarray) -> None:
    """Input and output share their memory, so no step copies a cache."""
    for reader, (keys, values) in enumerate(pairs):
        _bind(binding, f"{name}_keys_{reader}", keys, also_output=True)
        _bind(binding, f"{name}_values_{reader}", values, also_output=True)


class _Batch:
    """The decoder's state for up to `slots` sources, which always fill the first slots."""

    def __init__(self, decoder: Any, layout: dict[str, dict[str, int]], search: Search) -> None:
        self.decoder, self.width = decoder, search.width
        self.slots = max(1, min(_MOST_SOURCES, _ROWS // search.width))
        self.memories = [_Memory(name, self.slots, **sizes) for name, sizes in layout.items()]
        text, rows, steps = layout["text"], self.slots * search.width, search.max_length + len(search.prefix)
        self.history = _lazy_zeros((text["readers"], 2, rows, text["heads"], steps, text["size"]), np.float32)
        self.tokens, self.positions = np.zeros(rows, np.int64), np.zeros(rows, np.int32)
        self.capacities = {"history_capacity": np.array(steps, np.int32)}
        self.capacities["memory_capacity"] = np.array(MAX_SOURCE_TOKENS, np.int32)
        self.bindings: dict[int, IOBinding] = {}

    def put(self, slot: int, encoded: dict[str, np.ndarray]) -> None:
        for memory in self.memories:
            memory.put(slot, encoded)

    def move(self, old: int, new: int, steps: int) -> None:
        for memory in self.memories:
            memory.move(old, new)
        for beam in range(self.width):
            self.copy_history(old * self.width + beam, new * self.width + beam, slice(steps))

    def copy_history(self, old_row: int, new_row: int, steps: slice) -> None:
        self.history[:, :, new_row, :, steps] = self.history[:, :, old_row, :, steps]

    def advance(self, beams: list[Beam]) -> None:
        rows = len(beams) * self.width
        self.tokens[:rows] = [token for beam in beams for token in beam.last_tokens]
        self.positions[:rows] = [beam.position for beam in beams for _ in range(self.width)]
        binding = self._binding(len(beams))
        self.decoder.run_with_iobinding(binding)
        scores, tokens = (output.numpy().reshape(len(beams), self.width, -1) for output in binding.get_outputs()[:2])
        for slot, beam in enumerate(beams):
            before, first = beam.rows, slot * self.width
            for row, parent in enumerate(beam.advance(scores[slot], tokens[slot])):
                if row != parent and not beam.done:
                    # Up to where the two rows' tokens part, their histories are already the same.
                    shared = next((i for i, token in enumerate(before[row]) if token != before[parent][i]), None)
                    if shared is not None:
                        self.copy_history(first + parent, first + row, slice(shared, len(before[row])))

    def _binding(self, sources: int) -> IOBinding:
        if sources not in self.bindings:
            binding = self.bindings[sources] = self.decoder.io_binding()
            rows = sources * self.width
            binding.bind_output("log_probabilities")
            binding.bind_output("next_tokens")
            _bind(binding, "tokens", self.tokens[:rows])
            _bind(binding, "positions", self.positions[:rows])
            for name, array in self.capacities.items():
                _bind(binding, name, array)
            _bind_caches(binding, "history", self.history[:, :, :rows])
            for memory in self.memories:
                memory.bind(binding, sources)
        return self.bindings[sources]


class OnnxGenerator:
    """Safe to share between threads: each call keeps its own state."""

    def __init__(self, model: Model, search: Search) -> None:
        self._encoder, self._decoder = model.session("encoder"), model.session("decoder")
        self._inputs = [value.name for value in self._encoder.get_inputs()]
        self._outputs = [value.name for value in self._encoder.get_outputs()]
        self._layout, self._search = model.settings["memories"], search

    def generate(self, sources: Iterable[Source], on_step: Callable[[], object] = bool) -> Iterator[Hypothesis]:
        batch, waiting = _Batch(self._decoder, self._layout, self._search), enumerate(sources)
        active: list[tuple[int, Beam]] = []
        finished: dict[int, Hypothesis] = {}
        due = 0
        while True:
            for slot in reversed(range(len(active))):
                number, beam = active[slot]
                if beam.done:
                    finished[number] = beam.best()
                    last = active.pop()
                    if slot < len(active):
                        batch.move(len(active), slot, last[1].position)
                        active[slot] = last
            while due in finished:
                yield finished.pop(due)
                due += 1
            while len(active) < batch.slots and (entry := next(waiting, None)):
                batch.put(len(active), self._encode(entry[1]))
                active.append((entry[0], Beam(self._search)))
                on_step()
            if not active:
                return
            batch.advance([beam for _, beam in active])
            on_step()

    def _encode(self, source: Source) -> dict[str, np.ndarray]:
        """One source at a time: it has rows enough for fast products, and needs no padding."""
        arrays = self._encoder.run(self._outputs, {name: source[name][None] for name in self._inputs})
        return dict(zip(self._outputs, arrays, strict=True))
