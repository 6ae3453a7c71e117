"""S-BART (Chen and Yang, 2021): BART whose decoder also reads a discourse graph and an action graph."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from tellback.research.networks.graph_attention import Fusion, GraphEncoder, GraphReader
from tellback.research.networks.layers import Attention, Block, Embedding
from tellback.research.networks.memories import History, Memory, PaddedMemory, WholeHistory
from tellback.research.weights import load_base
from tellback.runtime.bases import base_config
from tellback.summarize.sources import EDGE_KINDS, START

_POSITION_OFFSET = 2


@dataclass(frozen=True)
class Shape:
    """A recipe's `[network]` table. Each entry of `fusions` is one decoder step, which reads its graphs in parallel."""

    fusions: Sequence[Sequence[str]] = (("action", "discourse"),)
    graph_width: int | None = None
    gate: float = 1.0
    fusion_norm: bool = True
    node_layers: int | None = None
    relation_embeddings: bool = False
    rank: int = 16
    dropout: float = 0.1


class DecoderBlock(Block):
    def __init__(self, width: int, heads: int, hidden: int, shape: Shape) -> None:
        super().__init__(Attention(width, heads, shape.rank), hidden, rank=shape.rank, dropout=shape.dropout)
        self.encoder_attn = Attention(width, heads, shape.rank)
        self.encoder_attn_layer_norm = nn.LayerNorm(width)
        self.fusions = nn.ModuleList(
            Fusion(graphs, width, shape.graph_width or width, gate=shape.gate, norm=shape.fusion_norm)
            for graphs in shape.fusions
        )

    def readers(self) -> Iterator[tuple[str, Any]]:
        yield "text", self.encoder_attn
        for fusion in self.fusions:
            assert isinstance(fusion, Fusion)
            yield from fusion.readers.items()

    def decode(self, states: Tensor, history: History, memories: Iterator[Memory]) -> Tensor:
        own, text = self.self_attn, self.encoder_attn
        read = history.extend(own.q_proj(states), own.k_proj(states), own.v_proj(states), own.heads)
        states = self.self_attn_layer_norm(states + self.dropout(own.out_proj(read)))
        read = next(memories).read(text.q_proj(states), text.heads)
        states = self.encoder_attn_layer_norm(states + self.dropout(text.out_proj(read)))
        for fusion in self.fusions:
            states = fusion(states, memories)
        return self.feed_forward(states)


class Stack(nn.Module):
    def __init__(self, config: Mapping[str, Any], blocks: Iterable[Block], dropout: float) -> None:
        super().__init__()
        self.embed_positions = Embedding(config["max_position_embeddings"] + _POSITION_OFFSET, config["d_model"])
        self.layernorm_embedding = nn.LayerNorm(config["d_model"])
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(blocks)

    @property
    def blocks(self) -> list[Any]:
        return list(self.layers)

    def place(self, embedded: Tensor, positions: Tensor | None = None) -> Tensor:
        positions = torch.arange(embedded.shape[1], device=embedded.device) if positions is None else positions
        return self.dropout(self.layernorm_embedding(embedded + self.embed_positions(positions + _POSITION_OFFSET)))


class SBart(nn.Module):
    """With no `fusions` it is plain BART."""

    def __init__(self, base: str, shape: Shape) -> None:
        super().__init__()
        config, self.shape = base_config(base), shape
        width, heads, hidden = config["d_model"], config["encoder_attention_heads"], config["encoder_ffn_dim"]
        self.embed_tokens = Embedding(config["vocab_size"], width)
        encoder = [
            Block(Attention(width, heads, shape.rank), hidden, rank=shape.rank, dropout=shape.dropout)
            for _ in range(config["encoder_layers"])
        ]
        decoder = [DecoderBlock(width, heads, hidden, shape) for _ in range(config["decoder_layers"])]
        self.encoder = Stack(config, encoder, shape.dropout)
        self.decoder = Stack(config, decoder, shape.dropout)
        self.graphs = nn.ModuleDict(
            {
                graph: GraphEncoder(width, shape.graph_width or width, EDGE_KINDS if graph == "discourse" else 0)
                for graphs in shape.fusions
                for graph in graphs
            }
        )
        self.embed_relations = nn.Parameter(torch.zeros(EDGE_KINDS, width)) if shape.relation_embeddings else None
        load_base(self, base)

    def readers(self) -> list[tuple[str, Attention | GraphReader]]:
        """Every cross-attention with what it reads, in the order in which the decoder comes to them."""
        return [reader for block in self.decoder.blocks for reader in block.readers()]

    def encode(self, source: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """The states of the text and of each graph's nodes, from the arrays of a batch of `Source`s."""
        embedded = self.embed_tokens(source["tokens"])
        if self.embed_relations is not None:
            embedded = embedded + self.embed_relations[source["token_relations"]]
        states = {"text": self._encode(embedded, source.get("text_mask"))}
        if "discourse" in self.graphs:
            lines = _pool(states["text"], source["line_spans"])
            states["discourse"] = self.graphs["discourse"](lines, source["discourse_edges"])
        if "action" in self.graphs:
            words = self.embed_tokens(source["node_tokens"])
            nodes = _pool(self._encode(words, source.get("node_mask"), self.shape.node_layers), source["node_spans"])
            states["action"] = self.graphs["action"](nodes, source["action_edges"])
        return states

    def _encode(self, embedded: Tensor, mask: Tensor | None, layers: int | None = None) -> Tensor:
        states = self.encoder.place(embedded)
        for block in self.encoder.blocks[:layers]:
            states = block(states, mask)
        return states

    def remember(self, source: Mapping[str, Tensor]) -> list[PaddedMemory]:
        states = self.encode(source)
        return [
            PaddedMemory(reader.k_proj(states[name]), reader.v_proj(states[name]), source[f"{name}_mask"])
            for name, reader in self.readers()
        ]

    def decode(
        self, tokens: Tensor, positions: Tensor | None, histories: Iterable[History], memories: Iterable[Memory]
    ) -> Tensor:
        states, unread = self.decoder.place(self.embed_tokens(tokens), positions), iter(memories)
        for block, history in zip(self.decoder.blocks, histories, strict=True):
            states = block.decode(states, history, unread)
        return states

    def logits(self, states: Tensor) -> Tensor:
        return states @ self.embed_tokens.weight.t()

    def likeliest(self, states: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """The log probabilities and ids of the best next tokens for states of `[rows, 1, width]`."""
        return self.logits(states[:, 0]).float().log_softmax(dim=-1).topk(count)

    def forward(self, source: Mapping[str, Tensor], targets: Tensor) -> Tensor:
        """The decoder's states after each token of `targets`, which follow the start tokens."""
        start = targets.new_tensor(START).expand(len(targets), -1)
        histories = [WholeHistory()] * len(self.decoder.layers)
        states = self.decode(torch.cat([start, targets[:, :-1]], dim=1), None, histories, self.remember(source))
        # Predicting the second start token would spoil the state that the first word is predicted from.
        return states[:, len(START) - 1 :]

    def gates(self) -> list[float]:
        return [round(fusion.gate.item(), 4) for block in self.decoder.blocks for fusion in block.fusions]


def _pool(states: Tensor, spans: Tensor) -> Tensor:
    """The mean state of each `[start, stop)` span."""
    positions = torch.arange(states.shape[1], device=states.device)
    inside = ((positions >= spans[..., :1]) & (positions < spans[..., 1:])).to(states.dtype)
    return inside / inside.sum(dim=-1, keepdim=True).clamp(min=1) @ states
