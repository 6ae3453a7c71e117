"""The NITE XML Toolkit's stand-off format, in which AMI and ICSI are distributed."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, parse

from tellback.research.data.upstream import Upstream

NITE = "{http://nite.sourceforge.net/}"
ID = f"{NITE}id"
_REFERENCE = re.compile(r"id\(([^)]*)\)")


class Annotations:
    """Follows references such as `file.xml#id(a)..id(b)`, reading each file once."""

    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._files: dict[str, tuple[list[Element], dict[str | None, int]]] = {}

    def root(self, name: str) -> Element:
        """The top element of a file; an empty one for a layer that this meeting lacks."""
        if name not in self._files:
            path = self._upstream.find(name)
            root = _parse(path) if path else Element("root")
            elements = [root, *root.iterfind(f".//*[@{ID}]")]
            self._files[name] = elements, {element.get(ID): place for place, element in enumerate(elements)}
        return self._files[name][0][0]

    def children(self, element: Element) -> list[Element]:
        return [child for reference in element.findall(f"{NITE}child") for child in self._follow(reference)]

    def pointer(self, element: Element, role: str) -> Element | None:
        references = element.findall(f"{NITE}pointer[@role='{role}']")
        return next((target for reference in references for target in self._follow(reference)), None)

    def _follow(self, reference: Element) -> list[Element]:
        name, _, span = reference.attrib["href"].partition("#")
        if not len(self.root(name)):
            raise ValueError(f"{name} is missing or empty")
        elements, places = self._files[name]
        # A few references in the releases lead nowhere.
        ends = [places[end] for end in _REFERENCE.findall(span) if end in places]
        return elements[ends[0] : ends[-1] + 1] if ends else []


def _parse(path: Path) -> Element:
    try:
        return parse(path).getroot()
    except SyntaxError as error:
        raise ValueError(f"{path.name}: {error}") from error
