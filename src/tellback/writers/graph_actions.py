"""Draw the action graph as one fan for each subject: who, then what they do, then to what."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from tellback.action_graph import predicate
from tellback.conversation import Conversation, Triple
from tellback.writers import graph_drawing as draw

# The left edge and the width of each column.
_WHO, _DOING, _WHAT, _WHERE = (0, 190), (240, 180), (470, 360), (830, 90)
_GAP = 6
_NEGATED = "#b93228"


def action_picture(conversation: Conversation, triples: Sequence[Triple]) -> draw.Picture:
    drawing = Element("g")
    tints = draw.speaker_tints(conversation.speakers)
    fans: defaultdict[str, defaultdict[str, list[Triple]]] = defaultdict(lambda: defaultdict(list))
    for triple in triples:
        fans[triple.who][predicate(triple)].append(triple)

    top = 0
    for who in sorted(fans, key=lambda who: who not in tints):
        start, bottom = top, _node(drawing, who, _WHO, top, fill=tints.get(who, draw.PAPER))
        for doing, alike in fans[who].items():
            _edge(drawing, _WHO, start, _DOING, top)
            stroke = _NEGATED if alike[0].negated else draw.RULE
            top = max(_node(drawing, doing, _DOING, top, fill="white", stroke=stroke), _objects(drawing, alike, top))
        top = max(top, bottom) + 2 * _GAP
    if not triples:
        draw.draw_text(drawing, ["No actions were found."], -draw.PADDING, 0, fill=draw.MUTED)
    return draw.Picture("Actions: who does what, and in which utterances", drawing, max(top, 2 * draw.LINE))


def _objects(drawing: Element, triples: Sequence[Triple], top: int) -> int:
    """Draw the objects of one verb, each with the utterances that say it, and return where the next row starts."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    for triple in triples:
        places[triple.what].append(triple.utterance)
    start = top
    for what, utterances in places.items():
        where = draw.wrap(", ".join(map(str, utterances)), _WHERE[1])
        draw.draw_text(drawing, where, _WHERE[0], top, fill=draw.MUTED)
        bottom = top + draw.box_height(where) + _GAP
        if what:
            _edge(drawing, _DOING, start, _WHAT, top)
            bottom = max(bottom, _node(drawing, what, _WHAT, top, fill=draw.PAPER))
        top = bottom
    return top


def _node(drawing: Element, text: str, column: tuple[int, int], top: int, **colours: str) -> int:
    left, width = column
    lines = draw.wrap(text, width)
    draw.draw_box(drawing, left, top, width, draw.box_height(lines), **colours)
    draw.draw_text(drawing, lines, left, top)
    return top + draw.box_height(lines) + _GAP


def _edge(drawing: Element, source: tuple[int, int], source_top: int, target: tuple[int, int], target_top: int) -> None:
    middle = draw.box_height([""]) // 2
    left, right, start, end = sum(source), target[0], source_top + middle, target_top + middle
    turn = f" H{left + 20} V{end - 8} q0,8 8,8" if end != start else ""
    draw.draw_arrow(drawing, f"M{left},{start}{turn} H{right - 6}", right, end, colour=draw.MUTED)
