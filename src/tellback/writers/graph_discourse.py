"""Draw the utterances from top to bottom, with a labelled arc to each from the one it responds to."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from tellback.conversation import Conversation, Link
from tellback.writers import graph_drawing as draw
from tellback.writers.graph_xml import add

_LEFT = 250  # Arcs and their labels lie to the left of this, and utterances to the right.
_LABELS = 140
_SPEAKER = 170
_GAP = 10
_ARRIVAL, _DEPARTURE = 14, 30
_COLOURS = {
    "question-answer-pair": "#1d5fc2",
    **dict.fromkeys(("clarification-question", "question-elaboration"), "#7b3fb5"),
    **dict.fromkeys(("contrast", "correction", "alternation"), "#b93228"),
    **dict.fromkeys(("elaboration", "explanation", "result", "conditional", "background"), "#1b7a46"),
}


def discourse_picture(conversation: Conversation, links: Sequence[Link]) -> draw.Picture:
    drawing = Element("g")
    tints = draw.speaker_tints(conversation.speakers)
    tops, top = [], 0
    for index, utterance in enumerate(conversation.utterances):
        name = draw.wrap(f"{index}. {utterance.speaker or ''}", _SPEAKER - 10)
        text = draw.wrap(utterance.text, draw.WIDTH - _LEFT - _SPEAKER)
        height = max(draw.box_height(name), draw.box_height(text), _DEPARTURE + 4)
        draw.draw_box(drawing, _LEFT, top, draw.WIDTH - _LEFT, height, fill=tints.get(utterance.speaker, draw.PAPER))
        draw.draw_text(drawing, name, _LEFT, top + 3, font_weight="bold")
        draw.draw_text(drawing, text, _LEFT + _SPEAKER, top + 3)
        tops.append(top)
        top += height + _GAP

    lanes = _lanes(links)
    spacing = min(14, (_LEFT - _LABELS - 10) / (max(lanes.values(), default=0) + 1))
    for link in links:
        x = round(_LEFT - _LABELS - 10 - lanes[link.source] * spacing, 1)
        start, end = tops[link.source] + _DEPARTURE, tops[link.target] + _ARRIVAL
        colour = _COLOURS.get(link.relation, draw.MUTED)
        path = f"M{_LEFT},{start} H{x + 8} q-8,0 -8,8 V{end - 8} q0,8 8,8 H{_LEFT - 6}"
        draw.draw_arrow(drawing, path, _LEFT, end, colour=colour)
        add(drawing, "text", link.relation, x=_LEFT - 10, y=end - 5, text_anchor="end", font_size=11, fill=colour)
    return draw.Picture("Discourse: what responds to what", drawing, top)


def _lanes(links: Sequence[Link]) -> dict[int, int]:
    """A lane for the arcs that leave each utterance. Short arcs go inside, so that few cross."""
    reach: dict[int, int] = {}
    for link in links:
        reach[link.source] = max(link.target, reach.get(link.source, 0))
    taken: defaultdict[int, set[int]] = defaultdict(set)
    lanes = {}
    for source in sorted(reach, key=lambda source: reach[source] - source):
        rows = range(source, reach[source])
        busy = set().union(*(taken[row] for row in rows))
        lanes[source] = next(lane for lane in range(len(busy) + 1) if lane not in busy)
        for row in rows:
            taken[row].add(lanes[source])
    return lanes
