"""Write a trained network as a model folder."""

import json
from pathlib import Path
from typing import Any

import torch

from tellback.research.cards import model_card
from tellback.research.task import Task
from tellback.research.weights import find_base, load_weights, save_weights
from tellback.runtime.store import FOLDER_VERSION


def write_folder(task: Task, folder: Path, training: dict[str, Any]) -> dict[str, Any]:
    """Write weights, graphs, manifest, results and card. The results are those of the weights as stored."""
    task.eval()
    save_weights(task.network, folder / "weights.safetensors")
    load_weights(task.network, folder)
    with torch.no_grad():
        results = {**training, "test": task.test(folder)}
    _write_json(results, folder / "results.json")

    with torch.autocast("cuda", enabled=False):
        settings = task.cpu().float().export(folder)
    base, prefix = find_base(task.network)
    manifest = {"version": FOLDER_VERSION, "task": task.recipe.task, "base": base, "base_prefix": prefix}
    _write_json({**manifest, "settings": settings}, folder / "model.json")
    (folder / "README.md").write_text(model_card(task.recipe, results), "utf-8")
    return results


def _write_json(content: dict[str, Any], path: Path) -> None:
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False, default=float) + "\n", "utf-8")
