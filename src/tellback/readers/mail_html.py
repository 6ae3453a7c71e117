"""The text of a message that was sent only as HTML, with its quotations marked as in plain text."""

from html.parser import HTMLParser

_BLOCKS = {"blockquote", "br", "div", "h1", "h2", "h3", "h4", "hr", "li", "p", "pre", "tr"}
_HIDDEN = {"script", "style", "title"}
_DEEPEST_QUOTE = 50


def html_text(markup: str) -> str:
    parser = _TextCollector()
    parser.feed(markup)
    parser.close()
    lines = ((depth, " ".join("".join(pieces).split())) for depth, pieces in parser.lines)
    return "\n".join("> " * min(depth, _DEEPEST_QUOTE) + text for depth, text in lines if text)


class _TextCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[int, list[str]]] = [(0, [])]
        self._is_hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_hidden = tag in _HIDDEN
        self._break(tag, deeper=1)

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        self._break(tag, deeper=-1)

    def handle_data(self, data: str) -> None:
        if not self._is_hidden:
            self.lines[-1][1].append(data)

    def _break(self, tag: str, *, deeper: int) -> None:
        if tag in _BLOCKS:
            self.lines.append((max(self.lines[-1][0] + deeper * (tag == "blockquote"), 0), []))
        elif tag in ("td", "th"):
            self.lines[-1][1].append(" ")
