"""The Deep Sequential discourse parser (Shi and Huang, 2019), with a pretrained encoder in place of GloVe."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from tellback.conversation import RELATIONS
from tellback.research.networks.bert import Bert
from tellback.research.networks.layers import Linear
from tellback.structure.discourse_input import PAGE_UNITS, PAIR_FEATURES, ROOT, SLOTS

_RELATION_WIDTH = 100
_MATCH_WIDTH = 64
_EXCLUDED = -1e4
_GRADIENT_DEPTH = 2


class Batch(NamedTuple):
    """`ParserInput`s, padded. `pages` is `[3, pages, tokens]`; the others start with `[conversations, units]`."""

    pages: Tensor
    homes: Tensor
    slots: Tensor
    candidates: Tensor
    features: Tensor


class Parse(NamedTuple):
    parents: Tensor
    relations: Tensor
    states: Tensor


class DeepSequential(nn.Module):
    """In the paper's letters, `encode` gives h, `contextualize` adds c, and `advance` computes g."""

    def __init__(
        self, base: str, *, rank: int, layers: int | None = None, width: int = 256, dropout: float = 0.3
    ) -> None:
        super().__init__()
        self.width, self.hidden = width, 2 * width
        self.bert = Bert(base, rank=rank, layers=layers)
        self.places = nn.Embedding(PAGE_UNITS + 1, self.bert.width)
        self.marks = nn.Embedding(SLOTS + 1, self.bert.width)
        for table in (self.places, self.marks):
            nn.init.normal_(table.weight, std=0.01)
        self.pool = nn.Sequential(Linear(4 * self.bert.width, width), nn.LayerNorm(width))
        self.context = nn.GRU(width, width, batch_first=True)
        # Links and relations each have a hidden layer. The two lie side by side, followed by a vector for matching.
        self.as_source = Linear(2 * width, 2 * self.hidden + _MATCH_WIDTH)
        self.as_target = Linear(2 * width, 2 * self.hidden + _MATCH_WIDTH)
        self.pair = Linear(width + _MATCH_WIDTH + PAIR_FEATURES, 2 * self.hidden)
        self.link = Linear(self.hidden, 1, bias=False)
        self.relation = Linear(self.hidden, len(RELATIONS))
        self.relation_vectors = nn.Embedding(len(RELATIONS) + 1, _RELATION_WIDTH)
        # The three gates of two GRUs: one for the speaker of the unit, and one for everybody else.
        self.input_gates = Linear(width + _RELATION_WIDTH, 6 * width)
        self.state_gates = Linear(width, 6 * width)
        self.dropout = nn.Dropout(dropout)

    def encode(self, pages: Tensor, mask: Tensor | None = None) -> Tensor:
        """One vector for each place on each page, from its separator, its first and last tokens, and their mean."""
        tokens, places, marks = pages[0], pages[1], pages[2]
        states = self.bert(tokens, mask, self.places(places) + self.marks(marks))
        members = (places[:, None] == torch.arange(1, PAGE_UNITS + 1, device=pages.device)[:, None]).float()
        order, size = members.cumsum(-1), members.sum(-1, keepdim=True).clamp(min=1)
        shares = [members * (order == 1), members * (order == 2), members * (order == size), members / size]
        return self.pool(torch.cat([share @ states for share in shares], -1)).flatten(0, 1).float()

    def contextualize(self, units: Tensor) -> tuple[Tensor, Tensor]:
        """What each unit adds to a pair's hidden layers, as its source and as its target."""
        context, _ = self.context(self.dropout(units))
        both = torch.cat([units, context], -1)
        return self.as_source(self.dropout(both)), self.as_target(self.dropout(both))

    def score(
        self, sources: Tensor, target: Tensor, paths: Tensor, features: Tensor, allowed: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Link and relation scores of a unit's candidates. `paths` holds their g, as the unit's speaker sees it."""
        target, size = target.unsqueeze(-2), 2 * self.hidden
        match = sources[..., size:].tanh() * target[..., size:].tanh()
        pair = self.pair(torch.cat([paths, match, features.float()], -1))
        hidden = self.dropout((sources[..., :size] + target[..., :size] + pair).tanh())
        links = self.link(hidden[..., : self.hidden])[..., 0].masked_fill(~allowed, _EXCLUDED)
        return links, self.relation(hidden[..., self.hidden :])

    def advance(self, parent: Tensor, unit: Tensor, relation: Tensor, slot: Tensor) -> Tensor:
        """A unit's g for every speaker, from its parent's: `[..., SLOTS, width]`."""
        own = (slot.unsqueeze(-1) == torch.arange(SLOTS, device=slot.device)).unsqueeze(-1)
        width = self.width
        inputs = self.input_gates(torch.cat([unit, self.relation_vectors(relation)], -1)).unsqueeze(-2)
        new, old = (
            torch.where(own, x[..., : 3 * width], x[..., 3 * width :]) for x in (inputs, self.state_gates(parent))
        )
        gates = (new[..., : 2 * width] + old[..., : 2 * width]).sigmoid()
        proposal = (new[..., 2 * width :] + gates[..., :width] * old[..., 2 * width :]).tanh()
        return proposal + gates[..., width:] * (parent - proposal)

    def parse(self, batch: Batch) -> Parse:
        units = self._units(batch)
        with torch.autocast(units.device.type, enabled=False):
            return self._decode(batch, units, *self.contextualize(units))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The scores of all candidates, with g following the predicted tree."""
        units = self._units(batch)
        with torch.autocast(units.device.type, enabled=False):
            sources, targets = self.contextualize(units)
            units = self.dropout(units)
            parents, relations, states = self._decode(batch, units, sources, targets)
            # Decoding is serial and keeps no gradients. Redoing the last links of all paths at once brings them back.
            for _ in range(_GRADIENT_DEPTH):
                inherited = _pick(states, parents) * (parents >= 0)[..., None, None]
                states = self.advance(inherited, units, relations, batch.slots)
            views = batch.candidates.clamp(min=0) * SLOTS + batch.slots[..., None]
            paths = self.dropout(_pick(states.flatten(1, 2), views))
            return self.score(_pick(sources, batch.candidates), targets, paths, batch.features, batch.candidates >= 0)

    def _units(self, batch: Batch) -> Tensor:
        return self.encode(batch.pages, batch.pages[1] > 0)[batch.homes]

    @torch.no_grad()
    def _decode(self, batch: Batch, units: Tensor, sources: Tensor, targets: Tensor) -> Parse:
        count, length = batch.slots.shape
        rows = torch.arange(count, device=units.device)
        column, candidates, allowed = rows[:, None], batch.candidates.clamp(min=0), batch.candidates >= 0
        states = units.new_zeros(count, length, SLOTS, self.width)
        parent, relation = torch.full_like(rows, -1), torch.full_like(rows, ROOT)
        parents, relations = [], []
        for index in range(length):
            window, slot = candidates[:, index], batch.slots[:, index]
            if index:
                paths = states[column, window, slot[:, None]]
                links, labels = self.score(
                    sources[column, window], targets[:, index], paths, batch.features[:, index], allowed[:, index]
                )
                choice = links.argmax(-1)
                parent, relation = window[rows, choice], labels[rows, choice].argmax(-1)
            # The root's parent, -1, finds a state that is still zero.
            states[:, index] = self.advance(states[rows, parent], units[:, index], relation, slot)
            parents.append(parent)
            relations.append(relation)
        return Parse(torch.stack(parents, 1), torch.stack(relations, 1), states)


def _pick(values: Tensor, indices: Tensor) -> Tensor:
    """`values[row, indices[row]]` for every row, with a fast gradient. A negative index picks the first."""
    offsets = values.shape[1] * torch.arange(len(values), device=values.device)
    flat = (indices.flatten(1).clamp(min=0) + offsets[:, None]).flatten()
    return values.flatten(0, 1).index_select(0, flat).unflatten(0, indices.shape)
