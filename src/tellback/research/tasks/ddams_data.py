"""Cleaned and parsed meetings for DDAMS. Parses are kept on disk, since every variant needs the same ones."""

import hashlib
import json
import os
import random
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from tellback.conversation import Conversation, Link
from tellback.errors import InputError
from tellback.research.corpora import load_split
from tellback.runtime.store import Model, cache_root
from tellback.summarize.ddams_links import CHAIN, load_parser
from tellback.summarize.ddams_text import clean_meeting


@dataclass(frozen=True, slots=True)
class Example:
    """A cleaned meeting, its links, and its reference summaries."""

    meeting: Conversation
    links: list[Link]
    summaries: list[str]


def load_examples(corpora: Path, split: str, *, parser: str, join_sentences: bool) -> list[Example]:
    records = load_split(corpora, split)
    meetings = [clean_meeting(Conversation.from_dict(record), join_sentences=join_sentences) for record in records]
    for record, meeting in zip(records, meetings, strict=True):
        if not meeting.utterances or not record.get("summaries"):
            raise InputError(f"{split}: {meeting.id} has no summary, or nothing but fillers. Remove that meeting.")
    return list(map(Example, meetings, _parse_all(meetings, parser), (record["summaries"] for record in records)))


def _parse_all(meetings: Sequence[Conversation], parser: str) -> list[list[Link]]:
    parse = load_parser(parser)
    if parser == CHAIN:
        return [parse(meeting) for meeting in meetings]
    folder = cache_root() / "parses" / _digest((Model(parser).folder / "weights.safetensors").read_bytes())
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{_digest(json.dumps(meeting.to_dict()).encode())}.json" for meeting in meetings]
    # Runs that start together take the meetings in different orders, and so share the work.
    for index in random.SystemRandom().sample(range(len(paths)), len(paths)):
        if not paths[index].exists():
            partial = paths[index].with_suffix(f".{os.getpid()}")
            partial.write_text(json.dumps([astuple(link) for link in parse(meetings[index])]))
            partial.replace(paths[index])
    return [[Link(*link) for link in json.loads(path.read_bytes())] for path in paths]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
