"""S-BART's graph encoder, and the step that feeds graphs into a decoder layer."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from tellback.research.networks.layers import Linear
from tellback.research.networks.memories import Memory

GRAPH_HEADS = 2
_GRAPH_DROPOUT = 0.2


class GraphHead(nn.Module):
    """α_ij = softmax over neighbours j of LeakyReLU(a·[W v_i; W v_j; e_ij]); then GELU(LayerNorm(Σ α_ij W v_j))."""

    def __init__(self, inputs: int, outputs: int, edge_kinds: int) -> None:
        super().__init__()
        self.project = Linear(inputs, outputs, bias=False)
        self.node_scores = nn.Linear(outputs, 2, bias=False)
        # a·e for a one-hot e is a table of one number a label.
        self.edge_scores = nn.Embedding(edge_kinds, 1) if edge_kinds else None
        self.norm = nn.LayerNorm(outputs)
        self.dropout = nn.Dropout(_GRAPH_DROPOUT)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """`edges[b, i, j]` is 0 where j is no neighbour of i, else the edge's label."""
        projected = self.project(self.dropout(nodes))
        own, neighbour = self.node_scores(projected).split(1, dim=-1)
        scores = own + neighbour.transpose(1, 2)
        if self.edge_scores is not None:
            # A product with the one-hot, since the gradient of a look-up with so many repeats is slow.
            labels = torch.arange(self.edge_scores.num_embeddings, device=edges.device)
            scores = scores + ((edges[..., None] == labels).to(scores.dtype) @ self.edge_scores.weight)[..., 0]
        weights = functional.leaky_relu(scores, 0.2).masked_fill(edges == 0, -1e4).softmax(dim=-1)
        return functional.gelu(self.norm(self.dropout(weights) @ projected))


class GraphEncoder(nn.Module):
    """Two heads side by side, then one, around a residual. A narrow encoder first projects its nodes down."""

    def __init__(self, inputs: int, width: int, edge_kinds: int = 0) -> None:
        super().__init__()
        self.narrow = nn.Identity() if inputs == width else nn.Sequential(Linear(inputs, width), nn.LayerNorm(width))
        self.first = nn.ModuleList(GraphHead(width, width, edge_kinds) for _ in range(GRAPH_HEADS))
        self.second = GraphHead(GRAPH_HEADS * width, width, edge_kinds)
        self.output = Linear(width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        nodes = self.narrow(nodes)
        hidden = torch.cat([head(nodes, edges) for head in self.first], dim=-1)
        return self.norm(nodes + self.output(self.second(hidden, edges)))


class GraphReader(nn.Module):
    """Cross-attention over one graph's nodes."""

    def __init__(self, width: int, graph_width: int) -> None:
        super().__init__()
        self.heads = GRAPH_HEADS
        self.q_proj = Linear(width, graph_width)
        self.k_proj = Linear(graph_width, graph_width)
        self.v_proj = Linear(graph_width, graph_width)
        self.out_proj = Linear(graph_width, graph_width)


class Fusion(nn.Module):
    """x + α·Linear([A(x); D(x)]), with a learned scalar α (ReZero), for one graph or several in parallel.

    The paper's layer norm around the sum is optional: only without it is α = 0 exactly plain BART.
    """

    def __init__(self, graphs: Sequence[str], width: int, graph_width: int, *, gate: float, norm: bool) -> None:
        super().__init__()
        self.readers = nn.ModuleDict({graph: GraphReader(width, graph_width) for graph in graphs})
        joined = len(graphs) * graph_width
        self.join = nn.Identity() if joined == graph_width == width else Linear(joined, width)
        self.gate = nn.Parameter(torch.tensor([gate]))
        self.norm = nn.LayerNorm(width) if norm else nn.Identity()
        self.dropout = nn.Dropout(0.1)

    def forward(self, states: Tensor, memories: Iterator[Memory]) -> Tensor:
        reads = [self._read(reader, states, next(memories)) for reader in self.readers.values()]
        joined = self.join(torch.cat(reads, dim=-1))
        return self.norm(states + self.gate * (joined if isinstance(self.join, nn.Identity) else self.dropout(joined)))

    def _read(self, reader: nn.Module, states: Tensor, memory: Memory) -> Tensor:
        assert isinstance(reader, GraphReader)
        return self.dropout(reader.out_proj(memory.read(reader.q_proj(states), reader.heads)))
