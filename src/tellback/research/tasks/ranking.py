"""A second stage for a summary model: it learns to rank its own summaries as ROUGE does (Liu et al., 2022, BRIO)."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tellback.research.sbart_decoding import TorchGenerator, collate
from tellback.research.scoring import ROUGES, rouge
from tellback.research.task import batches_by_size
from tellback.research.tasks.sbart import LABEL_SMOOTHING, Example
from tellback.research.tasks.summary import SummaryTask
from tellback.summarize.sources import END, PAD, search_of

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Contest(Example):
    """An example with the model's own summaries of it, and their ROUGE from 0 to 1."""

    candidates: list[list[int]]
    merits: np.ndarray

    @property
    def size(self) -> int:
        longest = max(len(self.target), *map(len, self.candidates))
        return len(self.source["tokens"]) + (len(self.candidates) + 1) * longest


class RankingTask(SummaryTask):
    """`data.candidates` summaries a chat are written once, by the model that `training.start` names."""

    data_keys = (*SummaryTask.data_keys, "candidates", "ranking_weight")
    _contests: list[Contest] | None = None

    def batches(self, shuffler: random.Random) -> list[list[Contest]]:  # type: ignore[override]
        if self._contests is None:
            self._contests = self._write_candidates()
        return batches_by_size(self._contests, lambda contest: contest.size, self.recipe.data["batch_tokens"], shuffler)

    def _write_candidates(self) -> list[Contest]:
        count, decode = self.recipe.data["candidates"], self.builder.tokenizer.decode
        search = replace(search_of(self.recipe.decoding), width=count, margin=None)
        generator = TorchGenerator(self.eval().network, search)
        with torch.autocast("cuda", torch.bfloat16, enabled=self.device.type == "cuda"):
            beams = generator.beams([example.source for example in self.training_examples])
        contests = []
        for example, beam in zip(self.training_examples, beams, strict=True):
            candidates = [[*hypothesis.tokens, END] for hypothesis in (beam.finished * count)[:count]]
            merits = rouge(list(map(decode, candidates)), [[decode(example.target.tolist())]] * count, ROUGES[:2])
            contests.append(Contest(example.source, example.target, candidates, merits.mean(axis=1) / 100))
        log.info("Wrote %d candidates for each of %d conversations", count, len(contests))
        return contests

    def forward(self, batch: Sequence[Contest]) -> Tensor:  # type: ignore[override]
        """A better candidate should have the higher mean log probability, by as much as it is better."""
        targets = self.padded([row for c in batch for row in (c.target.tolist(), *c.candidates)], PAD)
        real = targets != PAD
        logits = self.network.logits(self.network(collate([c.source for c in batch], self.device), targets)[real])
        losses = real.float().masked_scatter(real, functional.cross_entropy(logits, targets[real], reduction="none"))
        scores = -(losses.sum(dim=1) / real.sum(dim=1)).view(len(batch), -1)[:, 1:]
        merits = torch.tensor(np.stack([contest.merits for contest in batch]), dtype=torch.float, device=self.device)
        better_by, ahead_by = (values[:, :, None] - values[:, None] for values in (merits, scores))
        ranking = ((better_by - ahead_by).relu() * (better_by > 0)).mean()

        is_reference = torch.arange(len(targets), device=self.device) % (merits.shape[1] + 1) == 0
        chosen = is_reference[:, None].expand_as(real)[real]
        likelihood = functional.cross_entropy(logits[chosen], targets[real][chosen], label_smoothing=LABEL_SMOOTHING)
        return likelihood + self.recipe.data["ranking_weight"] * ranking

    def validate(self) -> dict[str, float]:
        """By ROUGE, since ranking well costs likelihood."""
        records = self.records("validation")
        summaries = [minutes.summary for minutes in self.write(records, self.analyse)]
        means = rouge(summaries, [record["summaries"] for record in records]).mean(axis=0)
        return {**dict(zip(ROUGES, means, strict=True)), "score": means.mean()}
