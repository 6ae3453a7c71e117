"""DDAMS (Feng et al. 2021): the meeting encoder and a pointer decoder with two attentions."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from tellback.research.networks.ddams_encoder import MeetingBatch, MeetingEncoder
from tellback.research.networks.layers import Linear
from tellback.summarize.ddams_inputs import PAD, START, UNKNOWN

_MASKED = -1e9
_LEAST_PROBABILITY = 1e-12


class Memory(NamedTuple):
    """What the decoder attends to. `source` holds the words' ids."""

    word_states: Tensor
    utterance_states: Tensor
    source: Tensor
    utterance_mask: Tensor
    new_words: Tensor


class BilinearAttention(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.query = Linear(size, size, bias=False)

    def forward(self, states: Tensor, keys: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """The context and the weights for each of a meeting's `states`, be they time steps or rows of a beam."""
        scores = self.query(states) @ keys.transpose(1, 2) + ((~present).to(keys.dtype) * _MASKED)[:, None]
        weights = scores.softmax(-1)
        return weights @ keys, weights


class Ddams(nn.Module):
    def __init__(
        self,
        vocabulary_size: int,
        *,
        word_size: int,
        hidden_size: int,
        speaker_slots: int,
        graph_layers: int,
        word_attention: bool,
        utterance_attention: bool,
        dropout: float,
    ) -> None:
        super().__init__()
        self.vocabulary_size = vocabulary_size
        # One matrix embeds the words and scores them.
        self.words = Linear(word_size, vocabulary_size)
        self.encoder = MeetingEncoder(
            word_size=word_size, hidden_size=hidden_size, speaker_slots=speaker_slots, graph_layers=graph_layers
        )
        self.decoder = nn.LSTM(word_size + hidden_size, hidden_size, batch_first=True)
        self.word_attention = BilinearAttention(hidden_size) if word_attention else None
        self.utterance_attention = BilinearAttention(hidden_size) if utterance_attention else None
        self.combine = Linear((1 + word_attention + utterance_attention) * hidden_size, hidden_size, bias=False)
        self.to_words = Linear(hidden_size, word_size)
        self.copy_gate = nn.Linear(hidden_size, 1)
        self.dropout = nn.Dropout(dropout)
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -0.1, 0.1)

    def encode(self, batch: MeetingBatch) -> tuple[Memory, Tensor]:
        """The memory, and the decoder's first state: hidden, cell and fed-back output, stacked."""
        words, utterances, whole = self.encoder(self._embed(batch.words), batch)
        memory = Memory(words, utterances, batch.source, batch.utterance_mask, batch.new_words)
        return memory, torch.stack([whole, whole, torch.zeros_like(whole)])

    def forward(self, batch: MeetingBatch, summaries: Tensor, *, sweeps: int, tracked_sweeps: int = 2) -> Tensor:
        """The negative log-likelihood of each token of `summaries`, and zero for padding.

        Each step reads the output of the step before, which would force a loop of hundreds of tiny
        operations. Instead all steps run at once, `sweeps` times, each sweep reading the outputs of the
        last. After k sweeps the first k steps are exact and the rest have all but converged. Gradients
        flow through the last `tracked_sweeps`.
        """
        memory, state = self.encode(batch)
        embedded = self._embed(functional.pad(summaries[:, :-1], (1, 0), value=START))
        outputs = embedded.new_zeros(*summaries.shape, state.shape[-1])
        kept = self.dropout(torch.ones_like(outputs))
        for remaining in range(sweeps, 0, -1):
            with torch.set_grad_enabled(torch.is_grad_enabled() and remaining <= tracked_sweeps):
                fed = functional.pad(outputs[:, :-1], (0, 0, 1, 0))
                states, _ = self.decoder(torch.cat([embedded, fed], dim=-1), (state[:1], state[1:2]))
                outputs, on_words, _ = self._attend(states, memory)
                outputs = outputs * kept
        generated, copied = self._choices(outputs, on_words)
        likelihood = generated.gather(2, self._known(summaries)[..., None])[..., 0]
        if copied is not None:
            likelihood = likelihood + (copied * (memory.source[:, None] == summaries[..., None])).sum(-1)
        return -(likelihood + _LEAST_PROBABILITY).log() * (summaries != PAD)

    def step(self, tokens: Tensor, state: Tensor, memory: Memory) -> tuple[Tensor, Tensor, Tensor]:
        """One exact step for beams of equal width: log-probabilities, the next state and the utterance attention."""
        inputs = torch.cat([self._embed(tokens), state[2]], dim=-1)
        _, (hidden, cell) = self.decoder(inputs[:, None], (state[:1], state[1:2]))
        outputs, on_words, on_utterances = self._attend(
            hidden.reshape(memory.word_states.shape[0], -1, state.shape[2]), memory
        )
        generated, copied = self._choices(outputs, on_words)
        room = memory.new_words.expand(generated.shape[0], generated.shape[1], -1)
        probabilities = torch.cat([generated, room], dim=-1)
        if copied is not None:
            probabilities = probabilities.scatter_add(2, memory.source[:, None].expand_as(copied), copied)
        state = torch.cat([hidden, cell, outputs.reshape_as(hidden)])
        return (probabilities.flatten(0, 1) + _LEAST_PROBABILITY).log(), state, on_utterances.flatten(0, 1)

    def _known(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids >= self.vocabulary_size, UNKNOWN)

    def _embed(self, ids: Tensor) -> Tensor:
        return self.dropout(functional.embedding(self._known(ids), self.words.weight))

    def _attend(self, states: Tensor, memory: Memory) -> tuple[Tensor, Tensor | None, Tensor]:
        """The decoder's outputs and its two attentions. Without utterance attention, those weights are zero."""
        contexts, on_words, on_utterances = [], None, torch.zeros_like(states[..., :1])
        if self.word_attention:
            context, on_words = self.word_attention(states, memory.word_states, memory.source != PAD)
            contexts.append(context)
        if self.utterance_attention:
            context, on_utterances = self.utterance_attention(
                states, memory.utterance_states, memory.utterance_mask > 0
            )
            contexts.append(context)
        return torch.tanh(self.combine(torch.cat([*contexts, states], dim=-1))), on_words, on_utterances

    def _choices(self, outputs: Tensor, on_words: Tensor | None) -> tuple[Tensor, Tensor | None]:
        """The probability of generating each word of the vocabulary, and of copying each word of the meeting."""
        generated = self.words(self.to_words(outputs)).softmax(-1)
        if on_words is None:
            return generated, None
        copy = torch.sigmoid(self.copy_gate(outputs))
        return (1 - copy) * generated, copy * on_words
