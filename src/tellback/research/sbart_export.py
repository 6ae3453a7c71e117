"""S-BART as two ONNX graphs: the encoder for one source, and one decoder step for many."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from tellback.research.calibration import Calibration
from tellback.research.export import export_graph
from tellback.research.networks.memories import LiveRows, StoredHistory, StoredMemory, round_memory
from tellback.research.networks.sbart import SBart
from tellback.research.networks.shortlist import likeliest_listed
from tellback.runtime.slots import Source

_PARTS = ("keys", "values", "scales")


def candidates(beams: int) -> int:
    """How many next tokens a row offers: enough to fill the beam though some end or are forbidden."""
    return 2 * beams + 2


def export_sbart(
    network: SBart,
    example: Source,
    beams: int,
    folder: Path,
    calibration: Calibration,
    *,
    common: list[int] | None = None,
) -> dict[str, dict[str, int]]:
    """Write both graphs, and return the sizes of the memories that pass between them.

    With `common` tokens, the decoder writes only those and its source's `rare_tokens`.
    """
    layout = {}
    for name, number, reader in _numbered_readers(network):
        size = reader.k_proj.weight.shape[0] // reader.heads
        layout[name] = {"readers": number + 1, "heads": reader.heads, "size": size}
    _export_encoder(network, example, folder / "encoder.onnx")
    _export_decoder(network, layout, beams, folder / "decoder.onnx", calibration, common)
    return layout


def _numbered_readers(network: SBart) -> Iterator[tuple[str, int, Any]]:
    seen: Counter[str] = Counter()
    for name, reader in network.readers():
        yield name, seen[name], reader
        seen[name] += 1


def _export_encoder(network: SBart, example: Source, path: Path) -> None:
    def encode(*arrays: Tensor) -> list[Tensor]:
        states = network.encode(dict(zip(example, arrays, strict=True)))
        return [
            part
            for name, reader in network.readers()
            for part in round_memory(reader.k_proj(states[name]), reader.v_proj(states[name]), reader.heads)
        ]

    outputs = [f"{name}_{part}_{number}" for name, number, _ in _numbered_readers(network) for part in _PARTS]
    export_graph(network, encode, {name: torch.tensor(array)[None] for name, array in example.items()}, outputs, path)


def _export_decoder(
    network: SBart,
    layout: dict[str, dict[str, int]],
    beams: int,
    path: Path,
    calibration: Calibration,
    common: list[int] | None,
) -> None:
    sources, steps, text = 2, 3, layout["text"]
    inputs = {
        "tokens": torch.zeros(sources * beams, dtype=torch.long),
        "positions": torch.zeros(sources * beams, dtype=torch.int32),
        "history_capacity": torch.tensor(steps, dtype=torch.int32),
        "memory_capacity": torch.tensor(steps, dtype=torch.int32),
        "rare_tokens": torch.zeros(sources, steps, dtype=torch.long),
    }
    if beams > 1:
        inputs |= {"live": torch.arange(steps), "stand_ins": torch.zeros(sources * beams, dtype=torch.long)}
    caches = [("history", number) for number in range(text["readers"])]
    caches += [(name, number) for name, number, _ in _numbered_readers(network)]
    for name, number in caches:
        heads, size = (layout.get(name, text)[key] for key in ("heads", "size"))
        shape = sources * beams if name == "history" else sources, heads, steps, size
        inputs |= {f"{name}_{part}_{number}": torch.zeros(shape, dtype=torch.int8) for part in _PARTS[:2]}
        if name != "history":
            inputs[f"{name}_scales_{number}"] = torch.zeros(sources, 3, heads * size)
            inputs[f"{name}_last"] = torch.zeros(sources, dtype=torch.int32)
            inputs[f"{name}_nothing"] = torch.zeros(sources, 0, heads * size)

    def step(*arrays: Tensor) -> list[Tensor]:
        given = dict(zip(inputs, arrays, strict=True))
        histories, memories = [], []
        for name, number in caches:
            pair = given[f"{name}_keys_{number}"], given[f"{name}_values_{number}"]
            if name == "history":
                scales = calibration.history_scales[number]
                histories.append(StoredHistory(*pair, given["positions"], given["history_capacity"], scales))
            else:
                bounds = given[f"{name}_last"], given["memory_capacity"], given[f"{name}_nothing"]
                memories.append(StoredMemory(*pair, given[f"{name}_scales_{number}"], *bounds, beams))
        live, stand_ins = (given.get(name, slice(None)) for name in ("live", "stand_ins"))
        stored: list[StoredHistory | StoredMemory] = [*histories, *memories]
        readers = [LiveRows(cache, live, stand_ins) for cache in stored]
        tokens, positions = given["tokens"][live, None], given["positions"].long()[live, None]
        states = network.decode(tokens, positions, readers[: len(histories)], readers[len(histories) :])
        if common:
            rare = given["rare_tokens"]
            best = [*likeliest_listed(network.embed_tokens, states, stand_ins, common, rare, candidates(beams))]
        else:
            best = [part[stand_ins] for part in network.likeliest(states, candidates(beams))]
        return [*best, *(part for cache in stored for part in (cache.keys, cache.values))]

    outputs = ["log_probabilities", "next_tokens"]
    outputs += [f"new_{name}_{part}_{number}" for name, number in caches for part in _PARTS[:2]]
    export_graph(network, step, inputs, outputs, path, outliers=calibration.outliers)
