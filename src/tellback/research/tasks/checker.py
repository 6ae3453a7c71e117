"""The checker: right items against false and garbled ones."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tellback.conversation import Conversation, Utterance
from tellback.research.corpora import Record
from tellback.research.corruptions import corrupt
from tellback.research.export import export_graph
from tellback.research.labels import (
    RIGHT_VERDICTS,
    draft_of,
    load_labels,
    resolve,
    restored,
    utterances_of,
)
from tellback.research.networks.deberta import Deberta
from tellback.research.recipe import Recipe
from tellback.research.scoring import roc_auc
from tellback.research.task import Task, batches_by_size
from tellback.runtime.bases import base_tokenizer
from tellback.structure.lines import spoken_words
from tellback.summarize.cast import Cast, Roster
from tellback.summarize.claims import claim, grounds, pair_tokens, premise
from tellback.summarize.drafts import Draft
from tellback.summarize.revisions import later_pair

# Soft targets: an imprecise item counts as right, but should rank below an exact one.
_TARGETS = {"supported": 1.0, "imprecise": 0.75}
_LABEL_FILES = ("close_labels", "judged", "decoys", "revisions")


@dataclass(frozen=True, slots=True)
class Example:
    """`origin` is a key of `data.shares`."""

    tokens: list[int]
    verdict: str
    origin: str


class CheckerTask(Task):
    """`data.shares` says how much of each origin an epoch draws on; 2 takes every example twice."""

    network: Deberta

    def __init__(self, recipe: Recipe, corpora: Path) -> None:
        super().__init__(recipe, corpora)
        recipe.check_data_keys(*_LABEL_FILES, "barred_licences", "shares", "batch_tokens")
        self.tokenizer = base_tokenizer(recipe.base)
        self.labels = {name: load_labels(recipe.data.get(name, [])) for name in _LABEL_FILES}
        self.training_examples = self._examples("train")
        self.validation_examples = [e for e in self._examples("validation") if e.origin != "corruptions"]
        self.network = Deberta(recipe.base, **recipe.network)

    def _examples(self, role: str) -> list[Example]:
        records = self.licensed_records(role)
        return [example for record in records for example in self._examples_of(record, corruptions=role == "train")]

    def _examples_of(self, record: Record, *, corruptions: bool) -> Iterator[Example]:
        spoken, shuffler = utterances_of(record), random.Random(record["id"])
        lines = [Utterance(u.speaker, " ".join(spoken_words(u.text))) for u in spoken]
        roster = Roster(Conversation("", lines).speakers)
        cast = Cast(lines, roster)
        hidden, items = cast.hide_lines(lines), {name: held.get(record["id"], []) for name, held in self.labels.items()}

        def example(draft: Draft, verdict: str, origin: str) -> Example:
            tokens = pair_tokens(self.tokenizer, premise(hidden, grounds(draft, hidden)), claim(draft))
            return Example(tokens, verdict, origin)

        def labelled(item: Record) -> Draft:
            return restored(item, spoken).reworded(cast.hide_name)

        for item in record.get("draft", []):
            yield example(draft_of(item).reworded(cast.hide_name), item["verdict"], "reviews")
        for item in items["judged"]:
            origin = "judged_notes" if item["kind"] == "notes" else "judged_others"
            yield example(labelled(item), item["verdict"], origin)
        for item in items["revisions"]:
            later = [Utterance(resolve(speaker, spoken), resolve(text, spoken)) for speaker, text in item["later"]]
            tokens = pair_tokens(self.tokenizer, *later_pair(restored(item, spoken), lines, later, roster))
            yield Example(tokens, item["verdict"], "revisions")
        right = [draft for draft in map(labelled, items["close_labels"]) if draft.lines]
        yield from (example(labelled(item), "flipped", "decoys") for item in items["decoys"])
        yield from (example(draft, "supported", "decoys") for draft in right if draft.kind != "notes")
        for draft in right if corruptions else ():
            if false := corrupt(draft, [other for other in right if other != draft], hidden, shuffler):
                yield from (example(draft, "supported", "corruptions"), example(false, "flipped", "corruptions"))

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
        batches = batches_by_size(examples, lambda example: len(example.tokens), self.recipe.data["batch_tokens"])
        odds = torch.cat([self._log_odds(batch) for batch in batches]).cpu().numpy()
        ordered = [example for batch in batches for example in batch]
        origins = np.array([example.origin for example in ordered])
        right = np.array([example.verdict in RIGHT_VERDICTS for example in ordered])
        return {f"{o} AUC": roc_auc(odds[origins == o], right[origins == o]) for o in np.unique(origins)}

    def validate(self) -> dict[str, float]:
        areas = self._areas(self.validation_examples)
        return {**areas, "score": float(np.mean(list(areas.values())))}

    def test(self, folder: Path) -> dict[str, Any]:
        return self._areas(self._examples("test"))

    def export(self, folder: Path) -> dict[str, Any]:
        tokens = torch.tensor([pair_tokens(self.tokenizer, "Casey: I will ring the venue.", "Casey will ring.")])
        path = folder / "checker.onnx"
        export_graph(self.network, lambda row: self.network(row).sigmoid(), {"tokens": tokens}, ["verdict"], path)
        return {"thresholds": self.recipe.decoding}
