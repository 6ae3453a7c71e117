"""QMSum: meetings with topics and answered queries, one JSON file each."""

from pathlib import Path

from tellback.research.corpora import Record
from tellback.research.data.layout import Files, split_file, utterance
from tellback.research.data.upstream import Upstream, read_json

_SPLITS = {"train": "train", "val": "validation", "test": "test"}
_DOMAINS = {"product": ("ES", "IS", "TS"), "academic": ("B",)}


def qmsum(upstream: Upstream) -> Files:
    """A meeting's folder gives its split. Meetings in no such folder are written as `extra`."""
    splits: dict[str, list[Record]] = {}
    # The repository holds every meeting twice: under ALL, and under its domain.
    for path in upstream.all("ALL/*/*.json") or upstream.all("*.json"):
        splits.setdefault(_SPLITS.get(path.parent.name, "extra"), []).append(_record(path))
    for split, records in splits.items():
        yield split_file(split, records)


def _record(path: Path) -> Record:
    meeting = read_json(path)
    topics = [
        {"title": topic["topic"].strip(), "start": start, "end": end}
        for topic in meeting["topic_list"]
        for start, end in _spans(topic)
    ]
    return {
        "id": path.stem,
        "domain": next((domain for domain, series in _DOMAINS.items() if path.stem.startswith(series)), "committee"),
        "utterances": [utterance(turn["speaker"], turn["content"]) for turn in meeting["meeting_transcripts"]],
        "summaries": [query["answer"].strip() for query in meeting["general_query_list"][:1]],
        "topics": sorted(topics, key=lambda topic: topic["start"]),
        "queries": [
            {"query": query["query"].strip(), "answer": query["answer"].strip(), "spans": _spans(query)}
            for query in meeting["general_query_list"] + meeting["specific_query_list"]
        ],
    }


def _spans(item: Record) -> list[list[int]]:
    return [[int(start), int(end)] for start, end in item.get("relevant_text_span", [])]
