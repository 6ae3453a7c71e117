"""A tagger and a biaffine dependency parser (Dozat and Manning, 2017) on a BERT encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tellback.research.networks.bert import Bert
from tellback.research.networks.layers import Linear

IGNORED = -100


class Biaffine(nn.Module):
    """Works on word pieces: a word is its first piece, and the root is the sentence's opening token."""

    def __init__(
        self, base: str, tags: int, relations: int, *, rank: int, layers: int, arc: int, label: int, dropout: float
    ) -> None:
        super().__init__()
        self.encoder = Bert(base, rank=rank, layers=layers, dropout=dropout)
        self.dropout = nn.Dropout(dropout)
        self.sizes = (arc, arc, label, label)
        self.tagger = Linear(self.encoder.width, tags)
        self.roles = Linear(self.encoder.width, sum(self.sizes))
        self.arc_product = Linear(arc, arc)
        self.label_product = Linear(label, relations * label)
        self.label_prior = Linear(label, relations)

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """For each piece its best tag, the scores of its heads, and its best relation to each of them."""
        tags, arcs, dependents, heads = self._scores(tokens, mask)
        pairs = heads.unsqueeze(1) @ self._label_queries(dependents).transpose(2, 3)
        return tags.argmax(-1), arcs, (pairs + self.label_prior(dependents).unsqueeze(2)).argmax(-1)

    def loss(self, tokens: Tensor, mask: Tensor, tags: Tensor, heads: Tensor, relations: Tensor) -> Tensor:
        """Targets stand at each word's first piece, and are `IGNORED` elsewhere."""
        tag_scores, arcs, dependents, candidates = self._scores(tokens, mask)
        is_word = (heads != IGNORED) | (torch.arange(tokens.shape[1], device=tokens.device) == 0)
        arcs = arcs.float().masked_fill(~is_word.unsqueeze(1), -1e4)
        chosen = candidates.gather(1, heads.clamp(min=0).unsqueeze(2).expand_as(candidates))
        labels = (self._label_queries(dependents) * chosen.unsqueeze(2)).sum(-1) + self.label_prior(dependents)
        parts = ((tag_scores, tags), (arcs, heads), (labels, relations))
        losses = [functional.cross_entropy(scores.flatten(0, 1).float(), gold.flatten()) for scores, gold in parts]
        return torch.stack(losses).sum()

    def _scores(self, tokens: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        states = self.dropout(self.encoder(tokens, mask))
        roles = self.dropout(functional.gelu(self.roles(states)))
        arc_dependents, arc_heads, label_dependents, label_heads = roles.split(self.sizes, dim=2)
        arcs = self.arc_product(arc_dependents) @ arc_heads.transpose(1, 2)
        return self.tagger(states), arcs, label_dependents, label_heads

    def _label_queries(self, dependents: Tensor) -> Tensor:
        """`[batch, length, relation, label]`."""
        queries = self.label_product(dependents)
        return queries.reshape(queries.shape[0], queries.shape[1], -1, self.sizes[-1])
