"""What the trainer needs to know about a network."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from tellback.research.corpora import Record, load_split
from tellback.research.recipe import Recipe

Example = TypeVar("Example")


class Task(nn.Module, ABC):
    """A subclass loads its data and sets `network` when it is made. The trainer then moves it to the device."""

    network: Any

    def __init__(self, recipe: Recipe, corpora: Path) -> None:
        super().__init__()
        self.recipe, self.corpora = recipe, corpora

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    @abstractmethod
    def batches(self, shuffler: random.Random) -> Sequence[Any]:
        """One epoch, in whatever form `forward` takes."""

    @abstractmethod
    def forward(self, batch: Any) -> Tensor:
        """The loss."""

    @abstractmethod
    def validate(self) -> dict[str, float]:
        """Figures on validation data. The weights with the highest `score` are kept."""

    @abstractmethod
    def test(self, folder: Path) -> dict[str, Any]:
        """Final figures, from the weights as they were saved. Outputs may be written into the model folder."""

    @abstractmethod
    def export(self, folder: Path) -> dict[str, Any]:
        """Write the ONNX graphs, on the CPU, and return the settings that the runtime needs."""

    def licensed(self, records: Iterable[Record]) -> list[Record]:
        return [
            record for record in records if record.get("licence") not in self.recipe.data.get("barred_licences", [])
        ]

    def licensed_records(self, role: str) -> list[Record]:
        """The records of the splits that a key of `[data]` names, less those under `data.barred_licences`."""
        return self.licensed(record for split in self.recipe.splits(role) for record in load_split(self.corpora, split))

    def parameter_groups(self) -> list[dict[str, Any]]:
        """Groups for the optimizer; one may set an `lr` of its own."""
        return [{"params": [parameter for parameter in self.parameters() if parameter.requires_grad]}]

    def padded(self, rows: Sequence[Sequence[int]], value: int = 0) -> Tensor:
        tensors = [torch.as_tensor(row, dtype=torch.long) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=value).to(self.device, non_blocking=True)


def batches_by_size(
    examples: Sequence[Example], size: Callable[[Example], int], budget: int, shuffler: random.Random | None = None
) -> list[list[Example]]:
    """Batches of like-sized examples, each at most `budget` once padded. A shuffler varies their members and order."""
    ordered = sorted(examples, key=lambda example: size(example) * (shuffler.uniform(0.9, 1.1) if shuffler else 1))
    batches: list[list[Example]] = []
    longest = 0
    for example in ordered:
        longest = max(longest, size(example))
        if not batches or longest * (len(batches[-1]) + 1) > budget:
            batches.append([])
            longest = size(example)
        batches[-1].append(example)
    if shuffler:
        shuffler.shuffle(batches)
    return batches
