"""Boxes, text and arrows: what both pictures are made of. No style sheet or id is used, so they can sit in any page."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element

from tellback.writers.graph_xml import add

WIDTH = 920
LINE = 18
PADDING = 8
INK, MUTED, PAPER, RULE = "#1f2430", "#5b6472", "#f4f5f7", "#c5cad3"
_TINTS = ("#dbeafe", "#fde9c8", "#d9f2e0", "#f0dff7", "#fbdcdc", "#d3f0f2", "#eeeec4", "#e3e1fb")
# An SVG cannot measure its text. This is a generous mean for a 13-pixel sans-serif letter.
_LETTER = 7.4


@dataclass(frozen=True, slots=True)
class Picture:
    title: str
    drawing: Element
    height: int


def speaker_tints(speakers: Iterable[str]) -> dict[str | None, str]:
    return dict(zip(speakers, cycle(_TINTS), strict=False))


def wrap(text: str, width: int) -> list[str]:
    """The lines of a box `width` pixels wide."""
    spread = sum(2 if east_asian_width(c) in "WF" else 1.35 if c.isupper() else 1 for c in text) / max(len(text), 1)
    letters = max(1, int((width - 2 * PADDING) / _LETTER / max(spread, 1)))
    return [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, letters)] or [""]


def box_height(lines: Sequence[str]) -> int:
    return len(lines) * LINE + PADDING + 2


def draw_text(parent: Element, lines: Sequence[str], x: float, y: float, **style: object) -> None:
    """Lines of text in a box whose corner is at `x`, `y`."""
    for number, line in enumerate(lines, start=1):
        add(parent, "text", line, x=x + PADDING, y=y + number * LINE, **style)


def draw_box(parent: Element, x: float, y: float, width: int, height: int, *, fill: str, stroke: str = RULE) -> None:
    add(parent, "rect", x=x, y=y, width=width, height=height, rx=6, fill=fill, stroke=stroke)


def draw_arrow(parent: Element, path: str, x: float, y: float, *, colour: str) -> None:
    """A path that ends heading right, with its tip at `x`, `y`."""
    add(parent, "path", d=path, fill="none", stroke=colour, stroke_width=1.4)
    add(parent, "path", d=f"M{x},{y} l-7,-4 v8 z", fill=colour)
