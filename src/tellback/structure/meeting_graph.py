"""DDAMS's meeting graph: a vertex for each utterance, one for each link, and a global one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellback.conversation import RELATIONS, Link

EDGE_TYPES = ("default-in", "default-out", "reverse-in", "reverse-out", "global", "self")
# Vertices that are not utterances start from an embedding of their label.
VERTEX_LABELS = (*RELATIONS, "global")
# The Levi graph does not tell an edge into a relation from an edge out of it.
_LEVI_TYPES = {"default-out": "default-in", "reverse-out": "reverse-in"}


@dataclass(frozen=True, slots=True)
class MeetingGraph:
    """Vertices are numbered utterances first, then links, then the global vertex.

    `labels` indexes VERTEX_LABELS, for the vertices after the utterances. Edge k runs from
    `sources[k]` to `targets[k]` with type `types[k]`, and `weights[k]` is one over the number of
    edges of that type into that target.
    """

    labels: NDArray[np.int64]
    sources: NDArray[np.int64]
    targets: NDArray[np.int64]
    types: NDArray[np.int64]
    weights: NDArray[np.float32]


def build_meeting_graph(utterance_count: int, links: Sequence[Link], *, levi: bool = False) -> MeetingGraph:
    hub = utterance_count + len(links)
    edges = [(hub, hub, "self")]
    for vertex in range(hub):
        edges += [(vertex, vertex, "self"), (vertex, hub, "global"), (hub, vertex, "global")]
    for relation, link in enumerate(links, start=utterance_count):
        edges += [
            (link.source, relation, "default-in"),
            (relation, link.target, "default-out"),
            (link.target, relation, "reverse-in"),
            (relation, link.source, "reverse-out"),
        ]
    merged = _LEVI_TYPES if levi else {}
    numbered = [(source, target, EDGE_TYPES.index(merged.get(kind, kind))) for source, target, kind in edges]
    sources, targets, types = np.array(numbered, dtype=np.int64).T.copy()
    neighbourhoods = targets * len(EDGE_TYPES) + types
    weights = (1 / np.bincount(neighbourhoods)[neighbourhoods]).astype(np.float32)
    labels = [VERTEX_LABELS.index(name) for name in (*(link.relation for link in links), "global")]
    return MeetingGraph(np.array(labels, dtype=np.int64), sources, targets, types, weights)


def chain_links(utterance_count: int) -> list[Link]:
    """The weakest parse: every utterance continues the one before it."""
    return [Link(index - 1, index, "continuation") for index in range(1, utterance_count)]
