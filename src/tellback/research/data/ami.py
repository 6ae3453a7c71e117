"""The AMI Meeting Corpus: the meetings that have dialogue acts and a summary, split as Shang et al. (2018) do."""

from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from tellback.research.corpora import Record
from tellback.research.data.layout import Files, split_file
from tellback.research.data.meeting import Act, Meeting, summary_of
from tellback.research.data.nxt import Annotations
from tellback.research.data.upstream import Upstream

_ROLES = {
    "PM": "Project Manager",
    "ID": "Industrial Designer",
    "UI": "User Interface Designer",
    "ME": "Marketing Expert",
}
_SECTIONS = ("abstract", "actions", "decisions", "problems")
_HELD_OUT = {
    **dict.fromkeys(("ES2003", "ES2011", "IS1008", "TS3004", "TS3006"), "validation"),
    **dict.fromkeys(("ES2004", "ES2014", "IS1009", "TS3003", "TS3007"), "test"),
}


def ami(upstream: Upstream) -> Files:
    splits: dict[str, list[Record]] = {}
    entries = Annotations(upstream).root("meetings.xml").findall("meeting[@type='scenario']")
    for entry in sorted(entries, key=lambda entry: entry.attrib["observation"]):
        name = entry.attrib["observation"]
        if upstream.find(f"{name}.abssumm.xml") and upstream.find(f"{name}.A.dialog-act.xml"):
            splits.setdefault(_HELD_OUT.get(name[:6], "train"), []).append(_record(name, entry, Annotations(upstream)))
    for split, records in splits.items():
        yield split_file(split, records)


def _record(name: str, entry: Element, annotations: Annotations) -> Record:
    roles = sorted((speaker.attrib["nxt_agent"], speaker.attrib["role"]) for speaker in entry.findall("speaker"))
    acts = (act for channel, role in roles for act in _acts(f"{name}.{channel}", _ROLES[role], annotations))
    meeting = Meeting(name, annotations, acts)
    minutes = meeting.minutes(_SECTIONS)
    return {
        "id": name,
        "utterances": meeting.utterances,
        "speakers": {_ROLES[role]: {"channel": channel, "role": role} for channel, role in roles},
        "summaries": [summary_of(minutes)],
        "minutes": minutes,
        "extractive": meeting.extractive(),
        **meeting.topics(partial(_title, annotations)),
        "adjacency_pairs": _adjacency_pairs(meeting, annotations),
    }


def _acts(channel: str, speaker: str, annotations: Annotations) -> Iterator[Act]:
    end = 0.0
    for element in annotations.root(f"{channel}.dialog-act.xml"):
        parts = annotations.children(element)
        times = [float(time) for part in parts for key in ("starttime", "endtime") if (time := part.get(key))]
        start, end = min(times, default=end), max(times, default=end)
        label = _pointed(annotations, element, "da-aspect", "gloss").lower()
        yield Act(element, speaker, label, start, end)


def _title(annotations: Annotations, topic: Element) -> str:
    return topic.get("other_description") or _pointed(annotations, topic, "scenario_topic_type", "name")


def _adjacency_pairs(meeting: Meeting, annotations: Annotations) -> list[Record]:
    pairs = []
    for element in annotations.root(f"{meeting.name}.adjacency-pairs.xml"):
        source, target = (meeting.index(annotations.pointer(element, role)) for role in ("source", "target"))
        if source is not None and target is not None:
            pairs.append({"source": source, "target": target, "type": _pointed(annotations, element, "type", "name")})
    return sorted(pairs, key=lambda pair: (pair["target"], pair["source"]))


def _pointed(annotations: Annotations, element: Element, role: str, attribute: str) -> str:
    target = annotations.pointer(element, role)
    return "" if target is None else target.get(attribute, "")
