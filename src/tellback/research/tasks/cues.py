"""The cue model: logistic regression on labelled tasks, and on what the rules propose beside them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tellback.conversation import Conversation, Utterance
from tellback.research.corpora import Record
from tellback.research.labels import RIGHT_VERDICTS, cite_lines, load_labels, reference_drafts, restored, utterances_of
from tellback.research.recipe import Recipe
from tellback.research.scoring import roc_auc
from tellback.research.task import Task
from tellback.structure.lines import split_lines
from tellback.summarize.cast import Cast, Roster
from tellback.summarize.cues import Cues, cues_of
from tellback.summarize.drafts import Draft
from tellback.summarize.promises import promises
from tellback.summarize.words import content

_LABEL_FILES = ("close_labels", "judged", "decoys")
# A fused or garbled draft may well stand where a real task is.
_NO_TASK = ("flipped", "wrong-speaker")


@dataclass(frozen=True, slots=True)
class Example:
    cues: Cues
    right: bool


@dataclass(frozen=True, slots=True)
class Batch:
    """A sparse matrix with a row for each example, and the examples' targets."""

    rows: Tensor
    columns: Tensor
    strengths: Tensor
    targets: Tensor


class Weights(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(size))

    def forward(self, batch: Batch) -> Tensor:
        rows, columns, strengths = (t.to(self.weights.device) for t in (batch.rows, batch.columns, batch.strengths))
        terms = self.weights.index_select(0, columns) * strengths
        return terms.new_zeros(len(batch.targets)).index_add(0, rows, terms)


class CuesTask(Task):
    """An epoch is one step on all the examples."""

    network: Weights

    def __init__(self, recipe: Recipe, corpora: Path) -> None:
        super().__init__(recipe, corpora)
        recipe.check_data_keys(*_LABEL_FILES, "barred_licences", "fewest_passages")
        self.labels = {name: load_labels(recipe.data.get(name, [])) for name in _LABEL_FILES}
        training, validation = self._passages("train"), self._passages("validation")
        counts = Counter(cue for examples in training for cue in {cue for e in examples for cue in e.cues})
        kept = sorted(cue for cue, count in counts.items() if count >= recipe.data["fewest_passages"])
        self.columns = {cue: column for column, cue in enumerate(kept)}
        self.network = Weights(len(kept))
        self.training_batch = self._batch([example for examples in training for example in examples])
        self.validation_batch = self._batch([example for examples in validation for example in examples])

    def _passages(self, role: str) -> list[list[Example]]:
        return [list(self._examples_of(record)) for record in self.licensed_records(role)]

    def _examples_of(self, record: Record) -> Iterator[Example]:
        spoken = utterances_of(record)
        lines = split_lines(Conversation("", spoken))
        cast = Cast(lines.conversation.utterances, Roster(lines.conversation.speakers))
        close, judged, decoys = (self.labels[name].get(record["id"], []) for name in _LABEL_FILES)

        def cited(drafts: list[Draft]) -> list[Draft]:
            return [cite_lines(draft, lines).reworded(cast.hide_name) for draft in drafts if draft.kind == "actions"]

        right = [restored(item, spoken) for item in close] or reference_drafts(record)
        right += [restored(item, spoken) for item in judged if item["verdict"] in RIGHT_VERDICTS]
        false = [restored(item, spoken) for item in (*decoys, *(i for i in judged if i["verdict"] in _NO_TASK))]
        hidden = cast.hide_lines(lines.conversation.utterances)
        for draft, is_right in labelled(hidden, cited(right), cited(false)).items():
            yield Example(cues_of(draft, hidden), is_right)

    def _batch(self, examples: Sequence[Example]) -> Batch:
        known = [[cue for cue in example.cues if cue in self.columns] for example in examples]
        rows = np.repeat(np.arange(len(examples)), [len(cues) for cues in known])
        columns = np.array([self.columns[cue] for cues in known for cue in cues], np.int64)
        strengths = np.array([e.cues[cue] for e, cues in zip(examples, known, strict=True) for cue in cues], np.float32)
        targets = np.array([example.right for example in examples], np.float32)
        return Batch(*map(torch.from_numpy, (rows, columns, strengths, targets)))

    def batches(self, shuffler: random.Random) -> list[Batch]:
        return [self.training_batch]

    def forward(self, batch: Batch) -> Tensor:
        loss = functional.binary_cross_entropy_with_logits(self.network(batch), batch.targets.to(self.device))
        return loss + self.recipe.network["penalty"] * self.network.weights.square().sum() / 2 / len(batch.targets)

    def validate(self) -> dict[str, float]:
        area = roc_auc(self.network(self.validation_batch).cpu().numpy(), self.validation_batch.targets.numpy() > 0)
        return {"AUC": area, "score": area}

    def test(self, folder: Path) -> dict[str, Any]:
        """It is tested only as a part of `minutes`."""
        return {}

    def export(self, folder: Path) -> dict[str, Any]:
        return {"odds": self.recipe.decoding, "cues": list(self.columns)}


def labelled(lines: Sequence[Utterance], right: Sequence[Draft], false: Sequence[Draft]) -> dict[Draft, bool]:
    """`right` has all of a passage's tasks, so a promise on a line that none of them cites is false."""
    labels = dict.fromkeys(right, True) | dict.fromkeys(false, False)
    for promise in promises(lines):
        near = [task for task in right if promise.lines[0] in task.lines]
        alike = [task for task in near if len(content(task.text) & content(promise.text)) >= 2]
        if alike or not near:
            labels[promise] = any(task.owner == promise.owner for task in alike)
    return {draft: is_right for draft, is_right in labels.items() if draft.lines}
