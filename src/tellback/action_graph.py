"""The action graph that triples form, as S-BART reads it and as it is drawn."""

from collections.abc import Iterable
from itertools import pairwise

from tellback.conversation import Triple

# Modalities that leave the verb its tense: "maybe is", but "might be".
QUALIFIERS = (None, "if", "when", "maybe")
_AUXILIARIES = ("is", "are", "was", "were", "has", "have", "had")


def predicate(triple: Triple) -> str:
    """The verb with its modality and negation, so that "will not come" and "come" are different nodes."""
    words = triple.doing.split()
    if triple.negated:
        after_auxiliary = triple.modality in QUALIFIERS and words[:1] and words[0] in _AUXILIARIES
        words.insert(1 if after_auxiliary else 0, "not")
    return " ".join(filter(None, (triple.modality, *words)))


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
