"""The action graph that triples form, as S-BART reads it and as it is drawn."""

from collections.abc import Iterable
from itertools import pairwise

from tellback.conversation import Triple


def predicate(triple: Triple) -> str:
    """The verb with its modality and negation, so that "will not come" and "come" are different nodes."""
    return " ".join(filter(None, (triple.modality, "not" if triple.negated else None, triple.doing)))


def action_graph(triples: Iterable[Triple]) -> tuple[list[str], list[tuple[int, int]]]:
    """One node for each distinct string, and the distinct who-doing and doing-what edges between them.

    Each edge is listed once, in reading order. A network mirrors them and adds its own self-loops.
    """
    nodes: dict[str, int] = {}
    edges: dict[frozenset[int], tuple[int, int]] = {}
    for triple in triples:
        path = [nodes.setdefault(text, len(nodes)) for text in (triple.who, predicate(triple), triple.what) if text]
        for source, target in pairwise(path):
            if source != target:
                edges.setdefault(frozenset((source, target)), (source, target))
    return list(nodes), list(edges.values())
