"""From cleaned meetings and their links to the arrays that the DDAMS encoder takes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tellback.conversation import Conversation, Link
from tellback.structure.meeting_graph import MeetingGraph, build_meeting_graph
from tellback.summarize.ddams_text import SENTENCE_END, SENTENCE_START, untag_summary

SPECIAL_WORDS = ("<pad>", "<unk>", "<s>", "</s>", SENTENCE_START, SENTENCE_END)
PAD, UNKNOWN, START, END = range(4)
LAYOUTS = ("meeting", "levi", "flat")
Arrays = dict[str, NDArray[Any]]


class Vocabulary:
    """The words shared by meetings and summaries, and the speakers who have a slot of their own."""

    def __init__(self, words: Sequence[str], speakers: Sequence[str]) -> None:
        self.words = list(words)
        self.speakers = list(speakers)
        self.ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def build(
        cls, meetings: Sequence[Conversation], summaries: Iterable[Sequence[str]], *, size: int, speaker_slots: int
    ) -> Self:
        counts = Counter(word for meeting in meetings for u in meeting.utterances for word in u.text.split())
        counts.update(word for summary in summaries for word in summary)
        repeated = [word for word, count in counts.most_common() if count > 1 and word not in SPECIAL_WORDS]
        regulars = Counter(speaker for meeting in meetings for speaker in meeting.speakers)
        return cls([*SPECIAL_WORDS, *repeated][:size], [name for name, _ in regulars.most_common(speaker_slots - 1)])

    def speaker_slot(self, speaker: str | None) -> int:
        """Everyone without a slot of their own shares slot 0."""
        return self.speakers.index(speaker) + 1 if speaker in self.speakers else 0


@dataclass(frozen=True, slots=True)
class EncodedMeeting:
    """`words` runs through the whole meeting. Ids past the vocabulary index `new_words`, which can only be copied."""

    words: NDArray[np.int64]
    new_words: list[str]
    lengths: NDArray[np.int64]
    speakers: NDArray[np.int64]
    graph: MeetingGraph

    def spellings(self, vocabulary: Vocabulary) -> list[str]:
        return [*vocabulary.words, *self.new_words]

    def text_of(self, ids: Iterable[int], vocabulary: Vocabulary) -> str:
        spellings = self.spellings(vocabulary)
        return untag_summary([spellings[index] for index in ids])


def encode_meeting(
    meeting: Conversation, links: Sequence[Link], vocabulary: Vocabulary, *, layout: str
) -> EncodedMeeting:
    """`layout` is "meeting" or "levi" for that graph, or "flat" for one long utterance without speakers."""
    utterances = [u.text.split() for u in meeting.utterances]
    speakers = [vocabulary.speaker_slot(u.speaker) for u in meeting.utterances]
    words = [word for utterance in utterances for word in utterance]
    if layout == "flat":
        utterances, speakers, links = [words], [0], []
    new_words = list(dict.fromkeys(word for word in words if word not in vocabulary.ids))
    new_ids = {word: index for index, word in enumerate(new_words, start=len(vocabulary.words))}
    return EncodedMeeting(
        words=np.array([new_ids.get(word) or vocabulary.ids[word] for word in words], dtype=np.int64),
        new_words=new_words,
        lengths=np.array([len(utterance) for utterance in utterances], dtype=np.int64),
        speakers=np.array(speakers, dtype=np.int64),
        graph=build_meeting_graph(len(utterances), links, levi=layout == "levi"),
    )


def pad_rows(values: NDArray[np.int64], lengths: Sequence[int] | NDArray[np.int64]) -> NDArray[np.int64]:
    """Cut `values` into rows of the given lengths, padded with zeros."""
    filled = np.arange(max(lengths)) < np.asarray(lengths)[:, None]
    rows = np.zeros(filled.shape, dtype=np.int64)
    rows[filled] = values
    return rows


def batch_meetings(meetings: Sequence[EncodedMeeting]) -> Arrays:
    """Join meetings into one graph, whose vertices are all the utterances and then all the others.

    `word_rows` and `utterance_rows` say where each meeting's states are among the joined ones.
    `new_words` makes room for the ids past the vocabulary, and is never empty.
    """
    words = np.concatenate([meeting.words for meeting in meetings])
    lengths = np.concatenate([meeting.lengths for meeting in meetings])
    word_counts = [len(meeting.words) for meeting in meetings]
    utterance_counts = [len(meeting.lengths) for meeting in meetings]
    graphs = [meeting.graph for meeting in meetings]
    label_counts = [len(graph.labels) for graph in graphs]
    vertices = [
        np.concatenate(parts)
        for parts in zip(_ranges(0, utterance_counts), _ranges(len(lengths), label_counts), strict=True)
    ]
    padded = pad_rows(words, lengths)
    return {
        "words": padded,
        "lengths": lengths,
        "speakers": np.concatenate([meeting.speakers for meeting in meetings]),
        "labels": np.concatenate([graph.labels for graph in graphs]),
        "sources": np.concatenate([own[graph.sources] for own, graph in zip(vertices, graphs, strict=True)]),
        "targets": np.concatenate([own[graph.targets] for own, graph in zip(vertices, graphs, strict=True)]),
        "types": np.concatenate([graph.types for graph in graphs]),
        "weights": np.concatenate([graph.weights for graph in graphs]),
        "global_rows": np.array([own[-1] for own in vertices]),
        "word_rows": pad_rows(np.flatnonzero(padded != PAD), word_counts),
        "utterance_rows": pad_rows(np.arange(len(lengths)), utterance_counts),
        "utterance_mask": pad_rows(np.ones_like(lengths), utterance_counts),
        "source": pad_rows(words, word_counts),
        "new_words": np.zeros(1 + max(len(meeting.new_words) for meeting in meetings), dtype=np.float32),
    }


def _ranges(first: int, counts: Sequence[int]) -> list[NDArray[np.int64]]:
    return np.split(np.arange(first, first + sum(counts)), np.cumsum(counts)[:-1])
