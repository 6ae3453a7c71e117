"""Several systems' outputs on one split, side by side."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tellback.conversation import Conversation
from tellback.errors import InputError
from tellback.research.baselines import fixed_template, textrank, wrong_meeting
from tellback.research.corpora import Record, load_split, read_records, require_fields
from tellback.research.evaluation.minutes import match_figures, references_of, text_of
from tellback.research.scoring import rouge, rouge_intervals

# The mean lengths of the DDAMS paper's outputs, which its baselines are held to.
_MEETING_WORDS = {"ami": 248, "icsi": 379}
_BANDS = 3


def read_outputs(path: Path, records: Sequence[Record]) -> list[Record]:
    """A system's outputs in the order of the split."""
    outputs = read_records(path)
    require_fields(outputs, "id")
    by_id = {str(output["id"]): output for output in outputs}
    # A conversation without an id is `3` in a split, and `FILE-3` in what `tellback summarize` prints.
    by_id = {name.rpartition("-")[2]: output for name, output in by_id.items()} | by_id
    if missing := [record["id"] for record in records if record["id"] not in by_id]:
        raise InputError(f"{path} has no output for {missing[0]} and {len(missing) - 1} more. Is it of this split?")
    return [by_id[record["id"]] for record in records]


def published_outputs(corpora: Path, split: str) -> list[Path]:
    return sorted((corpora / "published-outputs").glob(f"*-{'-'.join(Path(split).parts[-2:])}.jsonl*"))


def baselines(
    corpora: Path, split: str, records: Sequence[Record], systems: Mapping[str, Sequence[Record]], *, extractive: bool
) -> Iterator[tuple[str, list[Record]]]:
    """TextRank if asked for. On AMI and ICSI always the two that never read the meeting, since they score as well."""

    def outputs(summaries: Sequence[str]) -> list[Record]:
        return [{"summary": summary} for summary in summaries]

    corpus = Path(split).parent.name
    lengths = [len(reference.split()) for record in records for reference in references_of(record)]
    words = _MEETING_WORDS.get(corpus) or round(float(np.mean(lengths)))
    if extractive:
        yield "TextRank", outputs([textrank(Conversation.from_dict(record), words=words) for record in records])
    if corpus in _MEETING_WORDS:
        known = [record["summaries"][0] for record in load_split(corpora, f"{corpus}/train")]
        yield "fixed template", outputs([fixed_template(known, words=words)] * len(records))
        for name, own in systems.items():
            yield f"{name}, wrong meeting", outputs(wrong_meeting([r["id"] for r in records], list(map(text_of, own))))


def compare(
    records: Sequence[Record], systems: Mapping[str, Sequence[Record]], *, sizes: Sequence[int] | None = None
) -> dict[str, dict[str, Any]]:
    """Each system's figures, and its paired difference from the first. With `sizes`, also for each third by size."""
    scored = [number for number, record in enumerate(records) if references_of(record)[0]]
    references = [references_of(records[number]) for number in scored]
    scores = {name: rouge([text_of(own[number]) for number in scored], references) for name, own in systems.items()}
    first, figures = next(iter(scores)), {}
    for label, rows in _bands(None if sizes is None else np.array(sizes)[scored], len(scored)):
        for name, own in scores.items():
            figures[f"{name}{label}"] = rouge_intervals(own[rows]) | (
                {} if label else match_figures(records, systems[name])
            )
            if name != first:
                figures[f"{name} minus {first}{label}"] = rouge_intervals((own - scores[first])[rows])
    return figures


def _bands(sizes: np.ndarray | None, count: int) -> Iterator[tuple[str, np.ndarray]]:
    yield "", np.arange(count)
    if sizes is not None:
        for band, rows in enumerate(np.array_split(np.argsort(sizes, kind="stable"), min(_BANDS, count)), 1):
            yield f" (size {sizes[rows].min()} to {sizes[rows].max()}, third {band})", rows
