"""Time start-up, and every model through Python, HTTP, the command and a folder run.

    python benchmarks/interfaces.py --corpora corpora

Needs the corpora samsum, ami and icsi. Every interface is given the same file. Python and HTTP have a loaded model
that has summarized something else before; the command and the folder run are whole processes.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

import click
import httpx
import samples
from measuring import apart, report, seconds

from tellback import Conversation, Summarizer
from tellback.runtime.threads import usable_threads

CORPORA = {"minutes": "ami", "chat": "samsum", "ddams-ami": "ami", "ddams-icsi": "icsi"}
COMMAND = [sys.executable, "-m", "tellback"]
FOLDER_FILES = 3


def run(*arguments: str | Path) -> None:
    done = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(done.stderr)


def save(conversations: Iterable[Conversation], scratch: Path) -> list[Path]:
    """A file for each, in a new folder."""
    folder, paths = Path(tempfile.mkdtemp(dir=scratch)), []
    for number, conversation in enumerate(conversations):
        paths.append(folder / f"{number}.json")
        paths[-1].write_text(json.dumps(conversation.to_dict()))
    return paths


def times(summarize: Callable[[Path], object], files: list[Path], repeats: int) -> list[float]:
    return [seconds(partial(summarize, file), repeats=repeats) for file in files]


def python_times(model: str, warm_up: Path, files: list[Path], repeats: int) -> list[float]:
    summarize = Summarizer(model).summarize
    summarize(warm_up)
    return times(summarize, files, repeats)


@contextmanager
def serving(model: str) -> Iterator[httpx.Client]:
    command = [*COMMAND, "serve", "--model", model, "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"TELLBACK_TOKEN": ""}
    ) as server:
        try:
            link = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)), None)
            if not link:
                raise click.ClickException(f"`tellback serve --model {model}` did not start. Run it to see why.")
            with httpx.Client(base_url=link[0], timeout=None, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def http_times(model: str, warm_up: Path, files: list[Path], repeats: int) -> list[float]:
    with serving(model) as client:

        def post(file: Path) -> None:
            client.post("/api/minutes", params={"name": file.name}, content=file.read_bytes()).raise_for_status()

        post(warm_up)
        return times(post, files, repeats)


def time_model(model: str, sizes: tuple[int, ...], corpora: Path, scratch: Path, repeats: int) -> None:
    conversations = samples.validation(corpora, CORPORA[model])
    [warm_up] = save([next(samples.stretches(reversed(conversations), 50))], scratch)
    folders = [save(islice(samples.stretches(conversations, words), FOLDER_FILES), scratch) for words in sizes]
    files = [folder[0] for folder in folders]

    def tell(interface: str, measured: list[float], inputs: list[list[Path]]) -> None:
        for words, time, given in zip(sizes, measured, inputs, strict=True):
            report({"model": model, "interface": interface, "files": len(given), "words each": words, "seconds": time})

    def whole_folder(file: Path) -> None:
        # Into a new folder each time, or the run would find its work done.
        run("summarize", "--model", model, file.parent, "-o", tempfile.mkdtemp(dir=scratch))

    alone = [[file] for file in files]
    tell("python", apart(python_times, model, warm_up, files, repeats), alone)
    tell("http", http_times(model, warm_up, files, repeats), alone)
    tell("command", times(partial(run, "summarize", "--model", model), files, repeats), alone)
    tell("folder", times(whole_folder, files, repeats), folders)


def time_start_up(models: tuple[str, ...], corpora: Path, scratch: Path) -> None:
    [chat] = save(samples.one_chat(corpora), scratch)
    commands = {"--help": ["--help"], "read": ["read", Path(__file__).parents[1] / "examples/planning-meeting.vtt"]}
    for model in (model for model in models if not model.startswith("ddams")):
        commands[f"summarize one chat, {model}"] = ["summarize", "--model", model, chat]
    for label, arguments in commands.items():
        run(*arguments)
        time = seconds(partial(run, *arguments), repeats=3)
        report({"start-up": label, "threads": usable_threads(), "seconds": time})


@click.command(help=__doc__, context_settings={"show_default": True})
@samples.corpora_option
@click.option("--model", "models", type=click.Choice(list(CORPORA)), multiple=True, default=list(CORPORA))
@click.option("--words", "sizes", type=click.IntRange(1, 30_000), multiple=True, default=[100, 1500], help="Per file.")
@click.option("--repeats", type=click.IntRange(min=1), default=1, help="Give the median of so many runs.")
@click.option("--only", type=click.Choice(["start-up", "interfaces"]))
def main(corpora: Path, models: tuple[str, ...], sizes: tuple[int, ...], repeats: int, only: str | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if only != "interfaces":
            time_start_up(models, corpora, Path(scratch))
        if only != "start-up":
            for model in models:
                time_model(model, sizes, corpora, Path(scratch), repeats)


if __name__ == "__main__":
    main()
