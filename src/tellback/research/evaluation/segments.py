"""How well passages and topics follow the topics that people marked in meetings."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tellback.conversation import Conversation, Link
from tellback.errors import InputError
from tellback.research.corpora import Record
from tellback.research.scoring import interval
from tellback.structure.lines import split_lines
from tellback.structure.passages import cut_passages
from tellback.structure.shifts import links_across, word_counts
from tellback.structure.topics import group_passages


def segment_figures(records: Sequence[Record], parse: Callable[[Conversation], list[Link]]) -> dict[str, Any]:
    """Mean percentages over the meetings that have `topics`, with 95% intervals. `parse` is a discourse parser's.

    Each way of cutting stands beside as many windows of equal length, and `gain` is its lead over them.
    """
    rows = [_meeting_figures(record, parse) for record in records if record.get("topics")]
    if not rows:
        raise InputError("No conversation here has `topics`. Use a split of ami or icsi.")
    return {"meetings": len(rows)} | {name: interval(100 * np.array([row[name] for row in rows])) for name in rows[0]}


def pk(reference: Sequence[int], starts: Sequence[int], length: int) -> float:
    """Beeferman et al.'s Pk, where lower is better. Both segmentations are given by their first lines.

    It is the share of pairs of lines, half a mean reference segment apart, that only one of the two separates.
    """
    reach = max(1, round(length / len(reference) / 2))
    segments = np.array([np.searchsorted(firsts, np.arange(length), "right") for firsts in (reference, starts)])
    separated = segments[:, reach:] != segments[:, :-reach]
    return float(np.mean(separated[0] != separated[1])) if length > reach else 0.0


def fixed_windows(lengths: Sequence[int], count: int) -> list[int]:
    """The first lines of `count` windows with equally many words."""
    offsets = np.cumsum([0, *lengths])
    return sorted(set(offsets[:-1].searchsorted(np.arange(count) * offsets[-1] / count).tolist()) - {len(lengths)})


def _meeting_figures(record: Record, parse: Callable[[Conversation], list[Link]]) -> dict[str, float]:
    """Passages are cut from lines, as for minutes, and measured in the corpus's own utterances."""
    meeting = Conversation.from_dict(record)
    lines, lengths = split_lines(meeting), word_counts(meeting.utterances)
    conversation = lines.conversation
    reference = sorted({0, *(topic["start"] for topic in record["topics"])})
    passages = cut_passages(conversation, parse(conversation))
    firsts = [0, *(lines.origins[passage.start][0] for passage in passages[1:])]
    cuts = {"passages": firsts, "topics": [firsts[topic.start] for topic in group_passages(conversation, passages)]}
    figures = {"pk_uncut": pk(reference, [0], len(lengths))}
    for name, starts in cuts.items():
        ours, windows = (pk(reference, way, len(lengths)) for way in (starts, fixed_windows(lengths, len(starts))))
        figures |= {f"pk_{name}": ours, f"pk_{name}_windows": windows, f"pk_{name}_gain": windows - ours}
    severs = links_across(_answers(record), len(lengths)) > 0
    for name, starts in (("", cuts["passages"]), ("_windows", fixed_windows(lengths, len(passages)))):
        figures[f"cuts_before_an_answer{name}"] = severs[starts].sum() / max(len(starts) - 1, 1)
    return figures


def _answers(record: Record) -> list[Link]:
    """The marked adjacency pairs that begin with a question."""
    pairs = ((pair["source"], pair["target"]) for pair in record.get("adjacency_pairs", []))
    return [
        Link(source, target, "question-answer-pair")
        for source, target in pairs
        if source < target and record["utterances"][source].get("act", "").startswith("elicit")
    ]
