"""An item's worth: learnt from judged drafts, and from the lines that people's own minutes of a meeting cite."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tellback.conversation import Conversation
from tellback.research.corpora import Record, require_fields
from tellback.research.labels import load_labels, restored, utterances_of
from tellback.research.recipe import Recipe
from tellback.research.scoring import roc_auc
from tellback.research.task import Task
from tellback.structure.lines import split_lines
from tellback.summarize.words import stem, words
from tellback.summarize.worth import features, statement

_ORIGINS = ("judged", "minuted")
_SHORTEST_LINE = 10
_DATA_KEYS = ("background", "judged", "barred_licences", "fewest_sources", "fewest_examples", "shares", "batch_size")


@dataclass(frozen=True, slots=True)
class Example:
    """`origin` indexes `_ORIGINS`, and `target` runs from 0 to 1."""

    features: list[str]
    origin: int
    target: float


class Linear(nn.Module):
    """Only `weights` is used to write minutes. `own` takes up what holds for one origin alone, such as its lengths."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.weights, self.own = nn.Parameter(torch.zeros(size)), nn.Parameter(torch.zeros(len(_ORIGINS), size))
        self.bias = nn.Parameter(torch.zeros(len(_ORIGINS)))


class WorthTask(Task):
    network: Linear

    def __init__(self, recipe: Recipe, corpora: Path) -> None:
        super().__init__(recipe, corpora)
        recipe.check_data_keys(*_DATA_KEYS)
        self.labels = load_labels(recipe.data["judged"])
        passages = self.licensed_records("background")
        require_fields(passages, "source")
        self.rarity = _rarity(passages, fewest_sources=recipe.data["fewest_sources"])
        self.training_examples, self.validation_examples = self._examples("train"), self._examples("validation")
        counts = Counter(feature for example in self.training_examples for feature in example.features)
        kept = sorted(feature for feature, count in counts.items() if count >= recipe.data["fewest_examples"])
        self.places = {feature: place for place, feature in enumerate(kept)}
        self.network = Linear(len(kept))
        penalties = recipe.network["penalties"]
        self.penalties = torch.tensor([penalties["counts" if " > " in feature else "words"] for feature in kept])

    def _examples(self, role: str) -> list[Example]:
        return [example for record in self.licensed_records(role) for example in self._examples_of(record)]

    def _examples_of(self, record: Record) -> Iterator[Example]:
        utterances = utterances_of(record)
        for item in self.labels.get(record["id"], []):
            said = statement(restored(item, utterances).text, (utterance.speaker for utterance in utterances))
            yield Example(features(said, self.rarity), 0, (item["worth"] - 1) / 2)
        if "extractive" in record:
            cited = {index for items in record["minutes"].values() for item in items for index in item["evidence"]}
            lines = split_lines(Conversation("", utterances))
            for line, origins in zip(lines.conversation.utterances, lines.origins, strict=True):
                if len(line.text.split()) >= _SHORTEST_LINE:
                    yield Example(features(line.text, self.rarity), 1, float(not cited.isdisjoint(origins)))

    def batches(self, shuffler: random.Random) -> list[list[Example]]:
        shares, size = self.recipe.data["shares"], self.recipe.data["batch_size"]
        drawn = [e for e in self.training_examples if shuffler.random() < shares[_ORIGINS[e.origin]]]
        shuffler.shuffle(drawn)
        return [drawn[first : first + size] for first in range(0, len(drawn), size)]

    def _places(self, batch: Sequence[Example]) -> Tensor:
        return self.padded([[self.places[f] for f in example.features if f in self.places] for example in batch], -1)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        network, places = self.network, self._places(batch)
        origins, targets = (torch.tensor([getattr(e, name) for e in batch]) for name in ("origin", "target"))
        weights = network.weights[places] + network.own[origins[:, None], places]
        odds = (weights * (places >= 0)).sum(dim=1) + network.bias[origins]
        penalty = (self.penalties.to(self.device) * (network.weights.square() + network.own.square().sum(dim=0))).sum()
        return functional.binary_cross_entropy_with_logits(odds, targets.to(self.device)) + penalty

    def validate(self) -> dict[str, float]:
        places = self._places(self.validation_examples)
        worths = (self.network.weights[places] * (places >= 0)).sum(dim=1).cpu().numpy()
        origins, targets = np.array([(example.origin, example.target) for example in self.validation_examples]).T
        areas = {
            name: roc_auc(worths[origins == origin], targets[origins == origin] >= least)
            for name, origin, least in (("worth AUC", 0, 0.5), ("main point AUC", 0, 1), ("minuted AUC", 1, 1))
        }
        return {**areas, "score": float(np.mean(list(areas.values())))}

    def test(self, folder: Path) -> dict[str, Any]:
        """No test passage has a judged worth."""
        return {}

    def export(self, folder: Path) -> dict[str, Any]:
        return {"features": list(self.places), "rarity": self.rarity}


def _rarity(passages: Sequence[Record], *, fewest_sources: int) -> dict[str, float]:
    """The scaled inverse passage frequency of each stem that several unrelated sources use."""
    counts: Counter[str] = Counter()
    sources = defaultdict(set)
    for passage in passages:
        for word in {stem(word) for word in words(" ".join(line["text"] for line in passage["utterances"]))}:
            counts[word] += 1
            sources[word].add(passage["source"])
    scale = math.log(len(passages) / fewest_sources)
    general = sorted(word for word in counts if len(sources[word]) >= fewest_sources)
    return {word: round(math.log(len(passages) / counts[word]) / scale, 2) for word in general}
