"""Build XML in which users' text stays text."""

from xml.etree.ElementTree import Element, SubElement

from tellback.writers.safe_text import printable


def add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    """Append an element. An underscore in an attribute's name stands for a hyphen."""
    element = SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    if text is not None:
        element.text = printable(text)
    return element
