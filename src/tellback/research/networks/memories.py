"""What a decoder layer attends to, in each of the ways that it is run: in training, step by step, and exported."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from tellback.research.networks.layers import attend, split_heads


class Memory(Protocol):
    """Keys and values made from the source. The beams of one source share them."""

    def read(self, queries: Tensor, heads: int) -> Tensor: ...


class History(Protocol):
    """The keys and values of the tokens written so far."""

    def extend(self, queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor: ...


@dataclass
class PaddedMemory:
    keys: Tensor
    values: Tensor
    mask: Tensor

    def read(self, queries: Tensor, heads: int) -> Tensor:
        by_source = queries.reshape(len(self.keys), -1, queries.shape[-1])
        return attend(by_source, self.keys, self.values, heads, self.mask).reshape(queries.shape)

    def select(self, sources: Tensor) -> None:
        self.keys, self.values, self.mask = self.keys[sources], self.values[sources], self.mask[sources]


class WholeHistory:
    """The whole target at once, as in training."""

    def extend(self, queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
        return attend(queries, keys, values, heads, causal=True)


class GrowingHistory:
    def __init__(self) -> None:
        self.pairs: Tensor | None = None

    def extend(self, queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
        pair = torch.stack([keys, values], dim=2)
        self.pairs = pair if self.pairs is None else torch.cat([self.pairs, pair], dim=1)
        return attend(queries, self.pairs[:, :, 0], self.pairs[:, :, 1], heads)

    def select(self, rows: Tensor) -> None:
        self.pairs = None if self.pairs is None else self.pairs[rows]


class _CachedAttention(torch.autograd.Function):
    """Exports as the operator that reads and extends an int8 cache in place, each row to its own length.

    No padding enters its sums, so a row's result is the same to the bit in any batch.
    """

    @staticmethod
    def forward(_: Any, queries: Tensor, *inputs: Any) -> tuple[Tensor, Tensor, Tensor]:
        return torch.zeros_like(queries), inputs[2].clone(), inputs[3].clone()

    @staticmethod
    def symbolic(graph: Any, *inputs: Any) -> list[torch.Value]:
        *tensors, heads, beams = inputs
        absent, one = graph.op("prim::Constant"), graph.op("Constant", value_t=torch.ones(1))
        absent.setType(torch.OptionalType.ofTensor())
        tensors += [absent] * 5 + [one, one]
        options = {"num_heads_i": heads * beams, "kv_num_heads_i": heads, "kv_cache_bit_width_i": 8, "causal_i": 0}
        options |= {"k_quant_type_s": "PER_TENSOR", "v_quant_type_s": "PER_TENSOR"}
        outputs = graph.op("com.microsoft::GroupQueryAttention", *tensors, outputs=3, **options)
        return [output.setType(tensors[like].type()) for output, like in zip(outputs, (0, 3, 4), strict=True)]


class _Rounding(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, values: Tensor) -> Tensor:
        return values.round().to(torch.int8)

    @staticmethod
    def symbolic(graph: Any, values: torch.Value) -> torch.Value:
        one, zero = torch.tensor(1.0), torch.tensor(0, dtype=torch.int8)
        return graph.op("QuantizeLinear", values, graph.op("Constant", value_t=one), graph.op("Constant", value_t=zero))


def round_memory(keys: Tensor, values: Tensor, heads: int) -> tuple[Tensor, Tensor, Tensor]:
    """One source's keys and values in int8, each channel spread over the whole range, and how to undo that.

    Reading this cache takes more memory traffic than the weights do. The keys' centre is not
    needed, because it shifts all scores alike.
    """

    def rounded(states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        # ONNX Runtime reduces a matrix far faster than a batch of one.
        high, low = states[0].amax(dim=0)[None, None], states[0].amin(dim=0)[None, None]
        centre, step = (high + low) / 2, (high - low) / 254 + 1e-9
        return split_heads(_Rounding.apply((states - centre) / step), heads), step, centre

    (rounded_keys, key_step, _), (rounded_values, value_step, value_centre) = rounded(keys), rounded(values)
    return rounded_keys, rounded_values, torch.cat([key_step, value_step, value_centre], dim=1)


@dataclass
class LiveRows:
    """Runs attention, which needs every beam in its place, for a network that runs only the `live` rows.

    `stand_ins` names one of the live rows for each place.
    """

    cache: "StoredMemory | StoredHistory"
    live: Tensor | slice
    stand_ins: Tensor | slice

    def read(self, queries: Tensor, heads: int) -> Tensor:
        assert isinstance(self.cache, StoredMemory)
        return self.cache.read(queries[self.stand_ins], heads)[self.live]

    def extend(self, queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
        assert isinstance(self.cache, StoredHistory)
        return self.cache.extend(queries[self.stand_ins], keys[self.stand_ins], values[self.stand_ins], heads)[
            self.live
        ]


@dataclass
class StoredMemory:
    """The exported memory: caches of `[sources, heads, capacity, size]` from `round_memory`."""

    keys: Tensor
    values: Tensor
    scales: Tensor
    last: Tensor
    capacity: Tensor
    nothing: Tensor
    beams: int

    def read(self, queries: Tensor, heads: int) -> Tensor:
        width, size = int(queries.shape[-1]), int(queries.shape[-1]) // heads
        key_step, value_step, value_centre = self.scales.split(1, dim=1)
        if self.beams == 1:
            return self._attend(queries * key_step, heads) * value_step + value_centre
        # The beams pose as further query heads of one key head, which is how they come to share its cache.
        grouped = (queries.reshape(-1, self.beams, width) * key_step).reshape(-1, self.beams, heads, size)
        read = self._attend(grouped.transpose(1, 2).reshape(-1, 1, self.beams * width), heads)
        read = read.reshape(-1, heads, self.beams, size).transpose(1, 2).reshape(-1, self.beams, width)
        return (read * value_step + value_centre).reshape(-1, 1, width)

    def _attend(self, queries: Tensor, heads: int) -> Tensor:
        given = self.nothing, self.nothing, self.keys, self.values, self.last, self.capacity
        read, self.keys, self.values = _CachedAttention.apply(queries, *given, heads, self.beams)
        return read


@dataclass
class StoredHistory:
    """The exported history: int8 caches of `[rows, heads, capacity, size]`, on a `Calibration`'s scales."""

    keys: Tensor
    values: Tensor
    positions: Tensor
    capacity: Tensor
    scales: np.ndarray

    def extend(self, queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
        (key_centre, key_step), (value_centre, value_step) = (map(torch.tensor, pair) for pair in self.scales)
        scaled = queries * key_step, (keys - key_centre) / key_step, (values - value_centre) / value_step
        caches = self.keys, self.values, self.positions, self.capacity
        read, self.keys, self.values = _CachedAttention.apply(*scaled, *caches, heads, 1)
        return read * value_step + value_centre
