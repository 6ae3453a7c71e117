"""Training the discourse parser."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tellback.conversation import RELATIONS, Conversation, Link, Utterance
from tellback.errors import InputError
from tellback.research.corpora import Record, load_split
from tellback.research.evaluation.links import attach_to_previous, link_figures
from tellback.research.export import export_graph
from tellback.research.networks.deep_sequential import Batch, DeepSequential
from tellback.research.recipe import Recipe
from tellback.research.task import Task, batches_by_size
from tellback.research.tasks.discourse_lessons import Lesson, lessons
from tellback.runtime.bases import base_tokenizer
from tellback.structure.discourse_input import PAGE_UNITS, PAIR_FEATURES, SLOTS, WINDOW, ParserInput, prepare

_PARSED_AT_ONCE = 16_000  # units


@dataclass(frozen=True, slots=True)
class Example:
    arrays: ParserInput
    gold: np.ndarray  # (n, WINDOW, relations): true for each right parent and each relation that it may have


class DiscourseTask(Task):
    """The recipe's `[data]` table lists `train`, `validation` and `test` splits; docs/discourse.md has its options."""

    network: DeepSequential

    def __init__(self, recipe: Recipe, corpora: Path) -> None:
        super().__init__(recipe, corpora)
        recipe.check_data_keys("batch", "token_dropout", "continuations", "anonymous", "limit")
        recipe.check_call("network", DeepSequential, "base")
        self.network = DeepSequential(recipe.base, **recipe.network)
        self.tokenizer = base_tokenizer(recipe.base)
        data = recipe.data
        records = [record for split in recipe.splits("train") for record in self._load(split)]
        validation = [self._load(split) for split in recipe.splits("validation")]
        if not validation:
            records, held_out = hold_out_games(records)
            validation = [held_out]
        self.validation = [(split, self._prepare(split)) for split in validation]
        chance = random.Random(recipe.training.seed)
        self.examples = [
            self._example(lesson, anonymous=chance.random() < data.get("anonymous", 0))
            for record in records
            for lesson in lessons(record, continuations=data.get("continuations", False))
            if lesson.gold
        ]

    def batches(self, shuffler: random.Random) -> list[list[Example]]:
        return batches_by_size(self.examples, lambda example: len(example.gold), self.recipe.data["batch"], shuffler)

    def forward(self, batch: list[Example]) -> Tensor:
        """Two cross-entropies. Any gold parent is a right link, and every gold parent teaches a relation."""
        inputs, gold = self._collate([e.arrays for e in batch]), self._stack([e.gold for e in batch])
        tokens = inputs.pages[0]
        hidden = torch.rand_like(tokens, dtype=torch.float) < self.recipe.data.get("token_dropout", 0)
        tokens.masked_fill_(hidden, self.tokenizer.encode("[MASK]", add_special_tokens=False).ids[0])
        links, relations = self.network(inputs)
        parents = gold.any(-1)
        return _loss(links, parents) + _loss(relations, gold)

    def validate(self) -> dict[str, float]:
        """A figure that several splits give is their mean."""
        by_split = [link_figures(records, self.parse(arrays)) for records, arrays in self.validation]
        figures = {name: mean(own[name] for own in by_split if name in own) for split in by_split for name in split}
        return {"score": mean(figures.values()), **figures}

    def test(self, folder: Path) -> dict[str, Any]:
        results = {}
        for split in self.recipe.splits("test"):
            records = self._load(split)
            rule = link_figures(records, [attach_to_previous(record) for record in records])
            rule.pop("relation", None)
            results[split] = {**link_figures(records, self.parse(self._prepare(records))), "attach_to_previous": rule}
        return results

    def export(self, folder: Path) -> dict[str, Any]:
        network, width = self.network, self.network.width
        sources, targets = (side[0] for side in network.contextualize(torch.zeros(1, WINDOW, width)))
        pair = {"sources": sources, "target": targets[0], "paths": torch.zeros(WINDOW, width)}
        pair |= {"features": torch.ones(WINDOW, PAIR_FEATURES).bool(), "allowed": torch.ones(WINDOW).bool()}
        step = {"parent": torch.zeros(1, SLOTS, width), "unit": torch.zeros(1, width)}
        step |= {"relation": torch.tensor([0]), "slot": torch.tensor([0])}
        graphs: dict[str, Any] = {
            "encode": ({"pages": torch.ones(3, 2, 5).long()}, ["units"]),
            "contextualize": ({"units": torch.zeros(1, 5, width)}, ["sources", "targets"]),
            "score": (pair, ["links", "relations"]),
            "advance": (step, ["state"]),
        }
        for name, (inputs, outputs) in graphs.items():
            export_graph(network, getattr(network, name), inputs, outputs, folder / f"{name}.onnx")
        return {}

    def parse(self, conversations: Sequence[ParserInput]) -> list[list[Link]]:
        parses: dict[int, list[Link]] = {}
        sizes = [len(arrays.slots) for arrays in conversations]
        for indices in batches_by_size(range(len(sizes)), sizes.__getitem__, _PARSED_AT_ONCE):
            parse = self.network.parse(self._collate([conversations[index] for index in indices]))
            for index, parents, relations in zip(
                indices, parse.parents.tolist(), parse.relations.tolist(), strict=True
            ):
                parses[index] = [
                    Link(parents[unit], unit, RELATIONS[relations[unit]]) for unit in range(1, sizes[index])
                ]
        return [parses[index] for index in range(len(sizes))]

    def _load(self, split: str) -> list[Record]:
        spoken = [record for record in load_split(self.corpora, split) if record["utterances"]]
        return spoken[: self.recipe.data.get("limit")]

    def _prepare(self, records: Sequence[Record]) -> list[ParserInput]:
        return [prepare(Conversation.from_dict(record).utterances, self.tokenizer, {}) for record in records]

    def _example(self, lesson: Lesson, *, anonymous: bool) -> Example:
        utterances = [Utterance(None, u.text) for u in lesson.utterances] if anonymous else lesson.utterances
        gold = np.zeros((len(utterances), WINDOW, len(RELATIONS)), dtype=bool)
        for (source, target), relations in lesson.gold.items():
            if 0 < target - source <= WINDOW:
                gold[target, target - source - 1] = [relation in relations for relation in RELATIONS]
        return Example(prepare(utterances, self.tokenizer, {}), gold)

    def _collate(self, conversations: Sequence[ParserInput]) -> Batch:
        firsts = np.cumsum([0, *(len(arrays.pages) for arrays in conversations)])
        return Batch(
            self._stack([page.T for arrays in conversations for page in arrays.pages]).permute(2, 0, 1),
            self._stack([arrays.homes + PAGE_UNITS * firsts[row] for row, arrays in enumerate(conversations)]),
            self._stack([arrays.slots for arrays in conversations]),
            self._stack([arrays.candidates for arrays in conversations]),
            self._stack([arrays.features for arrays in conversations]),
        )

    def _stack(self, arrays: Sequence[np.ndarray]) -> Tensor:
        """Pad the first axis with zeros."""
        stacked = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
        for row, array in zip(stacked, arrays, strict=True):
            row[: len(array)] = array
        return torch.from_numpy(stacked).to(self.device, non_blocking=True)


def hold_out_games(records: Sequence[Record]) -> tuple[list[Record], list[Record]]:
    """Train and validation, which gets every tenth game. An id reads `<game>_<number>`."""
    games = [record["id"].rsplit("_", 1)[0] for record in records]
    held_out = set(sorted(set(games))[9::10])
    if not held_out:
        raise InputError("data.train has fewer than ten games, too few to hold some out. Set data.validation.")
    kept = [record for record, game in zip(records, games, strict=True) if game not in held_out]
    return kept, [record for record, game in zip(records, games, strict=True) if game in held_out]


def _loss(scores: Tensor, right: Tensor) -> Tensor:
    """The mean of -log P(a right choice), over the rows that have one."""
    taught = right.any(-1)
    losses = scores.logsumexp(-1) - scores.masked_fill(~right & taught[..., None], -torch.inf).logsumexp(-1)
    return losses.sum() / taught.sum().clamp(min=1)
