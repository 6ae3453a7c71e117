"""Time Tellback beside CTranslate2 (int8) and Transformers (float32), each run in a process of its own.

    python benchmarks/summarizing.py --corpora corpora

Needs the extras `train` and `benchmark`, and the corpora samsum and ami. Loading is not timed.
Tellback's time covers everything from the conversation to the minutes; the peers only generate.
"""

import json
import multiprocessing
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import click
import peers

from tellback import Conversation, Summarizer
from tellback.research.corpora import load_split
from tellback.runtime.generator import OnnxGenerator
from tellback.runtime.store import Model
from tellback.runtime.threads import usable_threads
from tellback.structure.analysis import Analyser
from tellback.summarize.checker import Checker

MODELS = {"chat": "chat", "chats": "chat", "hour": "minutes", "ten-hours": "minutes", "hour-ddams": "ddams-ami"}
HOUR_WORDS = 9400


def conversations(case: str, corpora: Path) -> list[Conversation]:
    if MODELS[case] == "chat":
        chats = [Conversation.from_dict(record) for record in load_split(corpora, "samsum/validation")[:200]]
        by_length = sorted(chats, key=lambda chat: sum(len(u.text) for u in chat.utterances))
        return chats if case == "chats" else [by_length[130]]
    meetings = [Conversation.from_dict(record) for record in load_split(corpora, "ami/validation")]
    meetings.sort(key=lambda meeting: abs(sum(len(u.text.split()) for u in meeting.utterances) - HOUR_WORDS))
    if case != "ten-hours":
        return meetings[:1]
    spoken, words = [], 0
    for utterance in (utterance for meeting in meetings for utterance in meeting.utterances):
        if (words := words + len(utterance.text.split())) <= 10 * HOUR_WORDS:
            spoken.append(utterance)
    return [replace(meetings[0], utterances=spoken)]


def timed(work, repeats: int) -> dict:
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    # Unlike the figure from getrusage, this one does not inherit the parent's peak.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return {"seconds": round(statistics.median(seconds), 2), "peak MB": int(status["VmHWM"].split()[0]) // 1024}


def run_tellback(case: str, corpora: Path, repeats: int) -> tuple[dict, list]:
    spent, sources = Counter(), []
    generate = OnnxGenerator.generate

    def watch(owner, method: str, label: str) -> None:
        original = getattr(owner, method)

        def watched(*arguments):
            began = time.perf_counter()
            result = original(*arguments)
            spent[label] += time.perf_counter() - began
            return result

        setattr(owner, method, watched)

    def recorded(self, given, on_step):
        for hypothesis in generate(self, (sources.append(s["tokens"].tolist()) or s for s in given), on_step):
            spent["tokens"] += len(hypothesis.tokens)
            yield hypothesis

    watch(Analyser, "analyse", "of which analysis")
    watch(Checker, "verdict", "of which checking")
    OnnxGenerator.generate = recorded
    inputs, summarizer = conversations(case, corpora), Summarizer(MODELS[case])
    figures = timed(lambda: list(summarizer.summarize_all(inputs)), repeats)
    words = sum(len(u.text.split()) for conversation in inputs for u in conversation.utterances)
    parts = {name: round(value / repeats, 2) for name, value in spent.items()}
    return {**figures, **parts, "words": words}, sources[: len(sources) // repeats]


def run_peer(engine: str, model: str, folder: Path, sources: list, repeats: int) -> dict:
    if engine == "ctranslate2":
        # It imports these if it finds them, and their memory is not its own.
        sys.modules.update(torch=None, transformers=None)
    generate, written = peers.ENGINES[engine](Model(model), folder, usable_threads()), []
    return timed(lambda: written.append(generate(sources)), repeats) | {"tokens": written[0]}


def apart(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


@click.command(help=__doc__)
@click.option("--corpora", type=click.Path(exists=True, path_type=Path), default="corpora")
@click.option("--work", type=click.Path(path_type=Path), default="runs/peers", help="Where the peers' models are kept.")
@click.option("--case", "cases", type=click.Choice(list(MODELS)), multiple=True, default=["chat", "chats", "hour"])
@click.option("--skip", type=click.Choice(list(peers.ENGINES)), multiple=True, help="Leave a peer out.")
def main(corpora: Path, work: Path, cases: tuple[str, ...], skip: tuple[str, ...]) -> None:
    for case in cases:
        repeats, model = 7 if case == "chat" else 1, MODELS[case]
        apart(run_once, model)
        figures, sources = apart(run_tellback, case, corpora, repeats)
        click.echo(json.dumps({"case": case, "engine": "tellback", "threads": usable_threads(), **figures}))
        for engine in [engine for engine in peers.ENGINES if sources and engine not in skip]:
            if not (work / model / "ctranslate2").exists():
                apart(peers.convert, Model(model), work / model)
            figures = apart(run_peer, engine, model, work / model, sources, repeats)
            click.echo(json.dumps({"case": case, "engine": engine, **figures}))


def run_once(model: str) -> None:
    """Build the cached model, so that its first-run memory is not counted."""
    Summarizer(model)


if __name__ == "__main__":
    main()
