"""Minutes against reference minutes."""

from collections.abc import Sequence
from typing import Any

from tellback.research.corpora import Record
from tellback.research.scoring import rouge, rouge_intervals
from tellback.summarize.drafts import KINDS

_SAME_ITEM = 30


def sections(result: Record) -> dict[str, list[Record]]:
    notes = [note for topic in result.get("topics", []) for note in topic["notes"]]
    return {kind: notes if kind == "notes" else result.get(kind, []) for kind in KINDS}


def as_text(items: dict[str, list[Record]]) -> str:
    fields = (item.get(field) for kind in KINDS for item in items.get(kind, []) for field in ("owner", "text", "due"))
    return " ".join(filter(None, fields))


def minutes_figures(records: Sequence[Record], results: Sequence[Record]) -> dict[str, Any]:
    """ROUGE of all items as one text and, where the references list them, how many tasks and decisions match."""
    written = [sections(result) for result in results]
    references = [record.get("summaries") or [as_text(record["minutes"])] for record in records]
    noted = [number for number, wanted in enumerate(references) if wanted[0]]
    texts = [as_text(written[number]) or results[number].get("summary", "") for number in noted]
    figures: dict[str, Any] = rouge_intervals(rouge(texts, [references[number] for number in noted]))
    for kind in ("actions", "decisions") if not any("summaries" in record for record in records) else ():
        pairs = [(record["minutes"].get(kind, []), items[kind]) for record, items in zip(records, written, strict=True)]
        hits = 100 * sum(_matches(*pair) for pair in pairs)
        wanted, shown = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
        shares = {
            "precision": hits / (shown or 1),
            "recall": hits / (wanted or 1),
            "f1": 2 * hits / (wanted + shown or 1),
        }
        figures[kind] = {name: round(share, 1) for name, share in shares.items()}
    return figures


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
