"""Scoring only the tokens that a summary is likely to need. The whole vocabulary is a fifth of a decoder step."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from tellback.research.networks.layers import Embedding


def common_tokens(pairs: Iterable[tuple[Iterable[int], Iterable[int]]], first_rare: int) -> list[int]:
    """BART's ids go by frequency. To its first, add those that targets use though their sources lack them."""
    return sorted(set(range(first_rare)).union(*(set(target).difference(source) for source, target in pairs)))


def likeliest_listed(
    table: Embedding, states: Tensor, stand_ins: Tensor | slice, common: list[int], rare: Tensor, count: int
) -> tuple[Tensor, Tensor]:
    """As `SBart.likeliest`, among the common tokens and each source's `rare` ones (`[sources, n]`)."""
    ids, width = torch.tensor(common), int(table.weight.shape[1])
    is_common = np.isin(np.arange(int(table.weight.shape[0])), common)
    common_logits = (states[:, 0] @ table.weight.index_select(0, ids).t())[stand_ins]
    by_source = states[stand_ins].reshape(rare.shape[0], -1, width)
    rare_logits = (by_source @ table(rare).transpose(1, 2)).masked_fill(torch.tensor(is_common)[rare][:, None], -1e4)
    scores, places = torch.cat([common_logits, rare_logits.flatten(0, 1)], dim=1).log_softmax(dim=-1).topk(count)
    listed = torch.cat([ids.expand(rare.shape[0], -1), rare], dim=1)
    return scores, listed.gather(1, places.reshape(rare.shape[0], -1)).reshape(-1, count)
