"""A Word document in Word's own styles, so that it can be restyled and edited like any other."""

import datetime
import io
from collections.abc import Iterable, Iterator
from typing import Any

from tellback.minutes import Minutes
from tellback.writers.outline import Entry, Outline, outline

_EXCERPT = 240
_LONGEST_PROPERTY = 255


def render(all_minutes: Iterable[Minutes]) -> Iterator[bytes]:
    contents = [outline(minutes) for minutes in all_minutes]
    document = _new_document(contents[0].title if len(contents) == 1 else "Minutes")
    for number, content in enumerate(contents):
        if number:
            document.add_page_break()
        _add_minutes(document, content)
    saved = io.BytesIO()
    document.save(saved)
    yield saved.getvalue()


def _add_minutes(document: Any, content: Outline) -> None:
    if content.sections:
        document.add_heading(content.title, 0)
        for line in content.details:
            document.add_paragraph(line, "Details")
    for line in filter(None, content.summary.splitlines()):
        document.add_paragraph(line, "Summary")
    for section in content.sections:
        if section.heading:
            document.add_heading(section.heading, section.level)
        for entry in section.entries:
            _add_entry(document, entry)
    if content.omission:
        document.add_paragraph(content.omission, "Omission")


def _new_document(title: str) -> Any:
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import Cm, Pt, RGBColor

    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title[:_LONGEST_PROPERTY], "", ""
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    page, normal = document.sections[0], document.styles["Normal"]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    normal.font.name, normal.font.size, normal.paragraph_format.line_spacing = "Calibri", Pt(10.5), 1
    for name, before in (("Title", 0), ("Heading 1", 12), ("Heading 2", 8)):
        layout = document.styles[name].paragraph_format
        layout.space_before, layout.space_after = Pt(before), Pt(2)
    grey = RGBColor(0x59, 0x63, 0x6E)
    for name, size, colour, before, indent in (
        ("Details", 10, grey, 0, 0),
        ("Summary", 11.5, None, 10, 0),
        ("Evidence", 9, grey, 0, 1.2),
        ("Omission", 9, grey, 10, 0),
    ):
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size, style.font.color.rgb = document.styles["Normal"], Pt(size), colour
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.left_indent = Pt(before), Pt(1), Cm(indent)
    bullets = document.styles["List Bullet"].paragraph_format
    bullets.space_before, bullets.space_after = Pt(4), Pt(1)
    return document


def _add_entry(document: Any, entry: Entry) -> None:
    paragraph = document.add_paragraph(style="List Bullet")
    if entry.lead:
        paragraph.add_run(f"{entry.lead}: ", "Strong")
    paragraph.add_run(entry.text)
    if entry.due:
        paragraph.add_run(f" — due {entry.due}", "Emphasis")
    if entry.evidence and not entry.printed_evidence:
        paragraph.add_run(f" ({entry.citation})", "Subtle Emphasis")
    for evidence in entry.printed_evidence:
        paragraph.paragraph_format.keep_with_next = True
        document.add_paragraph(f"{evidence.source}: “{evidence.excerpt(entry.text, _EXCERPT)}”", "Evidence")
