"""A blind rating of two systems' summaries: the sheets for a judge, and the tally of the verdicts."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from tellback.errors import InputError
from tellback.research.corpora import Record
from tellback.research.scoring import interval
from tellback.research.tasks.ddams_data import Example
from tellback.summarize.ddams_text import tokenize, untag_summary

CRITERIA = ("relevance", "informativeness")
INSTRUCTIONS = """\
Each sheet holds a meeting's transcript (lower-cased, fillers removed), a reference summary and summaries A and B.
The letters are shuffled for each sheet. Read the whole sheet, then rate each summary from 1 (worst) to 5 (best).

- `relevance`: is it consistent with the transcript? 5: every statement is supported. 3: about half are.
  1: hardly any is. A statement too garbled to mean anything is not supported.
- `informativeness`: does it preserve the meaning of the reference? 5: nearly all its points. 3: about half.
  1: hardly any.

Give no credit for length or style. Write `verdicts.jsonl`, one line for each summary:

    {"id": "the sheet's name without .txt", "letter": "A", "relevance": 2, "informativeness": 3}
"""


def write_sheets(examples: Sequence[Example], systems: Mapping[str, Mapping[str, str]], folder: Path) -> list[Record]:
    """`systems` gives each system's summaries by meeting. Returns the key, which the judge must not see."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "INSTRUCTIONS.md").write_text(INSTRUCTIONS, "utf-8")
    key, shuffler = [], random.SystemRandom()
    for example in examples:
        name = example.meeting.id
        parts = {"Transcript": "\n".join(f"{u.speaker}: {u.text}" for u in example.meeting.utterances)}
        parts["Reference"] = example.summaries[0]
        for letter, system in zip(ascii_uppercase, shuffler.sample(list(systems), len(systems)), strict=False):
            # Spacing around punctuation would give a system away.
            parts[f"Summary {letter}"] = untag_summary(tokenize(systems[system][name]))
            key.append({"id": name, "letter": letter, "system": system})
        sheet = "".join(f"# {title}\n\n{text}\n\n" for title, text in parts.items())
        (folder / f"{Path(name).name}.txt").write_text(sheet, "utf-8")
    return key


def tally(key: Sequence[Record], verdicts: Sequence[Record]) -> dict[str, dict[str, dict[str, float]]]:
    """Each of two systems' mean ratings, and their difference meeting by meeting, with 95% intervals."""
    given = {(verdict["id"], verdict["letter"]): verdict for verdict in verdicts}
    ratings: dict[str, list[list[float]]] = {}
    for entry in sorted(key, key=lambda entry: (entry["system"], entry["id"])):
        if (verdict := given.get((entry["id"], entry["letter"]))) is None:
            raise InputError(f"Summary {entry['letter']} of {entry['id']} has no verdict. Rate every summary.")
        ratings.setdefault(entry["system"], []).append([verdict[criterion] for criterion in CRITERIA])
    tables = {system: np.array(rows) for system, rows in ratings.items()}
    first, second = tables
    tables[f"{first} minus {second}"] = tables[first] - tables[second]
    return {name: dict(zip(CRITERIA, map(interval, table.T), strict=True)) for name, table in tables.items()}
