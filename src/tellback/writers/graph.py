"""A conversation's discourse and action graphs as JSON, GraphML or a picture."""

from dataclasses import asdict

from tellback.conversation import Conversation, Structure
from tellback.errors import InputError
from tellback.writers.graph_graphml import render_graphml
from tellback.writers.graph_svg import structure_svg
from tellback.writers.safe_text import json_line

_DOCUMENTS = {"svg": structure_svg, "graphml": render_graphml}
GRAPH_FORMATS = ("json", *_DOCUMENTS)


def render_graph(conversation: Conversation, structure: Structure, format: str) -> bytes:
    """Both graphs in one UTF-8 document. JSON takes one line."""
    if format == "json":
        return json_line(conversation.to_dict() | asdict(structure))
    if format not in _DOCUMENTS:
        raise InputError(f"Graphs cannot be written as {format!r}. Choose one of {', '.join(GRAPH_FORMATS)}.")
    return (_DOCUMENTS[format](conversation, structure) + "\n").encode()
