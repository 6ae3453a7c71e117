"""The checker: right items against false and garbled ones."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from tellback.conversation import Conversation, Utterance
from tellback.research.corpora import Record, load_split
from tellback.research.corruptions import corrupt
from tellback.research.export import export_graph
from tellback.research.labels import (
    RIGHT_VERDICTS,
    draft_of,
    load_labels,
    reference_drafts,
    resolve,
    restored,
    utterances_of,
)
from tellback.research.networks.deberta import Deberta
from tellback.research.recipe import Recipe
from tellback.research.scoring import roc_auc
from tellback.research.task import Task, batches_by_size
from tellback.runtime.bases import base_file
from tellback.structure.lines import spoken_words
from tellback.summarize.cast import Cast, Roster
from tellback.summarize.claims import claim, grounds, pair_tokens, premise
from tellback.summarize.drafts import Draft
from tellback.summarize.revisions import later_pair

# Soft targets: an imprecise item counts as right, but should rank below an exact one.
_TARGETS = {"supported": 1.0, "imprecise": 0.75}


@dataclass(frozen=True, slots=True)
class Example:
    """`origin` is `reviews`, `judged`, `revisions` or `corruptions`."""

    tokens: list[int]
    verdict: str
    origin: str


class CheckerTask(Task):
    """`data.shares` says how much of each origin an epoch draws on; 2 takes every example twice."""

    network: Deberta

    def __init__(self, recipe: Recipe, corpora: Path) -> None:
        super().__init__(recipe, corpora)
        self.tokenizer = Tokenizer.from_file(str(base_file(recipe.base, "tokenizer.json")))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.labels = {name: load_labels(recipe.data.get(name, [])) for name in ("close_labels", "judged", "revisions")}
        self.training_examples = self._examples("train")
        self.validation_examples = [e for e in self._examples("validation") if e.origin != "corruptions"]
        self.network = Deberta(recipe.base, **recipe.network)

    def _examples(self, role: str) -> list[Example]:
        records = [record for split in self.recipe.data[role] for record in load_split(self.corpora, split)]
        allowed = (r for r in records if r.get("licence") not in self.recipe.data.get("barred_licences", []))
        return [
            Example(pair_tokens(self.tokenizer, *pair), verdict, origin)
            for record in allowed
            for pair, verdict, origin in self._pairs(record, corruptions=role == "train")
        ]

    def _pairs(self, record: Record, *, corruptions: bool) -> Iterator[tuple[tuple[str, str], str, str]]:
        spoken, shuffler = utterances_of(record), random.Random(record["id"])
        lines = [Utterance(u.speaker, " ".join(spoken_words(u.text))) for u in spoken]
        roster = Roster(Conversation("", lines).speakers)
        cast = Cast(lines, roster)
        hidden, items = cast.hide_lines(lines), {name: held.get(record["id"], []) for name, held in self.labels.items()}

        def pair(draft: Draft) -> tuple[str, str]:
            return premise(hidden, grounds(draft, hidden)), claim(draft)

        for item in record.get("draft", []):
            yield pair(draft_of(item).reworded(cast.hide_name)), item["verdict"], "reviews"
        for item in items["judged"]:
            yield pair(restored(item, spoken).reworded(cast.hide_name)), item["verdict"], "judged"
        for item in items["revisions"]:
            later = [Utterance(*(resolve(part, spoken) for part in line)) for line in item["later"]]
            yield later_pair(restored(item, spoken), lines, later, roster), item["verdict"], "revisions"
        right = [restored(item, spoken) for item in items["close_labels"]] or reference_drafts(record)
        right = [draft.reworded(cast.hide_name) for draft in right if draft.lines] if corruptions else []
        for draft in right:
            if false := corrupt(draft, [other for other in right if other != draft], hidden, shuffler):
                yield pair(draft), "supported", "corruptions"
                yield pair(false), "flipped", "corruptions"

    def batches(self, shuffler: random.Random) -> list[list[Example]]:
        shares = self.recipe.data["shares"]
        drawn = [e for e in self.training_examples for _ in range(int(shares[e.origin] + shuffler.random()))]
        return batches_by_size(drawn, lambda example: len(example.tokens), self.recipe.data["batch_tokens"], shuffler)

    def _log_odds(self, batch: Sequence[Example]) -> Tensor:
        tokens = self.padded([example.tokens for example in batch], -1)
        return self.network(tokens.clamp(min=0), tokens >= 0)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        targets = torch.tensor([_TARGETS.get(example.verdict, 0.0) for example in batch], device=self.device)
        return functional.binary_cross_entropy_with_logits(self._log_odds(batch), targets)

    def _areas(self, examples: Sequence[Example]) -> dict[str, float]:
        areas = {}
        for origin in sorted({example.origin for example in examples}):
            own = [example for example in examples if example.origin == origin]
            batches = batches_by_size(own, lambda example: len(example.tokens), self.recipe.data["batch_tokens"])
            odds = torch.cat([self._log_odds(batch) for batch in batches]).cpu().numpy()
            right = np.array([example.verdict in RIGHT_VERDICTS for batch in batches for example in batch])
            areas[f"{origin} AUC"] = roc_auc(odds, right)
        return areas

    def validate(self) -> dict[str, float]:
        areas = self._areas(self.validation_examples)
        return {**areas, "score": float(np.mean(list(areas.values())))}

    def test(self, folder: Path) -> dict[str, Any]:
        return self._areas(self._examples("test"))

    def export(self, folder: Path) -> dict[str, Any]:
        tokens = torch.tensor([pair_tokens(self.tokenizer, "Casey: I will ring the venue.", "Casey will ring.")])
        chance = lambda tokens: self.network(tokens).sigmoid()  # noqa: E731
        export_graph(self.network, chance, {"tokens": tokens}, ["chance"], folder / "checker.onnx")
        return {"thresholds": self.recipe.decoding}
