"""Training DDAMS: on whole meetings, or on a pseudo corpus of questions to pretrain it."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from tellback.conversation import RELATIONS
from tellback.errors import InputError
from tellback.research.corpora import write_records
from tellback.research.export import export_graph
from tellback.research.networks.ddams import Ddams, Memory
from tellback.research.networks.ddams_encoder import MeetingBatch
from tellback.research.recipe import Recipe
from tellback.research.scoring import rouge, rouge_intervals, scorer_name
from tellback.research.task import Task
from tellback.research.tasks.ddams_augment import QUESTION_FINDERS, corpus_sizes, load_tagger, pseudo_corpus
from tellback.research.tasks.ddams_data import Example, load_examples
from tellback.research.tasks.ddams_vectors import vectors_from_base, vectors_from_file
from tellback.summarize.ddams_inputs import (
    END,
    LAYOUTS,
    PAD,
    SPECIAL_WORDS,
    START,
    UNKNOWN,
    EncodedMeeting,
    Vocabulary,
    batch_meetings,
    encode_meeting,
)
from tellback.summarize.ddams_links import without_relations
from tellback.summarize.ddams_search import CANDIDATES, Decoding, Step, write_summaries
from tellback.summarize.ddams_text import tag_summary

_VALIDATION_SWEEPS = 12


@dataclass(frozen=True, slots=True)
class Data:
    """A recipe's `[data]` table, which docs/ddams.md explains."""

    train: str
    validation: str
    test: str
    join_sentences: bool
    batch: int
    parser: str = "discourse"
    tagger: str = "syntax"
    layout: str = "meeting"
    dropped_relations: list[str] = field(default_factory=list)
    pseudo_corpus: str | None = None
    discussion: int = 10
    vocabulary: int = 10_000
    longest_summary: int = 700
    vectors: str | None = None
    sweeps: tuple[int, int] = (2, 4)
    tracked_sweeps: int = 2

    def __post_init__(self) -> None:
        choices = [
            ("layout", self.layout, LAYOUTS),
            *(("dropped_relations", r, RELATIONS) for r in self.dropped_relations),
        ]
        if self.pseudo_corpus:
            choices.append(("pseudo_corpus", self.pseudo_corpus, tuple(QUESTION_FINDERS)))
        for key, value, allowed in choices:
            if value not in allowed:
                raise InputError(f"data.{key} cannot be {value!r}. Choose from {', '.join(allowed)}.")


class Pair(NamedTuple):
    meeting: EncodedMeeting
    summary: list[int]


class DdamsTask(Task):
    network: Ddams

    def __init__(self, recipe: Recipe, corpora: Path) -> None:
        super().__init__(recipe, corpora)
        recipe.check_call("data", Data)
        recipe.check_call("decoding", Decoding)
        recipe.check_call("network", Ddams, "vocabulary_size")
        self.data, self.decoding = Data(**recipe.data), Decoding(**recipe.decoding)
        training, self.held_out = self._load(self.data.train), self._load(self.data.validation)
        if shared := {e.meeting.id for e in training} & {e.meeting.id for e in self.held_out}:
            raise InputError(f"{min(shared)} is in both data.train and data.validation. Use disjoint meetings.")
        self.vocabulary = Vocabulary.build(
            [example.meeting for example in training],
            (tag_summary(summary) for example in training for summary in example.summaries),
            size=self.data.vocabulary,
            speaker_slots=recipe.network["speaker_slots"],
        )
        if self.data.pseudo_corpus:
            options: dict[str, Any] = {"method": self.data.pseudo_corpus, "span": self.data.discussion}
            options["tag"] = load_tagger(self.data.tagger)
            training, self.held_out = pseudo_corpus(training, **options), pseudo_corpus(self.held_out, **options)
            if not training or not self.held_out:
                raise InputError(f"{self.data.pseudo_corpus} found no questions to pretrain on. Check data.parser.")
        self.sizes = corpus_sizes(training)
        self.pairs, self.held_out_pairs = self._pairs(training), self._pairs(self.held_out)
        self.network = Ddams(len(self.vocabulary.words), **recipe.network)
        if not recipe.training.start:
            self._load_vectors()

    def batches(self, shuffler: random.Random) -> list[tuple[list[Pair], int]]:
        """Each batch has its own number of sweeps, so that the decoder cannot come to rely on one."""
        batches = self._chunks(shuffler.sample(self.pairs, len(self.pairs)))
        return [(pairs, shuffler.randint(*self.data.sweeps)) for pairs in batches]

    def forward(self, batch: tuple[list[Pair], int]) -> Tensor:
        pairs, sweeps = batch
        return self._loss(pairs, sweeps) / len(pairs)

    def validate(self) -> dict[str, float]:
        """Pretraining is judged by likelihood, and fine-tuning by the beam's ROUGE-1 plus ROUGE-2."""
        total = sum(self._loss(pairs, _VALIDATION_SWEEPS) for pairs in self._chunks(self.held_out_pairs))
        loss = float(total) / sum(len(pair.summary) for pair in self.held_out_pairs)
        if self.data.pseudo_corpus:
            return {"score": -loss, "token_loss": loss}
        references = [example.summaries for example in self.held_out]
        summaries = self.summarize(self.held_out, self.decoding.beam_only())
        first, second = rouge(summaries, references, ("rouge1", "rouge2")).mean(axis=0)
        return {"score": first + second, "rouge1": first, "rouge2": second, "token_loss": loss}

    def test(self, folder: Path) -> dict[str, Any]:
        examples = self._load(self.data.test)
        figures: dict[str, Any] = {}
        for decoding in dict.fromkeys([self.decoding.beam_only(), self.decoding]):
            summaries = self.summarize(examples, decoding)
            scores = rouge_intervals(rouge(summaries, [example.summaries for example in examples]))
            figures["consensus" if decoding.samples else "beam"] = scores
        outputs = [{"id": e.meeting.id, "summary": summary} for e, summary in zip(examples, summaries, strict=True)]
        write_records(outputs, folder / "test-outputs.jsonl")
        return {self.data.test: figures, "scorer": scorer_name(), "trained_on": self.sizes}

    def summarize(self, examples: Sequence[Example], decoding: Decoding) -> list[str]:
        meetings = [self._encode(example) for example in examples]
        memory, state = self.network.encode(self.tensors(meetings))
        return write_summaries(lambda: self._stepper(memory, state), meetings, self.vocabulary, decoding)

    def _stepper(self, memory: Memory, state: Tensor) -> Step:
        def step(tokens: np.ndarray, parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            nonlocal state
            last, rows = torch.from_numpy(np.stack([tokens, parents])).to(self.device, non_blocking=True)
            scores, ids, state, _ = self._candidates(last, state.index_select(1, rows), *memory)
            # One transfer, since each one waits for the GPU. Floats hold ids of this size exactly.
            both = torch.stack([scores, ids.float()]).cpu().numpy()
            return both[0], both[1].astype(np.int64)

        return step

    def export(self, folder: Path) -> dict[str, Any]:
        def encode(*arrays: Tensor) -> tuple[Tensor, Tensor, Tensor]:
            memory, state = self.network.encode(MeetingBatch(*arrays))
            return memory.word_states, memory.utterance_states, state

        batch = self.tensors([pair.meeting for pair in self.pairs[:2]])
        outputs = ["word_states", "utterance_states", "next_state"]
        export_graph(self.network, encode, batch._asdict(), outputs, folder / "encoder.onnx")
        with torch.no_grad():
            memory, state = self.network.encode(batch)
        state = state.repeat_interleave(2, dim=1)
        inputs = {"tokens": torch.full(state.shape[1:2], START), "state": state, **memory._asdict()}
        outputs = ["scores", "ids", "next_state", "attention"]
        export_graph(self.network, self._candidates, inputs, outputs, folder / "decoder.onnx")
        reading = {key: getattr(self.data, key) for key in ("join_sentences", "parser", "layout", "dropped_relations")}
        vocabulary = {"speakers": self.vocabulary.speakers, "words": self.vocabulary.words}
        return {**reading, "decoding": asdict(self.decoding), **vocabulary}

    def tensors(self, meetings: Sequence[EncodedMeeting]) -> MeetingBatch:
        arrays = {name: torch.from_numpy(array) for name, array in batch_meetings(meetings).items()}
        moved = {name: array.to(self.device, non_blocking=True) for name, array in arrays.items()}
        return MeetingBatch(**moved | {"lengths": arrays["lengths"]})

    def _candidates(self, tokens: Tensor, state: Tensor, *memory: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        scores, state, attention = self.network.step(tokens, state, Memory(*memory))
        best = scores.topk(min(CANDIDATES, len(self.vocabulary.words)))
        return best.values, best.indices, state, attention

    def _loss(self, pairs: Sequence[Pair], sweeps: int) -> Tensor:
        batch, summaries = self.tensors([p.meeting for p in pairs]), self.padded([p.summary for p in pairs], PAD)
        return self.network(batch, summaries, sweeps=sweeps, tracked_sweeps=self.data.tracked_sweeps).sum()

    def _chunks(self, pairs: list[Pair]) -> list[list[Pair]]:
        """Batches of nearly equal size: a last batch of one would weigh as much as a full one."""
        count = -(-len(pairs) // self.data.batch)
        return [pairs[first::count] for first in range(count)]

    def _load(self, split: str) -> list[Example]:
        data = self.data
        examples = load_examples(self.corpora, split, parser=data.parser, join_sentences=data.join_sentences)
        return [
            replace(example, links=without_relations(example.links, data.dropped_relations)) for example in examples
        ]

    def _encode(self, example: Example) -> EncodedMeeting:
        return encode_meeting(example.meeting, example.links, self.vocabulary, layout=self.data.layout)

    def _pairs(self, examples: Sequence[Example]) -> list[Pair]:
        pairs = []
        for example in examples:
            meeting = self._encode(example)
            for summary in example.summaries:
                tokens = tag_summary(summary)[: self.data.longest_summary]
                pairs.append(Pair(meeting, [*(self.vocabulary.ids.get(token, UNKNOWN) for token in tokens), END]))
        return pairs

    def _load_vectors(self) -> None:
        words, table = self.vocabulary.words[len(SPECIAL_WORDS) :], self.network.words.weight.data
        if self.data.vectors:
            vectors = vectors_from_file(Path(self.data.vectors), words, table.shape[1])
        else:
            vectors = vectors_from_base(self.recipe.base, words, table.shape[1])
        table[[self.vocabulary.ids[word] for word in vectors]] = torch.from_numpy(np.stack(list(vectors.values())))
