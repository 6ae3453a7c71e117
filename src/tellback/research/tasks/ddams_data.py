"""Cleaned and parsed meetings for DDAMS. Parses are kept on disk, since every variant needs the same ones."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from tellback.conversation import Conversation, Link
from tellback.errors import InputError
from tellback.research.cache import ParseCache
from tellback.research.forms import load_conversations
from tellback.summarize.ddams_links import CHAIN, load_parser
from tellback.summarize.ddams_text import clean_meeting


@dataclass(frozen=True, slots=True)
class Example:
    """A cleaned meeting, its links, and its reference summaries."""

    meeting: Conversation
    links: list[Link]
    summaries: list[str]


def load_examples(corpora: Path, split: str, *, parser: str, join_sentences: bool) -> list[Example]:
    records = load_conversations(corpora, split)
    meetings = [clean_meeting(Conversation.from_dict(record), join_sentences=join_sentences) for record in records]
    for record, meeting in zip(records, meetings, strict=True):
        if not meeting.utterances or not record.get("summaries"):
            raise InputError(f"{split}: {meeting.id} has no summary, or nothing but fillers. Remove that meeting.")
    return list(map(Example, meetings, _parse_all(meetings, parser), (record["summaries"] for record in records)))


def _parse_all(meetings: Sequence[Conversation], parser: str) -> list[list[Link]]:
    parse = load_parser(parser)
    if parser == CHAIN:
        return [parse(meeting) for meeting in meetings]
    cache = ParseCache("links", parser)
    found = (cache.get(meeting, lambda each: list(map(astuple, parse(each)))) for meeting in meetings)
    return [[Link(*link) for link in links] for links in found]
