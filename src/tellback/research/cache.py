"""Results that every run on a corpus needs, kept for the next one."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from tellback import structure
from tellback.conversation import Conversation
from tellback.runtime.store import Model, cache_root


class ParseCache:
    """JSON values by conversation. The file is named after the parsers and the rules, so a change starts a new one."""

    def __init__(self, name: str, *parsers: str) -> None:
        files = sorted(Path(structure.__file__).parent.glob("*.py"))
        files += [Model(parser).folder / "weights.safetensors" for parser in parsers]
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]
        cache_root().mkdir(parents=True, exist_ok=True)
        self._store = sqlite3.connect(cache_root() / f"{name}-{digest}.sqlite", timeout=600, isolation_level=None)
        # Each row is saved at once, and waiting for the disk would take longer than the parse.
        self._store.execute("PRAGMA synchronous = OFF")
        self._store.execute("CREATE TABLE IF NOT EXISTS parses (key TEXT PRIMARY KEY, parse TEXT)")

    def get(self, conversation: Conversation, parse: Callable[[Conversation], Any]) -> Any:
        if (kept := self._find(_key(conversation))) is None:
            kept = self.keep(conversation, parse(conversation))
        return json.loads(kept)

    def keep(self, conversation: Conversation, value: Any) -> str:
        kept = json.dumps(value)
        self._store.execute("INSERT OR REPLACE INTO parses VALUES (?, ?)", [_key(conversation), kept])
        return kept

    def missing(self, conversations: Iterable[Conversation]) -> list[Conversation]:
        distinct = {_key(conversation): conversation for conversation in conversations}
        return [conversation for key, conversation in distinct.items() if self._find(key) is None]

    def _find(self, key: str) -> str | None:
        row = self._store.execute("SELECT parse FROM parses WHERE key = ?", [key]).fetchone()
        return row and row[0]


def _key(conversation: Conversation) -> str:
    """Times count too: the rules treat a recording and a chat differently."""
    return hashlib.sha256(json.dumps([u.to_dict() for u in conversation.utterances]).encode()).hexdigest()[:24]
