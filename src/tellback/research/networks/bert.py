"""A BERT encoder, such as MiniLM, with low-rank adapters."""

import torch
from torch import Tensor, nn

from tellback.research.networks.layers import Attention, Block, Embedding
from tellback.research.weights import load_base
from tellback.runtime.bases import base_config


class Bert(nn.Module):
    """The first `layers` blocks of the pretrained `base`."""

    def __init__(self, base: str, *, rank: int, layers: int | None = None, dropout: float = 0.1) -> None:
        super().__init__()
        config = base_config(base)
        self.width: int = config["hidden_size"]
        heads, hidden, epsilon = config["num_attention_heads"], config["intermediate_size"], config["layer_norm_eps"]
        self.embed_tokens = Embedding(config["vocab_size"], self.width)
        self.embed_positions = Embedding(config["max_position_embeddings"], self.width)
        self.embed_types = Embedding(config["type_vocab_size"], self.width)
        self.layernorm_embedding = nn.LayerNorm(self.width, epsilon)
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(
            Block(Attention(self.width, heads, rank), hidden, rank=rank, dropout=dropout, epsilon=epsilon)
            for _ in range(config["num_hidden_layers"])[:layers]
        )
        load_base(self, base)

    def forward(self, tokens: Tensor, mask: Tensor | None = None, extra: Tensor | None = None) -> Tensor:
        """Encode `[batch, length]` tokens; `extra` is added to their embeddings.

        An export without `mask`, run on unpadded input, gets the faster fused attention.
        """
        positions = torch.arange(tokens.shape[1], device=tokens.device)
        states = self.embed_tokens(tokens) + self.embed_positions(positions) + self.embed_types(positions * 0)
        states = self.dropout(self.layernorm_embedding(states if extra is None else states + extra))
        for layer in self.layers:
            states = layer(states, mask)
        return states
