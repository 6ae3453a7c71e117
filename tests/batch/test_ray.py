from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
import stand_in

from tellback.batch.cluster import plan_workers


@pytest.mark.parametrize(
    ("cores", "workers", "threads", "plan"),
    [
        ([2], None, None, (1, 2)),
        ([2], 2, None, (2, 1)),
        ([2], 8, None, (2, 1)),
        ([0, 16, 16], None, None, (8, 4)),
        ([16, 16], None, 2, (16, 2)),
        ([0], None, None, (1, 4)),
    ],
)
def test_workers_fit_the_nodes(cores, workers, threads, plan):
    assert plan_workers(cores, workers=workers, threads=threads) == plan


@pytest.mark.skipif(not find_spec("ray"), reason="the extra `ray` is not installed")
def test_two_workers_give_the_same_results_though_one_is_killed(summarize, launch, write_chats, started):
    steering = ["", "REFUSED", "", ""] + ["GATE"] * 16
    write_chats("in.jsonl", [f"{word} {'So it goes. ' * 550}" for word in steering])
    two_cores = {"RAY_OVERRIDE_RESOURCES": '{"CPU": 2}', "TELLBACK_THREADS": "1"}
    process = launch("in.jsonl", "-o", "ray.jsonl", "--ray", "local", "--workers", "2", **two_cores)

    def held():
        assert process.poll() is None, process.stderr.read()
        return {int(pid): id for pid, id in started() if int(id[1:]) >= 4}

    stand_in.wait_until(lambda: len(held()) == 2, seconds=180)
    pid, lost = held().popitem()
    family = {child.pid: child for child in psutil.Process(process.pid).children(recursive=True)}
    # That is Ray's API server, which would call the cloud providers' metadata addresses.
    assert not any(part.endswith("dashboard.py") for child in family.values() for part in child.cmdline())
    family[pid].kill()
    Path("gate").touch()

    said = process.communicate(timeout=180)[1]
    assert "19 summarized, 1 failed." in said
    assert "c1 does not seem to be in English" in said
    assert process.returncode == 1
    assert len({pid for pid, id in started() if id == lost}) == 2
    assert Path("ray.jsonl").read_text() == summarize("in.jsonl", "-f", "json").stdout
