"""Moving weights between PyTorch networks and files."""

from pathlib import Path

import torch
from torch import Tensor, nn

from tellback.errors import ModelError
from tellback.runtime.bases import BaseWeights, our_name
from tellback.runtime.tensors import load_tensors, save_tensors


def load_base(module: nn.Module, base: str) -> None:
    """Fill every parameter that the base has. The module is marked, so that the runtime can do the same."""
    weights = BaseWeights(base)
    for name, parameter in module.named_parameters():
        if name in weights:
            parameter.data = torch.from_numpy(weights[name]).reshape(parameter.shape)
        elif not parameter.requires_grad:
            raise ModelError(f"The base {base} has no {name}. Choose a base of the kind that the recipe expects.")
    vars(module)["base_name"] = base


def find_base(network: nn.Module) -> tuple[str | None, str]:
    """The base that a network stands on, and the prefix of its parameters there."""
    for name, module in network.named_modules():
        if base := vars(module).get("base_name"):
            return base, f"{name}." if name else ""
    return None, ""


def own_state(network: nn.Module) -> dict[str, Tensor]:
    """A copy of everything but the frozen base."""
    frozen = {name for name, value in network.named_parameters(remove_duplicate=False) if not value.requires_grad}
    return {name: value.detach().clone() for name, value in network.state_dict().items() if name not in frozen}


def save_weights(network: nn.Module, path: Path) -> None:
    save_tensors({name: value.cpu().numpy() for name, value in own_state(network).items()}, path)


def load_weights(network: nn.Module, path: Path) -> None:
    """Load a model folder's weights, or a file of adapters. What the network has no place for is left out."""
    tensors = load_tensors(path / "weights.safetensors" if path.is_dir() else path)
    names = network.state_dict().keys()
    state = {name if name in names else our_name(name): torch.from_numpy(value) for name, value in tensors.items()}
    if names.isdisjoint(state):
        raise ModelError(f"{path} holds no weights of this network. Start from a model of the same task and base.")
    try:
        network.load_state_dict(state, strict=False)
    except RuntimeError as error:
        raise ModelError(f"{path} has other sizes than this network. Give the recipe that model's sizes.") from error
