"""Deepgram's JSON. Its words are read, as paragraphs and utterances only repeat them."""

from collections.abc import Iterator
from typing import Any

from tellback.conversation import Conversation, Utterance
from tellback.readers.source import Source
from tellback.readers.transcribers import as_seconds, nested, sentences, speaker_name
from tellback.readers.turns import join_fragments


def recognises(source: Source) -> bool:
    return any(isinstance(nested(source.json, "results", key), list) for key in ("channels", "utterances"))


def read(source: Source) -> Iterator[Conversation]:
    results = source.json["results"]
    channels = [channel["alternatives"][0] for channel in results.get("channels") or ()]
    utterances = []
    for number, channel in enumerate(channels):
        words = [
            Utterance(
                _speaker(word.get("speaker"), number if len(channels) > 1 else None),
                word.get("punctuated_word") or word["word"],
                as_seconds(word.get("start")),
                as_seconds(word.get("end")),
            )
            for word in channel.get("words") or ()
        ]
        utterances += sentences(words)
    if len(channels) > 1:
        utterances.sort(key=lambda utterance: utterance.start or 0)
    given = (
        Utterance(speaker_name(u.get("speaker")), u["transcript"], as_seconds(u.get("start")), as_seconds(u.get("end")))
        for u in results.get("utterances") or ()
    )
    yield source.conversation(
        utterances or join_fragments(given) or [Utterance(None, c["transcript"]) for c in channels]
    )


def _speaker(speaker: Any, channel: int | None) -> str | None:
    """Speakers are numbered afresh in each channel."""
    return ", ".join(filter(None, (None if channel is None else f"Channel {channel}", speaker_name(speaker)))) or None
