"""What training S-BART comes to, whether it writes summaries or minutes."""

import logging
import random
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tellback.conversation import Conversation, Link, Structure, Triple
from tellback.errors import InputError
from tellback.minutes import Minutes
from tellback.research.analyses import Analyses
from tellback.research.calibration import calibrate
from tellback.research.corpora import Record, write_records
from tellback.research.evaluation.systems import compare
from tellback.research.forms import load_conversations
from tellback.research.networks.sbart import SBart, Shape
from tellback.research.networks.shortlist import common_tokens
from tellback.research.random_graphs import random_links, with_shuffled_graphs
from tellback.research.recipe import Recipe
from tellback.research.sbart_decoding import TorchGenerator, collate
from tellback.research.sbart_export import export_sbart
from tellback.research.task import Task, batches_by_size
from tellback.runtime.bases import base_tokenizer
from tellback.runtime.slots import MAX_SOURCE_TOKENS, Source
from tellback.summarize.cast import ALIASES
from tellback.summarize.jobs import Job, run_jobs
from tellback.summarize.sources import END, PAD, SourceBuilder, encode_text, search_of

log = logging.getLogger(__name__)
Analyse = Callable[[Conversation], Structure]
LABEL_SMOOTHING = 0.1
_CALIBRATION = 16
_FEWEST_FOR_A_SHORTLIST = 2000
_HOLD_OUT_EVERY = 10
_NEW_MODULES = ("graphs.", ".fusions.", "embed_relations")


@dataclass(frozen=True, slots=True)
class Example:
    source: Source
    target: np.ndarray

    @property
    def size(self) -> int:
        return len(self.source["tokens"]) + len(self.target)


class SBartTask(Task):
    network: SBart
    data_keys: tuple[str, ...] = (
        "limits",
        "batch_tokens",
        "graph_rate",
        "marked_lines",
        "random_graph",
        "shuffle_test",
    )

    def __init__(self, recipe: Recipe, corpora: Path) -> None:
        super().__init__(recipe, corpora)
        recipe.check_data_keys(*self.data_keys)
        recipe.check_call("network", Shape)
        tokenizer = base_tokenizer(recipe.base)
        self.builder = SourceBuilder(
            tokenizer, recipe.data.get("marked_lines", False), recipe.decoding.get("shortlist")
        )
        self.analyses, self._too_long = Analyses(), 0
        self.training_examples = list(self.examples(self.records("train"), augment=True))
        self.validation_examples = list(self.examples(self.records("validation"), augment=False))
        if self._too_long:
            log.warning("Left out %d examples of more than %d tokens.", self._too_long, MAX_SOURCE_TOKENS)
        if not self.validation_examples:
            raise InputError(f"The recipe {recipe.name} has no validation examples. Name some in data.validation.")
        self._aliases = [ids[0] for ids in encode_text(tokenizer, [f" {alias}" for alias in ALIASES]) if len(ids) == 1]
        self.network = SBart(recipe.base, Shape(**recipe.network))

    @abstractmethod
    def examples(self, records: Sequence[Record], *, augment: bool) -> Iterator[Example]: ...

    @abstractmethod
    def lines(self, conversation: Conversation) -> Conversation:
        """What is analysed of a conversation."""

    @abstractmethod
    def jobs(self, conversations: Iterable[Conversation], analyse: Analyse) -> Iterator[Job]: ...

    def records(self, role: str) -> list[Record]:
        """The records of `data.train` or `data.validation`. Without the latter, some of the former are held out."""
        held_out = not self.recipe.splits("validation")
        if not (splits := self.recipe.splits("train" if held_out else role)):
            raise InputError(f"The recipe {self.recipe.name} names no data. Add --set data.train=FILE.")
        records = [record for split in splits for record in self._split(split)]
        if held_out:
            return [record for n, record in enumerate(records) if (n % _HOLD_OUT_EVERY > 0) == (role == "train")]
        return records

    def _split(self, split: str) -> list[Record]:
        return load_conversations(self.corpora, split)[: self.recipe.data.get("limits", {}).get(split)]

    def analyse(self, conversation: Conversation) -> Structure:
        found = self.analyses.analyse(conversation)
        if self.recipe.data.get("random_graph"):
            found.links = random_links(conversation, found.links)
        return found

    def example(self, source: Source | None, target: str) -> Iterator[Example]:
        """Nothing, where the source or the target is too long to learn from whole."""
        tokens = [*encode_text(self.builder.tokenizer, [f" {target}"])[0], END]
        if source is not None and len(tokens) < MAX_SOURCE_TOKENS:
            yield Example(source, np.array(tokens))
        else:
            self._too_long += 1

    def batches(self, shuffler: random.Random) -> list[list[Example]]:
        examples = [self._swap_names(e, shuffler) if shuffler.random() < 0.5 else e for e in self.training_examples]
        return batches_by_size(examples, lambda example: example.size, self.recipe.data["batch_tokens"], shuffler)

    def _swap_names(self, example: Example, shuffler: random.Random) -> Example:
        swap = dict(zip(self._aliases, shuffler.sample(self._aliases, len(self._aliases)), strict=True))

        def swapped(tokens: np.ndarray) -> np.ndarray:
            return np.array([swap.get(token, token) for token in tokens.tolist()])

        changed = {name: swapped(example.source[name]) for name in ("tokens", "node_tokens")}
        return Example(example.source | changed, swapped(example.target))

    def parameter_groups(self) -> list[dict[str, Any]]:
        groups: list[dict[str, Any]] = [{"params": []}, {"params": []}]
        groups[1]["lr"] = self.recipe.data.get("graph_rate", self.recipe.training.rate)
        for name, parameter in self.network.named_parameters():
            if parameter.requires_grad:
                groups[any(part in name for part in _NEW_MODULES)]["params"].append(parameter)
        return [group for group in groups if group["params"]]

    def _logits(self, batch: Sequence[Example]) -> Tensor:
        """For every real target token of the batch, in order."""
        source = collate([example.source for example in batch], self.device)
        targets = self.padded([example.target.tolist() for example in batch], PAD)
        real = np.concatenate([row * targets.shape[1] + np.arange(len(e.target)) for row, e in enumerate(batch)])
        return self.network.logits(self.network(source, targets).flatten(0, 1)[torch.from_numpy(real).to(self.device)])

    def _targets(self, batch: Sequence[Example]) -> Tensor:
        return torch.from_numpy(np.concatenate([example.target for example in batch])).to(self.device)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        return functional.cross_entropy(self._logits(batch), self._targets(batch), label_smoothing=LABEL_SMOOTHING)

    def validate(self) -> dict[str, float]:
        batches = batches_by_size(self.validation_examples, lambda e: e.size, self.recipe.data["batch_tokens"])
        losses = [functional.cross_entropy(self._logits(b), self._targets(b), reduction="none") for b in batches]
        loss = torch.cat(losses).mean().item()
        return {"loss": loss, "score": -loss}

    def write(self, records: Sequence[Record], analyse: Analyse) -> list[Minutes]:
        conversations = [Conversation.from_dict(record) for record in records]
        self.analyses.prepare(map(self.lines, conversations))
        generator = TorchGenerator(self.network, search_of(self.recipe.decoding))
        return list(run_jobs(self.jobs(conversations, analyse), generator))

    def test(self, folder: Path) -> dict[str, Any]:
        figures: dict[str, Any] = {"gates": self.network.gates()}
        for number, split in enumerate(self.recipe.splits("test")):
            records = self._split(split)
            results = self.write(records, self.analyse)
            figures[split] = _figures(records, results)
            (folder / "outputs").mkdir(exist_ok=True)
            write_records(map(_output, results), folder / "outputs" / f"{'-'.join(Path(split).parts[-2:])}.jsonl.gz")
            if number == 0 and self.network.graphs and self.recipe.data.get("shuffle_test"):
                shuffled = self.write(records, with_shuffled_graphs(self.analyses.analyse))
                changed = np.mean([before != after for before, after in zip(results, shuffled, strict=True)])
                figures["shuffled graphs"] = {"changed": round(100 * changed, 1), **_figures(records, shuffled)}
        return figures

    def export(self, folder: Path) -> dict[str, Any]:
        found = Structure([Link(0, 1, "comment")], [Triple("Casey", "rings", "the venue", False, None, 0)])
        example = self.builder.build([" Casey: I ring the venue.", " Morgan: Good."], found)
        assert example is not None
        sample = random.Random(0).choices(self.training_examples, k=_CALIBRATION)
        calibration = calibrate(self.network, lambda: self._logits(sample))
        beams, common = self.recipe.decoding["beams"], self._common_tokens()
        memories = export_sbart(self.network, example, beams, folder, calibration, common=common)
        return {"memories": memories, "marked_lines": self.builder.marked_lines, "decoding": self.recipe.decoding}

    def _common_tokens(self) -> list[int] | None:
        """A few examples do not show which tokens the model needs, so then it keeps them all."""
        if not self.builder.shortlist or len(self.training_examples) < _FEWEST_FOR_A_SHORTLIST:
            return None
        pairs = ((example.source["tokens"].tolist(), example.target.tolist()) for example in self.training_examples)
        return common_tokens(pairs, min(self.builder.shortlist, len(self.network.embed_tokens.weight)))


def _output(minutes: Minutes) -> Record:
    return {name: value for name, value in minutes.to_dict().items() if name != "utterances"}


def _figures(records: Sequence[Record], results: Sequence[Minutes]) -> dict[str, Any]:
    return compare(records, {"model": list(map(_output, results))})["model"]
