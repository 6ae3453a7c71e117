"""The shipped linear models, which need no graph: a weight for each named feature."""

from typing import Any


def load_linear(name: str, *, features: str) -> tuple[dict[str, float], dict[str, Any]]:
    """The model's weights by feature, and its settings, in which the key `features` lists them."""
    from tellback.runtime.store import Model
    from tellback.runtime.tensors import load_tensors

    model = Model(name)
    weights = load_tensors(model.folder / "weights.safetensors")["weights"].tolist()
    return dict(zip(model.settings[features], weights, strict=True)), model.settings
