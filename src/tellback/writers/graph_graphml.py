"""Both graphs as one GraphML graph, for Gephi, yEd, Cytoscape or NetworkX."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tellback.action_graph import action_graph, predicate
from tellback.conversation import Conversation, Structure
from tellback.writers.graph_xml import add

_KEYS = {"node": ("kind", "label", "speaker"), "edge": ("kind", "label")}


def render_graphml(conversation: Conversation, structure: Structure) -> str:
    """Utterances are `u0`, `u1`... and actions `a0`, `a1`... An `evidence` edge joins a verb to its utterance."""
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, names in _KEYS.items():
        for name in names:
            SubElement(root, "key", {"id": f"{owner}-{name}", "for": owner, "attr.name": name, "attr.type": "string"})
    graph = add(root, "graph", edgedefault="directed")

    for index, utterance in enumerate(conversation.utterances):
        _describe(add(graph, "node", id=f"u{index}"), kind="utterance", label=utterance.text, speaker=utterance.speaker)
    nodes, edges = action_graph(structure.triples)
    numbers = {text: number for number, text in enumerate(nodes)}
    for text, number in numbers.items():
        _describe(add(graph, "node", id=f"a{number}"), kind="action", label=text)

    for link in structure.links:
        edge = add(graph, "edge", source=f"u{link.source}", target=f"u{link.target}")
        _describe(edge, kind="discourse", label=link.relation)
    for source, target in edges:
        _describe(add(graph, "edge", source=f"a{source}", target=f"a{target}"), kind="action")
    for verb, index in dict.fromkeys((numbers[predicate(triple)], triple.utterance) for triple in structure.triples):
        _describe(add(graph, "edge", source=f"a{verb}", target=f"u{index}"), kind="evidence")
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode")


def _describe(element: Element, **values: str | None) -> None:
    for name, value in values.items():
        if value is not None:
            add(element, "data", value, key=f"{element.tag}-{name}")
