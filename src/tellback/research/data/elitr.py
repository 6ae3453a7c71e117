"""The English meetings of the ELITR Minuting Corpus: a folder each, with a transcript and minutes in plain text."""

import re
from pathlib import Path

from tellback.research.corpora import Record, read_lines, read_text
from tellback.research.data.layout import Files, split_file, utterance
from tellback.research.data.upstream import Upstream

_LINE = re.compile(r"(?:\((PERSON\d+)\))?(.*)")
_REFERENCES = ("minutes_GENER*.txt", "minutes_ORIG*.txt")


def elitr(upstream: Upstream) -> Files:
    """A folder is named `meeting_en_<split>_<number>`."""
    splits: dict[str, list[Record]] = {}
    transcripts = {path.parent.name: path for path in upstream.all("meeting_en_*_*/transcript_MAN*.txt")}
    for name, path in sorted(transcripts.items()):
        references = sorted(file for pattern in _REFERENCES for file in path.parent.glob(pattern))
        record = {"id": name, "utterances": _lines(path), "summaries": [read_text(file).strip() for file in references]}
        splits.setdefault(name.split("_")[2].replace("dev", "validation"), []).append(record)
    for split, records in splits.items():
        yield split_file(split, records)


def _lines(path: Path) -> list[Record]:
    """Only the first line of a turn names its speaker."""
    speaker, utterances = "UNKNOWN", []
    for line in read_lines(path):
        named, text = _LINE.findall(line.strip())[0]
        speaker = named or speaker
        if text.strip():
            utterances.append(utterance(speaker, text))
    return utterances
