"""Transformer parts shared by our networks. `Linear` and `Embedding` run in int8 once exported."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from tellback.runtime.tensors import ADAPTER_SCALE


class Linear(nn.Module):
    """A linear layer. With `rank`, it is pretrained and learns through a low-rank adapter."""

    def __init__(self, inputs: int, outputs: int, *, rank: int | None = None, bias: bool = True) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(outputs, inputs), requires_grad=rank is None)
        self.bias = nn.Parameter(torch.zeros(outputs)) if bias else None
        self.lora_A = nn.Parameter(torch.empty(rank, inputs)) if rank else None
        self.lora_B = nn.Parameter(torch.zeros(outputs, rank)) if rank else None
        for fresh in (self.weight if rank is None else None, self.lora_A):
            if fresh is not None:
                nn.init.uniform_(fresh, -1 / math.sqrt(inputs), 1 / math.sqrt(inputs))

    def forward(self, states: Tensor) -> Tensor:
        if torch.jit.is_tracing():
            # The runtime merges the adapter into the weight, and finds this product by its shape.
            product = states @ self.weight.t()
            return product if self.bias is None else product + self.bias
        product = functional.linear(states, self.weight, self.bias)
        if self.lora_A is None or self.lora_B is None:
            return product
        low = (
            functional.linear(states, self.lora_A).flatten(0, -2) if states.dim() > 1 else (self.lora_A @ states)[None]
        )
        rows = torch.addmm(product.reshape(-1, product.shape[-1]), low, self.lora_B.t(), alpha=ADAPTER_SCALE)
        return rows.view_as(product)


class Embedding(nn.Module):
    """A pretrained table, which stays frozen."""

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(rows, width), requires_grad=False)

    def forward(self, indices: Tensor) -> Tensor:
        return functional.embedding(indices, self.weight).float()


def split_heads(states: Tensor, heads: int) -> Tensor:
    """`[batch, length, width]` to `[batch, heads, length, width / heads]`."""
    return states.reshape(states.shape[0], states.shape[1], heads, -1).transpose(1, 2)


def join_heads(states: Tensor) -> Tensor:
    return states.transpose(1, 2).flatten(2)


class _FusedAttention(torch.autograd.Function):
    """Exports unmasked attention as ONNX Runtime's fused operator."""

    @staticmethod
    def forward(_: object, queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
        return torch.zeros_like(queries)

    @staticmethod
    def symbolic(
        graph: torch.Graph, queries: torch.Value, keys: torch.Value, values: torch.Value, heads: int
    ) -> object:
        fused = graph.op("com.microsoft::MultiHeadAttention", queries, keys, values, num_heads_i=heads)  # type: ignore[attr-defined]
        return fused.setType(queries.type())


def attend(
    queries: Tensor, keys: Tensor, values: Tensor, heads: int, mask: Tensor | None = None, *, causal: bool = False
) -> Tensor:
    """Multi-head attention over `[batch, length, width]`; `mask` is `[batch, keys]`, true for real keys."""
    if torch.jit.is_tracing() and mask is None and not causal:
        return _FusedAttention.apply(queries, keys, values, heads)
    allowed = None if mask is None else mask[:, None, None, :]
    queries, keys, values = (split_heads(part, heads) for part in (queries, keys, values))
    return join_heads(functional.scaled_dot_product_attention(queries, keys, values, allowed, is_causal=causal))


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, rank: int) -> None:
        super().__init__()
        self.heads = heads
        self.q_proj = Linear(width, width, rank=rank)
        self.k_proj = Linear(width, width, rank=rank)
        self.v_proj = Linear(width, width, rank=rank)
        self.out_proj = Linear(width, width, rank=rank)

    def forward(self, states: Tensor, mask: Tensor | None = None, *, causal: bool = False) -> Tensor:
        parts = self.q_proj(states), self.k_proj(states), self.v_proj(states)
        return self.out_proj(attend(*parts, self.heads, mask, causal=causal))


class Block(nn.Module):
    """Self-attention, then a feed-forward layer, each followed by its residual and layer norm."""

    def __init__(self, attention: Attention, hidden: int, *, rank: int, dropout: float, epsilon: float = 1e-5) -> None:
        super().__init__()
        width = attention.out_proj.weight.shape[0]
        self.self_attn = attention
        self.self_attn_layer_norm = nn.LayerNorm(width, epsilon)
        self.fc1 = Linear(width, hidden, rank=rank)
        self.fc2 = Linear(hidden, width, rank=rank)
        self.final_layer_norm = nn.LayerNorm(width, epsilon)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, *context: Tensor | None) -> Tensor:
        return self.feed_forward(self.self_attn_layer_norm(states + self.dropout(self.self_attn(states, *context))))

    def feed_forward(self, states: Tensor) -> Tensor:
        return self.final_layer_norm(states + self.dropout(self.fc2(functional.gelu(self.fc1(states)))))
