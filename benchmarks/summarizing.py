"""Time Tellback beside CTranslate2 (int8), OpenVINO (int8 weights), Transformers (float32) and the floor.

    python benchmarks/summarizing.py --corpora corpora

Needs the extras `train` and `benchmark`, and the corpora samsum, icsi and ami. Each run has a process of its own,
and loading is not timed. Tellback's time covers everything from the conversation to the minutes; the peers only
generate; the floor is plain BART-large's int8 matrix products alone.
"""

import sys
import time
from collections import Counter
from itertools import product
from pathlib import Path

import click
import samples
from conversion import convert
from floor import floor
from measuring import apart, peak_megabytes, report, seconds
from peers import ENGINES, Trial

from tellback import Summarizer
from tellback.runtime.generator import OnnxGenerator
from tellback.runtime.store import Model
from tellback.runtime.threads import usable_threads
from tellback.structure.analysis import Analyser
from tellback.summarize.checker import Checker
from tellback.summarize.sources import search_of

CASES = {
    "chat": ("chat", samples.one_chat),
    "chats": ("chat", samples.chats),
    "hour": ("minutes", samples.hour),
    "ten-hours": ("minutes", samples.ten_hours),
    "hour-ddams": ("ddams-icsi", samples.hour),
}


def prepare(model: str) -> None:
    """Build the cached model, so that its first-run memory is not counted."""
    Summarizer(model)


def run_tellback(model: str, conversations: list, repeats: int) -> tuple[dict, list[list[int]]]:
    """Its figures, and the tokens of each source that its generator was given."""
    spent, sources, written = Counter(), [], []
    generate = OnnxGenerator.generate

    def watch(owner: type, method: str, label: str) -> None:
        original = getattr(owner, method)

        def watched(*arguments, **options):
            began = time.perf_counter()
            result = original(*arguments, **options)
            spent[label] += (time.perf_counter() - began) / repeats
            return result

        setattr(owner, method, watched)

    def recorded(self, given, on_step):
        for hypothesis in generate(self, (sources.append(s["tokens"]) or s for s in given), on_step):
            written.append(len(hypothesis.tokens))
            yield hypothesis

    watch(Analyser, "analyse", "in analysis")
    watch(Checker, "verdict", "in checking")
    OnnxGenerator.generate = recorded
    summarizer = Summarizer(model)
    figures = {"seconds": seconds(lambda: list(summarizer.summarize_all(conversations)), repeats=repeats), **spent}
    figures |= {"peak MB": peak_megabytes(), "words": sum(map(samples.count_words, conversations))}
    once = [source.tolist() for source in sources[: len(sources) // repeats]]
    if once:
        figures |= {"sources": len(once), "source tokens": sum(map(len, once)), "tokens": sum(written) // repeats}
    return figures, once


@click.command(help=__doc__, context_settings={"show_default": True})
@samples.corpora_option
@click.option("--work", type=click.Path(path_type=Path), default="runs/peers", help="Where the peers' models are kept.")
@click.option("--case", "cases", type=click.Choice(list(CASES)), multiple=True, default=["chat", "chats", "hour"])
@click.option("--skip", type=click.Choice([*ENGINES, "floor"]), multiple=True, help="Leave one out.")
@click.option("--openvino-python", default=sys.executable, help="An interpreter that has optimum-intel.")
@click.option("--batch", "batches", type=int, multiple=True, default=[16], help="The peers' batch sizes to try.")
@click.option(
    "--workers",
    "worker_counts",
    type=int,
    multiple=True,
    help="CTranslate2's inter_threads to try. Default: one for each thread, as it advises for many sources.",
)
@click.option("--floor-batch", default=8, help="How many sources share a step of Tellback's decoder.")
def main(
    corpora: Path,
    work: Path,
    cases: tuple[str, ...],
    skip: tuple[str, ...],
    openvino_python: str,
    batches: tuple[int, ...],
    worker_counts: tuple[int, ...],
    floor_batch: int,
) -> None:
    threads = usable_threads()
    if not all(1 <= workers <= threads for workers in worker_counts):
        raise click.UsageError(f"--workers must be from 1 to {threads}, the number of threads.")
    for case in cases:
        (name, sample), repeats = CASES[case], 7 if case == "chat" else 1
        apart(prepare, name)
        ours, sources = apart(run_tellback, name, sample(corpora), repeats)
        report({"case": case, "engine": "tellback", "threads": threads, **ours})
        if not sources:
            continue
        model = Model(name)
        search = search_of(model.settings["decoding"])
        if "floor" not in skip:
            lengths = [len(source) for source in sources]
            figures = apart(floor, lengths, ours["tokens"], beams=search.width, batch=floor_batch, threads=threads)
            report({"case": case, "engine": "floor", **figures})
        for engine in [engine for engine in ENGINES if engine not in skip]:
            python = openvino_python if engine == "openvino" else sys.executable
            convert(model, work / name, engine, python=python)
            counts = (worker_counts or [threads]) if engine == "ctranslate2" else [1]
            for batch, workers in product(batches, counts) if len(sources) > 1 else [(1, 1)]:
                figures = Trial(
                    engine=engine,
                    folder=str(work / name / engine),
                    sources=sources,
                    beams=search.width,
                    max_length=search.max_length,
                    length_penalty=search.length_penalty,
                    threads=threads,
                    workers=workers,
                    batch=batch,
                    repeats=repeats,
                ).run(python)
                figures["tokens"] = sum(map(len, figures.pop("written")))
                report({"case": case, "engine": engine, "batch": batch, "workers": workers, **figures})


if __name__ == "__main__":
    main()
