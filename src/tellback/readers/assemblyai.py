"""AssemblyAI's JSON, whose times are in milliseconds."""

from collections.abc import Iterator
from typing import Any

from tellback.conversation import Conversation, Utterance
from tellback.readers.source import Source
from tellback.readers.transcribers import as_seconds, sentences, speaker_name


def recognises(source: Source) -> bool:
    job = source.json
    if not isinstance(job, dict):
        return False
    first = job["utterances"][0] if isinstance(job.get("utterances"), list) and job["utterances"] else None
    timed_words = isinstance(first, dict) and {"words", "confidence"} <= first.keys()
    return timed_words or {"audio_url", "status"} <= job.keys() or {"text", "words", "confidence"} <= job.keys()


def read(source: Source) -> Iterator[Conversation]:
    job = source.json
    if job.get("status", "completed") != "completed":
        raise source.error(f'the transcription has the status "{job["status"]}". Download it when it is completed.')
    spoken = [_piece(piece) for piece in job.get("utterances") or job.get("words") or ()]
    utterances = spoken if job.get("utterances") else sentences(spoken)
    yield source.conversation(utterances or [Utterance(None, job.get("text") or "")])


def _piece(piece: Any) -> Utterance:
    start, end = (as_seconds(piece.get(edge), per_second=1000) for edge in ("start", "end"))
    return Utterance(speaker_name(piece.get("speaker")), piece["text"], start, end)
