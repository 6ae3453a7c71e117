"""What rounding a decoder to int8 has to know of its states, from a run on some examples."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from tellback.research.networks.layers import Linear
from tellback.research.networks.sbart import SBart

_OUTLYING, _OUTLIERS = 6, 16
# Other conversations reach further than a few examples do, and what is out of range is clipped.
_HEADROOM = 1.5


@dataclass(frozen=True)
class Calibration:
    """`outliers` has the largest channels of each `Linear` whose input has far larger ones than most.

    `history_scales` is `[layers, 2, 2, width]`: of self-attention's keys and values, each channel's centre and step.
    """

    outliers: dict[str, list[int]]
    history_scales: np.ndarray


def calibrate(network: SBart, run: Callable[[], object]) -> Calibration:
    """`run` calls the network once. The encoder is left out, since rounding its inputs costs a seventh as much."""
    outliers, scales = {}, {}

    def look(name: str, layer: nn.Module, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        sizes = inputs[0].flatten(0, -2).square().mean(dim=0).sqrt()
        # After the activation, which channels are large changes from token to token.
        if sizes.max() > _OUTLYING * sizes.median() and not name.endswith("fc2"):
            outliers[name] = sorted(sizes.topk(min(_OUTLIERS, len(sizes))).indices.tolist())
        low, high = output.flatten(0, -2).aminmax(dim=0)
        scales[layer] = torch.stack([(high + low) / 2, _HEADROOM * (high - low) / 254 + 1e-9]).numpy()

    with ExitStack() as hooks, torch.no_grad():
        for name, layer in network.decoder.named_modules(prefix="decoder"):
            if isinstance(layer, Linear):
                hooks.enter_context(layer.register_forward_hook(partial(look, name)))
        run()
    attentions = (block.self_attn for block in network.decoder.blocks)
    return Calibration(outliers, np.array([[scales[own.k_proj], scales[own.v_proj]] for own in attentions]))
