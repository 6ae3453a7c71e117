"""A task of a few weights, for tests of the trainer. Run as a script, it trains into the folder it is given."""

import sys
from pathlib import Path

import torch

from tellback.research.recipe import Recipe, Training
from tellback.research.task import Task
from tellback.research.trainer import Trainer


class ToyTask(Task):
    """`data.scores` scripts the validation."""

    def __init__(self, recipe, corpora):
        super().__init__(recipe, corpora)
        self.network, self.seen, self.validated = torch.nn.Linear(4, 1), [], []

    def batches(self, shuffler):
        return shuffler.sample(range(4), 4)

    def forward(self, batch):
        self.seen.append(batch)
        return (self.network(torch.nn.functional.dropout(torch.arange(4.0) + batch)) - 1).square().mean()

    def validate(self):
        self.validated.append(self.network.weight.tolist())
        scores = self.recipe.data.get("scores")
        return {"score": scores[len(self.validated) - 1] if scores else -abs(self.network(torch.ones(4)).item() - 1)}

    def test(self, folder):
        return {"bias": self.network.bias.item()}

    def export(self, folder):
        return {}


def toy_recipe(scores=None, **training):
    return Recipe("toy", "toy", Training(**{"rate": 0.01, "warmup": 1} | training), data={"scores": scores})


if __name__ == "__main__":
    folder, task = Path(sys.argv[1]), ToyTask(toy_recipe(epochs=2), Path())
    trainer = Trainer(task, folder / "run")
    trainer.run()
    report = {"seen": task.seen, "weights": task.network.weight.tolist(), "run": trainer.summary()["run"]}
    torch.save(report, folder / f"{trainer.accelerator.process_index}.pt")
