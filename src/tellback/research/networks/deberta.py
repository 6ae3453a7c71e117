"""DeBERTa-v3 (He et al., 2021) with its entailment head and low-rank adapters: the checker's network."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from tellback.research.networks.layers import Attention, Block, Embedding, Linear, join_heads, split_heads
from tellback.research.weights import load_base
from tellback.runtime.bases import base_config

_CONTRADICTION, _ENTAILMENT, _NEUTRAL = range(3)


def distance_buckets(longest: int, buckets: int) -> Tensor:
    """The table row for each distance from -longest to longest: exact when near, logarithmic when far."""
    distances, near = torch.arange(-longest, longest + 1), buckets // 2
    far = (
        torch.ceil(torch.log(distances.abs().clamp(min=1) / near) / math.log((longest - 1) / near) * (near - 1)) + near
    )
    bucket = torch.where(distances.abs() <= near, distances, far.long() * distances.sign())
    return (bucket + buckets).clamp(0, 2 * buckets - 1)


class DisentangledAttention(Attention):
    """Scores add content-to-content, content-to-distance and distance-to-content terms."""

    def forward(self, states: Tensor, mask: Tensor | None, table: Tensor, rows: Tensor) -> Tensor:  # type: ignore[override]
        queries, keys, values = (split_heads(p(states), self.heads) for p in (self.q_proj, self.k_proj, self.v_proj))
        # These two depend on weights alone, so the runtime computes them once, when it loads the graph.
        distance_queries, distance_keys = (split_heads(p(table[None]), self.heads) for p in (self.q_proj, self.k_proj))
        used = slice(rows[0, -1], rows[-1, 0] + 1) if torch.jit.is_tracing() else slice(0, None)
        index = (rows - used.start).expand(queries.shape[0], self.heads, -1, -1)
        to_distance = (queries @ distance_keys[:, :, used].transpose(2, 3)).gather(3, index)
        from_distance = (distance_queries[:, :, used] @ keys.transpose(2, 3)).gather(2, index)
        size = self.q_proj.weight.shape[0] // self.heads
        scores = (queries @ keys.transpose(2, 3) + to_distance + from_distance) / math.sqrt(3 * int(size))
        if mask is not None:
            scores = scores.masked_fill(~mask[:, None, None, :], -1e4)
        return self.out_proj(join_heads(scores.softmax(dim=-1) @ values))


class Deberta(nn.Module):
    buckets: Tensor

    def __init__(self, base: str, *, rank: int, layers: int | None = None, dropout: float = 0.1) -> None:
        super().__init__()
        config = base_config(base)
        width, epsilon, buckets = config["hidden_size"], config["layer_norm_eps"], config["position_buckets"]
        self.longest = config["max_position_embeddings"]
        self.embed_tokens = Embedding(config["vocab_size"], width)
        self.layernorm_embedding = nn.LayerNorm(width, epsilon)
        self.embed_distances = Embedding(2 * buckets, width)
        self.layernorm_distances = nn.LayerNorm(width, epsilon)
        self.register_buffer("buckets", distance_buckets(self.longest, buckets), persistent=False)
        options = {"hidden": config["intermediate_size"], "rank": rank, "dropout": dropout, "epsilon": epsilon}
        self.layers = nn.ModuleList(
            Block(DisentangledAttention(width, config["num_attention_heads"], rank), **options)
            for _ in range(config["num_hidden_layers"])[:layers]
        )
        self.pooler = Linear(width, width, rank=rank)
        self.classifier = nn.Linear(width, 3)
        self.dropout = nn.Dropout(dropout)
        load_base(self, base)

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        """`[batch]`: the log odds that the claim is entailed."""
        positions = torch.arange(tokens.shape[1], device=tokens.device)
        rows = self.buckets[positions[:, None] - positions + self.longest]
        table = self.layernorm_distances(self.embed_distances.weight.float())
        states = self.dropout(self.layernorm_embedding(self.embed_tokens(tokens)))
        for layer in self.layers:
            states = layer(states, mask, table, rows)
        logits = self.classifier(functional.gelu(self.pooler(states[:, 0]))).float()
        return logits[:, _ENTAILMENT] - logits[:, [_CONTRADICTION, _NEUTRAL]].logsumexp(dim=-1)
