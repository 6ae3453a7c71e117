"""One HTML file, with no script and nothing to fetch, in which each item opens its evidence."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files

from tellback.minutes import Minutes
from tellback.writers.outline import Entry, Outline, outline

_EXCERPT = 1500


def render(all_minutes: Iterable[Minutes]) -> Iterator[bytes]:
    documents = [outline(minutes) for minutes in all_minutes]
    body = [line for document in documents for line in _article(document)]
    if any(document.sections for document in documents):
        body.append("<footer>Open an item to see what was said. Quotation marks show a speaker’s own words.</footer>")
    lines = [
        "<!doctype html>",
        '<html lang="en">',
        "<head>",
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{escape(documents[0].title if len(documents) == 1 else 'Minutes')}</title>",
        f"<style>\n{files(__package__).joinpath('page.css').read_text(encoding='utf-8')}</style>",
        "</head>",
        "<body><main>",
        *body,
        "</main></body>",
        "</html>\n",
    ]
    yield "\n".join(lines).encode()


def _article(document: Outline) -> list[str]:
    body = []
    if document.sections:
        body.append(f"<h1>{escape(document.title)}</h1>")
        body += [f'<p class="details">{escape(line)}</p>' for line in document.details]
    if document.summary:
        body.append(f'<p class="summary" dir="auto">{escape(document.summary)}</p>')
    for section in document.sections:
        if section.heading:
            body.append(f"<h{section.level + 1}>{escape(section.heading)}</h{section.level + 1}>")
        if section.entries:
            body += ["<ul>", *map(_entry, section.entries), "</ul>"]
    if document.omission:
        body.append(f'<p class="omission">{escape(document.omission)}</p>')
    return ["<article>", *body, "</article>"]


def _entry(entry: Entry) -> str:
    line = f"<b>{escape(entry.lead)}:</b> " if entry.lead else ""
    line += escape(entry.text)
    line += f' <span class="due">due {escape(entry.due)}</span>' if entry.due else ""
    if not entry.evidence:
        return f'<li class="bare">{line}</li>'
    quotations = "".join(
        f'<blockquote><cite>{escape(evidence.source)}</cite><p dir="auto">'
        f"{escape(evidence.excerpt(entry.text, _EXCERPT))}</p></blockquote>"
        for evidence in sorted(entry.evidence, key=lambda evidence: evidence.index)
    )
    citation = f'<span class="citation">{escape(entry.citation)}</span>'
    return f"<li><details><summary>{line} {citation}</summary>{quotations}</details></li>"
