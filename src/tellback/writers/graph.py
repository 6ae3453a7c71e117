"""A conversation's discourse and action graphs as JSON, GraphML or a picture."""

import json
from dataclasses import asdict

from tellback.conversation import Conversation, Structure
from tellback.errors import InputError
from tellback.writers.graph_graphml import render_graphml
from tellback.writers.graph_svg import action_svg, discourse_svg, structure_svg

__all__ = ["GRAPH_FORMATS", "action_svg", "discourse_svg", "render_graph"]


def _render_json(conversation: Conversation, structure: Structure) -> str:
    return json.dumps(conversation.to_dict() | asdict(structure), ensure_ascii=False)


_RENDERERS = {"json": _render_json, "svg": structure_svg, "graphml": render_graphml}
GRAPH_FORMATS = tuple(_RENDERERS)


def render_graph(conversation: Conversation, structure: Structure, format: str) -> bytes:
    """Both graphs in one UTF-8 document. JSON takes one line."""
    if format not in _RENDERERS:
        raise InputError(f"Graphs cannot be written as {format!r}. Choose one of {', '.join(GRAPH_FORMATS)}.")
    # Half of a surrogate pair, as some exports hold, comes out as the escape that JSON has for it.
    return (_RENDERERS[format](conversation, structure) + "\n").encode(errors="backslashreplace")
