"""Outputs against references, whether those are summaries or itemised minutes."""

from collections.abc import Sequence
from typing import Any

from tellback.research.corpora import Record
from tellback.research.scoring import percent, rouge
from tellback.summarize.drafts import KINDS

_SAME_ITEM = 30


def references_of(record: Record) -> list[str]:
    return record.get("summaries") or [_joined(record.get("minutes", {}))]


def text_of(output: Record) -> str:
    """All items as one text, or the summary where there are none."""
    return _joined(_sections(output)) or output.get("summary", "")


def match_figures(records: Sequence[Record], outputs: Sequence[Record]) -> dict[str, Any]:
    """How many tasks and decisions match, where the references are itemised minutes alone."""
    figures = {}
    for kind in () if any("summaries" in record for record in records) else ("actions", "decisions"):
        pairs = [
            (record.get("minutes", {}).get(kind, []), output.get(kind, []))
            for record, output in zip(records, outputs, strict=True)
        ]
        hits = sum(_matches(*pair) for pair in pairs)
        wanted, shown = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
        wholes = {"precision": shown, "recall": wanted, "f1": (wanted + shown) / 2}
        figures[kind] = {name: percent(hits, whole) for name, whole in wholes.items()}
    return figures


def _sections(output: Record) -> dict[str, list[Record]]:
    notes = [note for topic in output.get("topics", []) for note in topic["notes"]]
    return {kind: notes if kind == "notes" else output.get(kind, []) for kind in KINDS}


def _joined(items: dict[str, list[Record]]) -> str:
    fields = (item.get(field) for kind in KINDS for item in items.get(kind, []) for field in ("owner", "text", "due"))
    return " ".join(filter(None, fields))


def _matches(wanted: Sequence[Record], shown: Sequence[Record]) -> int:
    """One to one, best first: the same owner, and enough words in common."""
    pairs = [(i, j) for i, a in enumerate(wanted) for j, b in enumerate(shown) if _owner(a) == _owner(b)]
    overlaps = rouge([shown[j]["text"] for _, j in pairs], [[wanted[i]["text"]] for i, _ in pairs], ["rouge1"])
    matched: dict[int, int] = {}
    for overlap, (i, j) in sorted(zip(overlaps.ravel(), pairs, strict=True), reverse=True):
        if overlap >= _SAME_ITEM and i not in matched and j not in matched.values():
            matched[i] = j
    return len(matched)


def _owner(item: Record) -> str:
    return (item.get("owner") or "").casefold()
