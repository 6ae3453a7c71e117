import os
import random
import socket
import subprocess
import sys

import pytest
import torch
import toy_task
from tiny_training import RECIPES
from toy_task import ToyTask, toy_recipe

from tellback.errors import InputError
from tellback.research.recipe import Training, load_recipe
from tellback.research.task import batches_by_size
from tellback.research.tasks import TASKS
from tellback.research.trainer import CHECKPOINT, Trainer, rate_factor, train


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    monkeypatch.setattr("tellback.research.trainer.task_class", lambda _: ToyTask)


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    recipe, steps, forward = toy_recipe(epochs=3, validate_every=0.5), [], ToyTask.forward
    whole = train(recipe, tmp_path, tmp_path / "whole")

    def interrupted_once(task, batch):
        steps.append(batch)
        if len(steps) == 8:
            raise KeyboardInterrupt
        return forward(task, batch)

    monkeypatch.setattr(ToyTask, "forward", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path, tmp_path / "broken")
    assert train(recipe, tmp_path, tmp_path / "broken")["history"] == whole["history"]
    assert len(steps) == 8 + 6
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")
    assert not (tmp_path / "broken" / CHECKPOINT).exists()


@pytest.mark.parametrize(("patience", "validations"), [(None, 5), (2, 4)])
def test_the_best_weights_on_validation_are_kept(tmp_path, patience, validations):
    task = ToyTask(toy_recipe([1, 3, 2, 3, 0], epochs=5, patience=patience), tmp_path)
    trainer = Trainer(task, tmp_path)
    trainer.run()
    assert len(task.validated) == validations
    assert task.network.weight.tolist() == task.validated[1] != task.validated[-1]
    assert trainer.summary()["validation"]["epoch"] == 2


def test_zero_epochs_only_score_the_start(tmp_path):
    first = train(toy_recipe(), tmp_path, tmp_path / "first")
    again = train(toy_recipe(epochs=0, seed=1, start=str(tmp_path / "first")), tmp_path, tmp_path / "again")
    assert (again["run"]["steps"], again["test"]) == (0, first["test"])
    assert weights(tmp_path / "again") == weights(tmp_path / "first")


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        train(toy_recipe(), tmp_path, tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_share_the_batches_and_agree(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "GLOO_SOCKET_IFNAME": "lo", "WORLD_SIZE": "2"}
    shared |= {"LOCAL_WORLD_SIZE": "2", "ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, toy_task.__file__, tmp_path]
    processes = [subprocess.Popen(command, env=os.environ | shared | {"RANK": n, "LOCAL_RANK": n}) for n in "01"]
    try:
        assert [process.wait(120) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    first, second = (torch.load(tmp_path / f"{rank}.pt") for rank in "01")
    assert (first["run"]["processes"], first["run"]["steps"]) == (2, 4)
    assert sorted(first["seen"][:2] + second["seen"][:2]) == [0, 1, 2, 3]
    assert first["weights"] == second["weights"]


def test_the_rate_warms_up_and_then_falls_or_halves():
    assert [rate_factor(Training(warmup=2), step, step / 4) for step in range(4)] == [0.5, 0.75, 0.5, 0.25]
    halving = Training(warmup=0, halve_at=2, halve_every=2)
    assert [rate_factor(halving, step, 0.9) for step in range(6)] == [1, 1, 0.5, 0.5, 0.25, 0.25]


def test_batches_hold_everything_once_within_the_budget():
    batches = batches_by_size(range(1, 60), int, 50, random.Random(0))
    assert sorted(size for batch in batches for size in batch) == list(range(1, 60))
    assert all(len(batch) == 1 or len(batch) * max(batch) <= 50 for batch in batches)


def test_every_recipe_loads():
    assert {load_recipe(path).task for path in RECIPES.rglob("*.toml")} == TASKS.keys()


def test_a_recipe_extends_another_and_settings_come_last():
    recipe = load_recipe(RECIPES / "sbart/relation-embeddings.toml", ["network.gate=0.5", "data.train=my chats.jsonl"])
    assert (recipe.name, recipe.base, recipe.data["train"]) == ("relation-embeddings", "bart-base", "my chats.jsonl")
    assert (recipe.network["graph_width"], recipe.network["gate"]) == (128, 0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends = 'mine.toml'", "extends itself"),
        ("extends = 'other.toml'", "no such recipe"),
        ("task = ", "not valid TOML"),
        ("task = 'summary'\ntraining.epoch = 2", "'epoch'"),
        ("task = 'summary'\ntraining.optimizer = 'adam'", "Choose adamw or sgd"),
    ],
)
def test_a_faulty_recipe_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_recipe(tmp_path / "mine.toml")
