"""What the readers of speech-to-text JSON share."""

from collections.abc import Iterable
from typing import Any

from tellback.conversation import Utterance
from tellback.readers.times import seconds
from tellback.readers.turns import ends_sentence

_LONGEST_SENTENCE = 300


def sentences(words: Iterable[Utterance]) -> list[Utterance]:
    joined: list[Utterance] = []
    for word in words:
        last = joined[-1] if joined else None
        if last and word.speaker in (last.speaker, None) and not _is_complete(last.text):
            last.text, last.end = f"{last.text} {word.text}", word.end
        else:
            joined.append(word)
    return joined


def _is_complete(text: str) -> bool:
    return ends_sentence(text) or len(text) > _LONGEST_SENTENCE


def speaker_name(label: Any) -> str | None:
    if isinstance(label, float) or str(label).isdigit():
        return f"Speaker {int(label)}"
    return None if label is None else str(label)


def as_seconds(value: Any, *, per_second: int = 1) -> float | None:
    if isinstance(value, str) and ":" in value:
        return seconds(value)
    return None if value is None else float(value) / per_second


def nested(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
