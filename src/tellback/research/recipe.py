"""Recipes: one TOML file a model, baseline or ablation."""

import inspect
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from tellback.errors import InputError


@dataclass(frozen=True, slots=True)
class Training:
    """The `[training]` table. The rate falls linearly to zero, unless `halve_at` gives a step to halve it at."""

    epochs: float = 1
    minutes: float | None = None
    optimizer: Literal["adamw", "sgd"] = "adamw"
    rate: float = 1e-3
    weight_decay: float = 0.01
    warmup: int = 50
    halve_at: int | None = None
    halve_every: int = 500
    clipping: float = 1.0
    validate_every: float = 1
    patience: int | None = None
    bfloat16: bool = True
    seed: int = 0
    start: str | None = None

    def __post_init__(self) -> None:
        if self.optimizer not in ("adamw", "sgd"):
            raise InputError(f"training.optimizer cannot be {self.optimizer!r}. Choose adamw or sgd.")


@dataclass(frozen=True, slots=True)
class Recipe:
    """`network`, `data` and `decoding` belong to the task; `card` is the prose of the model card."""

    name: str
    task: str
    training: Training
    base: str = ""
    network: dict[str, Any] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    decoding: dict[str, Any] = field(default_factory=dict)
    card: dict[str, str] = field(default_factory=dict)

    def splits(self, role: str) -> list[str]:
        """What `data.train`, `data.validation` or `data.test` names: nothing, one split or a list."""
        named = self.data.get(role, [])
        return [named] if isinstance(named, str) else named

    def check_data_keys(self, *known: str) -> None:
        """A mistyped key would otherwise leave its default in force, unnoticed."""
        known = ("train", "validation", "test", *known)
        if unknown := sorted(self.data.keys() - known):
            raise InputError(f"The recipe {self.name}: [data] has no key {unknown[0]!r}. It has {', '.join(known)}.")

    def check_call(self, table: str, function: Callable[..., object], *arguments: object) -> None:
        """Raise unless the table's keys are the keywords that `function` takes after `arguments`."""
        try:
            inspect.signature(function).bind(*arguments, **getattr(self, table))
        except TypeError as error:
            raise InputError(f"The recipe {self.name}, [{table}]: {error}. See docs/training.md.") from error


def load_recipe(path: Path, overrides: Iterable[str] = ()) -> Recipe:
    """Read a recipe and those that it `extends`. An override reads `training.epochs=2`."""
    tables = _read(path, ())
    for override in overrides:
        key, _, value = override.partition("=")
        try:
            change = tomllib.loads(f"{key} = {value}")
        except tomllib.TOMLDecodeError:
            change = _parse(f"{key} = '''{value}'''", f"--set {override}")
        tables = _merge(tables, change)
    try:
        training = Training(**tables.pop("training", {}))
        return Recipe(**{"name": path.stem, **tables}, training=training)
    except TypeError as error:
        raise InputError(f"{path}: {error}. See docs/training.md for a recipe's keys.") from error


def _read(path: Path, seen: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in seen:
        raise InputError(f"{path} extends itself. Remove one `extends`.")
    if not path.is_file():
        raise InputError(f"{path}: there is no such recipe. Those that come with Tellback are in recipes/.")
    tables = _parse(path.read_text("utf-8-sig"), str(path))
    parent = tables.pop("extends", None)
    return _merge(_read(path.parent / parent, (*seen, path.resolve())), tables) if parent else tables


def _parse(text: str, origin: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{origin} is not valid TOML: {error}.") from error


def _merge(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(old)
    for key, value in new.items():
        merged[key] = _merge(old[key], value) if isinstance(value, dict) and isinstance(old.get(key), dict) else value
    return merged
