"""The JSON of Whisper, WhisperX, whisper.cpp and the transformers pipeline."""

from collections.abc import Iterator
from typing import Any

from tellback.conversation import Conversation, Utterance
from tellback.readers.source import Source
from tellback.readers.transcribers import as_seconds, nested, speaker_name
from tellback.readers.turns import join_fragments


def recognises(source: Source) -> bool:
    return any(isinstance(nested(source.json, key), list) for key in ("segments", "transcription", "chunks"))


def read(source: Source) -> Iterator[Conversation]:
    segments = source.json.get("segments") or source.json.get("transcription") or source.json.get("chunks") or ()
    utterances = [_segment(segment) for segment in segments] or [Utterance(None, source.json["text"])]
    yield source.conversation(join_fragments(u for u in utterances if u.text != "[BLANK_AUDIO]"))


def _segment(segment: Any) -> Utterance:
    if "offsets" in segment:  # whisper.cpp
        start, end = (as_seconds(segment["offsets"][edge], per_second=1000) for edge in ("from", "to"))
    else:
        start, end = map(as_seconds, segment.get("timestamp") or (segment.get("start"), segment.get("end")))
    return Utterance(speaker_name(segment.get("speaker")), (segment["text"] or "").strip(), start, end)
