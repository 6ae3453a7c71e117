"""Keeping what people wrote from acting on the terminal or the document that shows it."""

import json
import re
from typing import Any

# Control codes, overrides of the direction of text, and what XML and UTF-8 cannot hold.
_UNSAFE = r"\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff"
_UNPRINTABLE = re.compile(rf"\x1b\[[0-?]{{0,32}}[@-~]|[\0-\x08\x0b-\x1f{_UNSAFE}]")
_UNSAFE_IN_JSON = re.compile(rf"[{_UNSAFE}\u2028\u2029]")


def printable(text: str) -> str:
    """The text without escape sequences or control codes. Tabs and line feeds stay."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text.replace("\r", " ")).split())


def json_line(record: Any) -> bytes:
    """One line of JSON that loses nothing and is safe to print."""
    text = json.dumps(record, ensure_ascii=False)
    return (_UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n").encode()
