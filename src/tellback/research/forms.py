"""Conversations with references, as users write them by hand or by script."""

from pathlib import Path
from typing import Any

from tellback.errors import InputError
from tellback.research.corpora import Record, load_split, require_fields
from tellback.summarize.drafts import KINDS


def load_conversations(corpora: Path, split: str) -> list[Record]:
    """A split's records, once their form is checked. One without an id gets its number."""
    records = load_split(corpora, split)
    require_fields(records, "utterances")
    for number, record in enumerate(records, 1):
        if fault := _fault(record):
            raise InputError(f"{split}, conversation {number}: {fault}. See docs/training.md for the form.")
    return [record | {"id": str(record.get("id", number))} for number, record in enumerate(records, 1)]


def _fault(record: Record) -> str | None:
    summaries, minutes = record.get("summaries", [""]), record.get("minutes", {})
    if not _are_texts(record["utterances"], "speaker"):
        return "`utterances` must be a list of objects with a `speaker` and a `text`"
    if not (summaries and isinstance(summaries, list) and all(isinstance(summary, str) for summary in summaries)):
        return "`summaries` must be a list of one or more strings"
    if not isinstance(minutes, dict) or not all(_are_texts(minutes.get(kind, []), "owner", "due") for kind in KINDS):
        return "each section of `minutes` must be a list of objects with a `text`"
    if "summaries" not in record and (unknown := sorted(minutes.keys() - KINDS)):
        return f"`minutes` has a section {unknown[0]!r}, which is none of {', '.join(KINDS)}"
    lines = range(len(record["utterances"]))
    for cited in (item.get("evidence", []) for kind in KINDS for item in minutes.get(kind, [])):
        if not isinstance(cited, list) or any(line not in lines for line in cited):
            return f"`evidence` is {cited!r}, but must list utterances by number, from 0 to {len(lines) - 1}"
    return None


def _are_texts(items: Any, *optional: str) -> bool:
    return isinstance(items, list) and all(
        isinstance(item, dict)
        and isinstance(item.get("text"), str)
        and all(isinstance(item.get(name), str | None) for name in optional)
        for item in items
    )
