"""The text of a Word document, which the readers of text then take up."""

import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from tellback.errors import InputError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def document_text(stream: IO[bytes], name: str) -> str:
    """Paragraphs as lines, headings as in Markdown, and a table's rows with tabs between their cells."""
    import docx

    try:
        body = docx.Document(stream).element.body
        return "\n".join(_blocks(body))
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, SyntaxError, ValueError, RuntimeError) as error:
        raise InputError(f"{name}: the Word document is damaged. Open it in Word and save it again.") from error


def _blocks(parent: Any) -> Iterator[str]:
    for element in parent:
        if element.tag == f"{_W}p":
            is_heading = (element.style or "").startswith(("Heading", "Title"))
            # Paragraph.text would miss the runs in tracked insertions and content controls.
            yield "# " * is_heading + "".join(run.text for run in element.iter(f"{_W}r"))
        elif element.tag == f"{_W}tr":
            yield "\t".join(" ".join(" ".join(_blocks(cell)).split()) for cell in element.findall(f"{_W}tc"))
        else:
            yield from _blocks(element)
