"""The DDAMS encoder: a BiLSTM over each utterance, then gated graph layers over the meeting."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from tellback.research.networks.layers import Linear
from tellback.structure.meeting_graph import EDGE_TYPES, VERTEX_LABELS


class MeetingBatch(NamedTuple):
    """The arrays of `summarize.ddams_inputs.batch_meetings`. `lengths` stays on the CPU."""

    words: Tensor
    lengths: Tensor
    speakers: Tensor
    labels: Tensor
    sources: Tensor
    targets: Tensor
    types: Tensor
    weights: Tensor
    global_rows: Tensor
    word_rows: Tensor
    utterance_rows: Tensor
    utterance_mask: Tensor
    source: Tensor
    new_words: Tensor


class GatedGraphLayer(nn.Module):
    """h_i = ReLU(sum over edge types r and neighbours j of sigmoid(w_r . h_j) W_r h_j / |N_r(i)|)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.transform = Linear(size, len(EDGE_TYPES) * size, bias=False)
        self.gate = Linear(size, len(EDGE_TYPES), bias=False)

    def forward(self, vertices: Tensor, sources: Tensor, targets: Tensor, types: Tensor, weights: Tensor) -> Tensor:
        gates = torch.sigmoid(self.gate(vertices)).reshape(-1, 1)
        offered = gates * self.transform(vertices).reshape(-1, vertices.shape[1])
        messages = offered.index_select(0, sources * len(EDGE_TYPES) + types) * weights[:, None]
        return torch.relu(torch.zeros_like(vertices).scatter_add(0, targets[:, None].expand_as(messages), messages))


class MeetingEncoder(nn.Module):
    """With no graph layers, an LSTM reads the utterances in order instead, as in HRED."""

    def __init__(self, *, word_size: int, hidden_size: int, speaker_slots: int, graph_layers: int) -> None:
        super().__init__()
        self.speaker_slots = speaker_slots
        self.utterance = nn.LSTM(word_size + speaker_slots, hidden_size // 2, batch_first=True, bidirectional=True)
        self.layers = nn.ModuleList(GatedGraphLayer(hidden_size) for _ in range(graph_layers))
        if graph_layers:
            self.labels = nn.Embedding(len(VERTEX_LABELS), hidden_size)
        else:
            self.sequence = nn.LSTM(hidden_size, hidden_size, batch_first=True)

    def forward(self, embedded: Tensor, batch: MeetingBatch) -> tuple[Tensor, Tensor, Tensor]:
        """Each meeting's word states, its utterance states, and one state for the whole of it."""
        speakers = nn.functional.one_hot(batch.speakers, self.speaker_slots).to(embedded.dtype)
        spoken = torch.cat([embedded, speakers[:, None].expand(-1, embedded.shape[1], -1)], dim=-1)
        packed, (final, _) = self.utterance(
            pack_padded_sequence(spoken, batch.lengths, batch_first=True, enforce_sorted=False)
        )
        words = _rows(pad_packed_sequence(packed, batch_first=True)[0].flatten(0, 1), batch.word_rows)
        utterances = torch.cat([final[0], final[1]], dim=-1)
        if not self.layers:
            states, _ = self.sequence(_rows(utterances, batch.utterance_rows))
            last = batch.utterance_mask.sum(1) - 1
            return words, states, states.gather(1, last[:, None, None].expand(-1, 1, states.shape[2]))[:, 0]
        vertices = torch.cat([utterances, self.labels(batch.labels)])
        for layer in self.layers:
            vertices = layer(vertices, batch.sources, batch.targets, batch.types, batch.weights)
        return words, _rows(vertices, batch.utterance_rows), _rows(vertices, batch.global_rows)


def _rows(states: Tensor, rows: Tensor) -> Tensor:
    """`states[rows]`, with a backward pass that stays quick when padding repeats one row."""
    return nn.functional.embedding(rows, states)
