"""Batching sources for PyTorch, and running the shared beam search on it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from tellback.research.networks.memories import GrowingHistory
from tellback.research.networks.sbart import SBart
from tellback.research.sbart_export import candidates
from tellback.research.task import batches_by_size
from tellback.runtime.beam import Beam, Hypothesis, Search
from tellback.runtime.slots import Source

_MASKS = {
    "text_mask": "tokens",
    "node_mask": "node_tokens",
    "discourse_mask": "line_spans",
    "action_mask": "node_spans",
}
_GPU_TOKENS, _CPU_TOKENS = 120_000, 4_000
# What a source's beams add, or a batch of short ones would outgrow the memory.
_ROOM = 150


def collate(sources: Sequence[Source], device: torch.device) -> dict[str, Tensor]:
    """Pad every array with zeros, and add the masks of what is real."""
    arrays = {}
    for name in sources[0]:
        arrays[name] = np.zeros((len(sources), *np.max([source[name].shape for source in sources], axis=0)), np.int64)
        for row, source in zip(arrays[name], sources, strict=True):
            row[tuple(map(slice, source[name].shape))] = source[name]
    for mask, name in _MASKS.items():
        arrays[mask] = np.arange(arrays[name].shape[1]) < np.array([[len(source[name])] for source in sources])
    return {name: torch.from_numpy(array).to(device, non_blocking=True) for name, array in arrays.items()}


class TorchGenerator:
    """Stands in for the ONNX generator where a network is measured before its export."""

    def __init__(self, network: SBart, search: Search) -> None:
        self.network, self.search = network, search

    def generate(self, sources: Iterable[Source], on_step: Callable[[], object] = bool) -> Iterator[Hypothesis]:
        beams = self.beams(list(sources))
        on_step()
        return (beam.best() for beam in beams)

    def beams(self, sources: Sequence[Source]) -> list[Beam]:
        """Each source's finished search."""
        device = self.network.embed_tokens.weight.device
        beams: dict[int, Beam] = {}
        budget = _GPU_TOKENS if device.type == "cuda" else _CPU_TOKENS
        for batch in batches_by_size(
            range(len(sources)), lambda number: len(sources[number]["tokens"]) + _ROOM, budget
        ):
            beams |= dict(zip(batch, self._search([sources[number] for number in batch], device), strict=True))
        return [beams[number] for number in range(len(sources))]

    @torch.no_grad()
    def _search(self, sources: Sequence[Source], device: torch.device) -> list[Beam]:
        network, width = self.network, self.search.width
        memories = network.remember(collate(sources, device))
        histories = [GrowingHistory() for _ in network.decoder.blocks]
        active = beams = [Beam(self.search) for _ in sources]
        while active:
            tokens = torch.tensor([[token] for beam in active for token in beam.last_tokens], device=device)
            states = network.decode(tokens, torch.full_like(tokens, active[0].position), histories, memories)
            scores, ids = (part.cpu().numpy() for part in network.likeliest(states, candidates(width)))
            kept, parents = [], []
            for slot, beam in enumerate(active):
                rows = slice(slot * width, (slot + 1) * width)
                chosen = beam.advance(scores[rows], ids[rows])
                if not beam.done:
                    kept.append(slot)
                    parents += [rows.start + parent for parent in chosen]
            parent_rows, kept_slots = (torch.tensor(rows, dtype=torch.long, device=device) for rows in (parents, kept))
            for history in histories if parents != list(range(len(tokens))) else []:
                history.select(parent_rows)
            for memory in memories if len(kept) < len(active) else []:
                memory.select(kept_slots)
            active = [active[slot] for slot in kept]
        return beams
