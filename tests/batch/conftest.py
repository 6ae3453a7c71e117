import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import stand_in
from click.testing import CliRunner

from tellback.cli import main


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STAND_IN_LOG", str(tmp_path / "started.log"))
    monkeypatch.setenv("STAND_IN_GATE", str(tmp_path / "gate"))
    monkeypatch.setattr("tellback.cli.summarize.ModelChoice", stand_in.StandInChoice)


@pytest.fixture
def summarize():
    def run(*arguments, input=None):
        Path("started.log").write_text("")
        return CliRunner().invoke(main, ["summarize", *arguments], input=input, catch_exceptions=False)

    return run


@pytest.fixture
def launch(tmp_path):
    """The command in a process of its own, which is ended if the test leaves it running."""
    processes = []

    def start(*arguments, **environment):
        Path("started.log").write_text("")
        # Ray keeps a file in the home folder.
        environment = (
            os.environ | {"PYTHONPATH": str(Path(stand_in.__file__).parent), "HOME": str(tmp_path)} | environment
        )
        command = [sys.executable, stand_in.__file__, "summarize", *arguments]
        processes.append(subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True))
        return processes[-1]

    yield start
    for process in processes:
        process.terminate()
        process.communicate()


@pytest.fixture
def started():
    """The process id and the conversation id of each piece of work since the last command began."""
    return lambda: [tuple(line.split(maxsplit=1)) for line in Path("started.log").read_text().splitlines()]


@pytest.fixture
def write_chats():
    def write(path, texts):
        records = ({"id": f"c{n}", "utterances": [{"speaker": "Ada", "text": text}]} for n, text in enumerate(texts))
        Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))

    return write


@pytest.fixture
def write_files():
    def write(texts):
        for name, text in texts.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text and f"Ada: {text}\nBen: Agreed.\nAda: Good.\n")

    return write
