"""The ICSI Meeting Corpus: the meetings that have a summary, with the standard test set and HMNet's validation set."""

import re
from collections.abc import Iterator

from tellback.research.corpora import Record, read_lines
from tellback.research.data.layout import Files, split_file
from tellback.research.data.meeting import Act, Meeting, summary_of
from tellback.research.data.nxt import Annotations
from tellback.research.data.upstream import Upstream

_SECTIONS = ("abstract", "decisions", "problems", "progress")
_ANNOTATORS = ("beata", "s9553330", "vkaraisk")
_TEST = ("Bed004", "Bed009", "Bed016", "Bmr005", "Bmr019", "Bro018")
_VALIDATION = ("Bro012", "Bro013", "Bro014", "Bro016", "Bro017", "Bro019", "Bro021", "Bro022", "Bro028", "Buw001")
_SPACE_BEFORE_MARK = re.compile(r" (?=[,.?!;:](?:\s|$))")


def icsi(upstream: Upstream) -> Files:
    splits: dict[str, list[Record]] = {}
    for name in sorted({path.name.partition(".")[0] for path in upstream.all("*.abssumm.xml")}):
        split = "test" if name in _TEST else "validation" if name in _VALIDATION else "train"
        if (record := _record(name, upstream))["utterances"]:
            splits.setdefault(split, []).append(record)
    for split, records in splits.items():
        yield split_file(split, records)


def _record(name: str, upstream: Upstream) -> Record:
    annotations = Annotations(upstream)
    channels = {path.name.split(".")[1]: path.name for path in upstream.all(f"{name}.*.dialogue-acts.xml")}
    acts = {channel: list(_acts(file, annotations)) for channel, file in channels.items()}
    meeting = Meeting(name, annotations, (act for own in acts.values() for act in own))
    minutes = meeting.minutes(_SECTIONS)
    references = [
        {part: _reference(f"{name}.{person}.{part}", meeting, upstream) for part in _SECTIONS}
        for person in _ANNOTATORS
        if upstream.find(f"{name}.{person}.abstract")
    ]
    return {
        "id": name,
        "utterances": meeting.utterances,
        "speakers": {act.speaker: {"channel": channel} for channel, own in acts.items() for act in own},
        "summaries": [summary_of(version) for version in references or [minutes]],
        "minutes": minutes,
        **({"reference_minutes": references} if references else {}),
        "extractive": meeting.extractive(),
        **meeting.topics(lambda topic: topic.get("description", "")),
    }


def _acts(file: str, annotations: Annotations) -> Iterator[Act]:
    end = 0.0
    for element in annotations.root(file):
        start = float(element.get("starttime") or end)
        end = float(element.get("endtime") or start)
        yield Act(element, element.attrib["participant"], element.get("type"), start, end)


def _reference(file: str, meeting: Meeting, upstream: Upstream) -> list[Record]:
    """A section in Shang et al.'s files: a line `count, id, sentence`, then a line for each act that it rests on."""
    sentences: list[tuple[str, list[str]]] = []
    path = upstream.find(file)
    for line in read_lines(path) if path else []:
        first, *fields = line.split("\t")
        if first.isdigit():
            sentences.append((_SPACE_BEFORE_MARK.sub("", " ".join(fields[-1].split())), []))
        elif fields:
            sentences[-1][1].append(first)
    return [{"text": text, "evidence": meeting.indices(acts)} for text, acts in sentences]
