"""The one training loop: no GPU, one or several; checkpoints; selection on validation."""

import logging
import math
import random
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import set_seed

from tellback.errors import InputError
from tellback.research.folders import write_folder
from tellback.research.recipe import Recipe, Training
from tellback.research.task import Task
from tellback.research.tasks import task_class
from tellback.research.weights import load_weights, own_state
from tellback.runtime.store import Model

log = logging.getLogger(__name__)
CHECKPOINT = "checkpoint.pt"


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0
    finished: bool = False
    history: list[dict[str, float]] = field(default_factory=list)

    @property
    def best(self) -> dict[str, float]:
        return max(self.history, key=lambda figures: figures["score"])


def train(recipe: Recipe, corpora: Path, folder: Path) -> dict[str, Any]:
    """Train a recipe into a model folder, resuming from its checkpoint if it has one, and return the results."""
    if folder.is_dir() and any(folder.iterdir()) and not (folder / CHECKPOINT).exists():
        raise InputError(f"{folder} is not empty and holds no run to resume. Choose another folder, or remove it.")
    set_seed(recipe.training.seed)
    task = task_class(recipe.task)(recipe, corpora)
    if start := recipe.training.start:
        load_weights(task.network, Path(start) if Path(start).is_file() else Model(start).folder)
    trainer = Trainer(task, folder)
    trainer.run()
    if not trainer.accelerator.is_main_process:
        return {}
    with trainer.autocast():
        results = write_folder(task, folder, trainer.summary())
    (folder / CHECKPOINT).unlink()
    return results


def rate_factor(training: Training, step: int, share_done: float) -> float:
    warmed = min(1, (step + 1) / max(1, training.warmup))
    if training.halve_at is None:
        return warmed * max(0.0, 1 - share_done)
    return warmed * 0.5 ** max(0, (step - training.halve_at) // training.halve_every + 1)


class Trainer:
    def __init__(self, task: Task, folder: Path) -> None:
        self.task, self.folder, self.training = task, folder, task.recipe.training
        # Ablations leave some parameters without gradients.
        self.accelerator = Accelerator(kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)])
        self.on_gpu = self.accelerator.device.type == "cuda"
        task.to(self.accelerator.device)
        if self.on_gpu:
            torch.set_float32_matmul_precision("high")
            # cuDNN's attention compiles a plan for every new shape, and our shapes never repeat.
            torch.backends.cuda.enable_cudnn_sdp(False)
            for parameter in task.parameters():
                if self.training.bfloat16 and not parameter.requires_grad:
                    parameter.data = parameter.data.bfloat16()
        kind: Any = {"adamw": torch.optim.AdamW, "sgd": torch.optim.SGD}[self.training.optimizer]
        self.optimizer = kind(
            task.parameter_groups(), lr=self.training.rate, weight_decay=self.training.weight_decay, fused=self.on_gpu
        )
        self.rates = [group["lr"] for group in self.optimizer.param_groups]
        self.progress, self.best_state = Progress(), own_state(task.network)
        if (folder / CHECKPOINT).exists():
            self._resume()
        self.model = self.accelerator.prepare(task)

    def autocast(self) -> torch.autocast:
        return torch.autocast("cuda", torch.bfloat16, enabled=self.on_gpu and self.training.bfloat16)

    def run(self) -> None:
        """Train, and leave the best weights in the network."""
        progress, epoch, batches = self.progress, 0, self._batches(0)
        per_epoch, first_step = len(batches), 0
        total = math.ceil(self.training.epochs * per_epoch)
        between_validations = max(1, round(self.training.validate_every * per_epoch))
        began, losses = time.monotonic() - progress.seconds, []
        while not progress.finished:
            while progress.step >= first_step + len(batches):
                epoch, first_step = epoch + 1, first_step + len(batches)
                batches = self._batches(epoch)
            if progress.step < total:
                losses.append(self._step(batches[progress.step - first_step], self._share_done(total)))
                progress.step += 1
            progress.seconds = self._agreed(time.monotonic() - began)
            progress.finished = self._share_done(total) >= 1
            if progress.finished or progress.step % between_validations == 0:
                self._validate(progress.step / per_epoch, losses)
                losses = []
        self.task.network.load_state_dict(self.best_state, strict=False)

    def summary(self) -> dict[str, Any]:
        device = torch.cuda.get_device_name() if self.on_gpu else "CPU"
        progress = self.progress
        run = {"device": device, "processes": self.accelerator.num_processes, "torch": str(torch.__version__)}
        run |= {"steps": progress.step, "seconds": round(progress.seconds)}
        return {"run": run, "validation": progress.best, "history": progress.history}

    def _batches(self, epoch: int) -> list[Any]:
        """This process's share of an epoch. Every process gets as many batches, repeating some if need be."""
        batches = self.task.batches(random.Random(f"{self.training.seed} {epoch}"))
        if not batches:
            raise InputError(f"The recipe {self.task.recipe.name} has no training examples. Check its [data] table.")
        processes = self.accelerator.num_processes
        starts = range(0, len(batches), processes)
        return [batches[(start + self.accelerator.process_index) % len(batches)] for start in starts]

    def _agreed(self, seconds: float) -> float:
        if self.accelerator.num_processes == 1:
            return seconds
        return float(self.accelerator.reduce(torch.tensor(seconds, device=self.accelerator.device), "mean"))

    def _share_done(self, total: int) -> float:
        by_time = self.progress.seconds / (60 * self.training.minutes) if self.training.minutes else 0
        return max(self.progress.step / total if total else 1, by_time)

    def _step(self, batch: Any, share_done: float) -> torch.Tensor:
        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * rate_factor(self.training, self.progress.step, share_done)
        if not self.task.training:
            self.task.train()
        with self.autocast():
            loss = self.model(batch)
        self.accelerator.backward(loss)
        trained = [parameter for group in self.optimizer.param_groups for parameter in group["params"]]
        torch.nn.utils.clip_grad_norm_(trained, self.training.clipping)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.detach()

    def _validate(self, epochs: float, losses: list[torch.Tensor]) -> None:
        progress = self.progress
        self.task.eval()
        with torch.no_grad(), self.autocast():
            figures = {"epoch": epochs, **self.task.validate()}
        if losses:
            figures["training_loss"] = torch.stack(losses).float().mean().item()
        progress.history.append({name: round(float(value), 4) for name, value in figures.items()})
        log.info("%s after %.0f s: %s", self.task.recipe.name, progress.seconds, progress.history[-1])
        since_best = len(progress.history) - 1 - progress.history.index(progress.best)
        if since_best == 0:
            self.best_state = own_state(self.task.network)
        progress.finished |= since_best == self.training.patience
        if self.accelerator.is_main_process:
            self._checkpoint()

    def _checkpoint(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        state = {"weights": own_state(self.task.network), "best": self.best_state, "progress": asdict(self.progress)}
        state |= {"optimizer": self.optimizer.state_dict(), "random": torch.get_rng_state()}  # type: ignore[dict-item]
        partial = self.folder / f"{CHECKPOINT}.partial"
        torch.save(state, partial)
        partial.replace(self.folder / CHECKPOINT)

    def _resume(self) -> None:
        state = torch.load(self.folder / CHECKPOINT, map_location="cpu", weights_only=True)
        self.task.network.load_state_dict(state["weights"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        self.progress, self.best_state = Progress(**state["progress"]), state["best"]
        log.info("Resuming %s from step %d", self.task.recipe.name, self.progress.step)
