"""Train the dependency parser on a Universal Dependencies treebank."""

import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tellback.research.evaluation.trees import attachment_scores
from tellback.research.export import export_graph
from tellback.research.networks.biaffine import IGNORED, Biaffine
from tellback.research.recipe import Recipe
from tellback.research.task import Task, batches_by_size
from tellback.research.tasks.syntax_augment import ADDED_RELATIONS, ADDED_TAGS, roughen
from tellback.research.treebanks import Tree, read_treebank, unparsed
from tellback.runtime.bases import base_tokenizer
from tellback.structure.syntax import Labels, Pieces, to_pieces

_PADDING = -1


class SyntaxTask(Task):
    def __init__(self, recipe: Recipe, corpora: Path) -> None:
        super().__init__(recipe, corpora)
        recipe.check_data_keys("batch", "versions", "limit")
        recipe.check_call("network", Biaffine, "base", "tags", "relations")
        self.tokenizer = base_tokenizer(recipe.base)
        trees, self.held_out = self._trees("train"), self._trees("validation")
        tags = sorted({row.tag for tree in trees for row in tree} | ADDED_TAGS)
        relations = sorted(({row.relation for tree in trees for row in tree} | ADDED_RELATIONS) - {"root"})
        self.labels = Labels(tags, relations)
        self.network = Biaffine(recipe.base, len(tags), len(relations), **recipe.network)
        # Made once, so that the accelerator never waits for them. Each epoch takes one version of the treebank.
        chance = random.Random(recipe.training.seed)
        self.versions = [self._tensors(roughen(trees, chance), chance) for _ in range(recipe.data["versions"])]

    def batches(self, shuffler: random.Random) -> list[Tensor]:
        version = shuffler.choice(self.versions)
        return shuffler.sample(version, len(version))

    def forward(self, batch: Tensor) -> Tensor:
        tokens, *targets = batch.to(self.device, non_blocking=True)
        return self.network.loss(tokens.clamp(min=0), tokens >= 0, *targets)

    def validate(self) -> dict[str, float]:
        figures = self._measure(self.held_out)
        return {"score": figures["las"], **figures}

    def test(self, folder: Path) -> dict[str, Any]:
        return self._measure(self._trees("test"))

    def export(self, folder: Path) -> dict[str, Any]:
        inputs = {"tokens": torch.ones(2, 5, dtype=torch.long)}
        export_graph(self.network, self.network.forward, inputs, ["tags", "arcs", "relations"], folder / "parser.onnx")
        return asdict(self.labels)

    def _trees(self, split: str) -> list[Tree]:
        documents = read_treebank(self.corpora, self.recipe.data[split])
        return [tree for document in documents for tree in document][: self.recipe.data.get("limit")]

    def _batched(self, trees: Sequence[Tree], shuffler: random.Random | None) -> list[list[tuple[Tree, Pieces]]]:
        encoded = to_pieces([[row.form for row in tree] for tree in trees], self.tokenizer)
        examples = list(zip(trees, encoded, strict=True))
        return batches_by_size(examples, lambda example: len(example[1].tokens), self.recipe.data["batch"], shuffler)

    def _tensors(self, trees: Sequence[Tree], shuffler: random.Random) -> list[Tensor]:
        """Batches of tokens, tags, heads and relations, as `[4, batch, length]`."""
        tags = {tag: number for number, tag in enumerate(self.labels.tags)}
        relations = {"root": IGNORED} | {relation: number for number, relation in enumerate(self.labels.relations)}
        tensors = []
        for batch in self._batched(trees, shuffler):
            table = np.full((4, len(batch), max(len(pieces.tokens) for _, pieces in batch)), IGNORED)
            for number, (tree, pieces) in enumerate(batch):
                table[0, number, : len(pieces.tokens)] = pieces.tokens
                targets = [(tags[row.tag], pieces.starts[row.head], relations[row.relation]) for row in tree]
                table[1:, number, pieces.starts[1:]] = np.array(targets).T
            tensors.append(torch.from_numpy(table))
        return tensors

    def _measure(self, trees: Sequence[Tree]) -> dict[str, float]:
        gold, predicted = [], []
        for batch in self._batched(trees, None):
            tokens = self.padded([pieces.tokens for _, pieces in batch], _PADDING)
            tags, arcs, relations = self.network(tokens.clamp(min=0), tokens >= 0)
            outputs = (output.cpu().numpy() for output in (tags, arcs.float(), relations))
            for (tree, pieces), *rows in zip(batch, *outputs, strict=True):
                gold.append(tree)
                predicted.append(unparsed(tree))
                self.labels.decode(predicted[-1], pieces.starts, rows)
        return attachment_scores(gold, predicted)
