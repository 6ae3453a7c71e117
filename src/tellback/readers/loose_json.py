"""JSON as files hold it: perhaps edited by hand, or several values one after another."""

import json
import re
from typing import Any

from tellback.readers.limits import MAX_NESTING

_JSON_OPENING = re.compile(r'(?://[^\n]*\s*+)*+(?:\{\s*+(?:["}]|//|\Z)|\[\s*+(?:[{\[]|\]\s*\Z|"[^"\n]*+"\s*[,\]]|\Z))')
_JSON_SLIPS = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|//[^\n]*|,(?=\s*+[\]}])')
_NOT_SPACE = re.compile(r"\S")


def opens_like_json(text: str) -> bool:
    return _JSON_OPENING.match(text.lstrip()) is not None


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError:
        # Editing by hand leaves comments and trailing commas, which have only one meaning.
        text = _JSON_SLIPS.sub(r"\1", text)
    decoder, values, position = json.JSONDecoder(strict=False), [], 0
    while start := _NOT_SPACE.search(text, position):
        value, position = decoder.raw_decode(text, start.start())
        values.append(value)
    return values[0] if len(values) == 1 else values


def is_nested_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
        if not level:
            return False
    return True
