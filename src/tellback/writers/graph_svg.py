"""The two pictures as one SVG document."""

from xml.etree.ElementTree import Element, tostring

from tellback.conversation import Conversation, Structure
from tellback.writers.graph_actions import action_picture
from tellback.writers.graph_discourse import discourse_picture
from tellback.writers.graph_drawing import INK, WIDTH, Picture
from tellback.writers.graph_xml import add

_MARGIN = 20
_HEADING = 36


def structure_svg(conversation: Conversation, structure: Structure) -> str:
    """Both pictures, one above the other."""
    return _document(discourse_picture(conversation, structure.links), action_picture(conversation, structure.triples))


def _document(*pictures: Picture) -> str:
    width = WIDTH + 2 * _MARGIN
    height = _MARGIN + sum(_HEADING + picture.height + _MARGIN for picture in pictures)
    size = {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    svg = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    add(svg, "title", ". ".join(picture.title for picture in pictures))
    add(svg, "rect", width=width, height=height, fill="white")
    page = add(svg, "g", font_family="Helvetica, Arial, sans-serif", font_size=13, fill=INK)
    top = _MARGIN
    for picture in pictures:
        add(page, "text", picture.title, x=_MARGIN, y=top + 16, font_size=17, font_weight="bold")
        add(page, "g", transform=f"translate({_MARGIN},{top + _HEADING})").append(picture.drawing)
        top += _HEADING + picture.height + _MARGIN
    return tostring(svg, encoding="unicode")
