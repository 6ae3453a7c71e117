"""The model card that a training run writes."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from tellback.research.recipe import Recipe
from tellback.runtime.bases import BASES


def model_card(recipe: Recipe, results: Mapping[str, Any]) -> str:
    """The recipe's `[card]` entries as sections, then the figures and the settings."""
    sections = [f"# {recipe.name}"]
    sections += [f"## {name.capitalize()}\n\n{text.strip()}" for name, text in recipe.card.items()]
    figures = {name: results[name] for name in ("validation", "test")}
    sections.append(f"## Results\n\nOne run, measured in PyTorch on the weights as stored.\n\n{_table(figures)}")
    base = "{} at {}".format(*BASES[recipe.base]) if recipe.base in BASES else recipe.base or None
    settings = {"task": recipe.task, "base": base, "network": recipe.network, "data": recipe.data}
    settings |= {"decoding": recipe.decoding, "training": asdict(recipe.training), "run": results["run"]}
    sections.append(f"## Training\n\n{_table(settings)}")
    return "\n\n".join(sections) + "\n"


def _table(values: Mapping[str, Any]) -> str:
    return "\n".join(["| Name | Value |", "| --- | --- |", *(f"| {name} | {value} |" for name, value in _rows(values))])


def _rows(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if isinstance(value, Mapping) and value.keys() == {"mean", "low", "high"}:
            yield f"{prefix}{name}", "{mean} ({low} to {high})".format(**value)
        elif isinstance(value, Mapping):
            yield from _rows(value, f"{prefix}{name}.")
        elif value is not None:
            yield f"{prefix}{name}", ", ".join(map(_plain, value)) if isinstance(value, list) else _plain(value)


def _plain(value: object) -> str:
    """A card is shared, so it names a file without saying where it lay."""
    if isinstance(value, float):
        return f"{value:.4g}"
    return PurePath(value).name if isinstance(value, str) and PurePath(value).is_absolute() else str(value)
