"""AWS Transcribe's JSON: words in one list, and who spoke them in another, joined by time."""

from collections.abc import Iterator

from tellback.conversation import Conversation, Utterance
from tellback.readers.source import Source
from tellback.readers.transcribers import as_seconds, nested, sentences


def recognises(source: Source) -> bool:
    return nested(source.json, "results", "transcripts") is not None


def read(source: Source) -> Iterator[Conversation]:
    results = source.json["results"]
    labels = results.get("speaker_labels") or {}
    segments = (labels[0] if isinstance(labels, list) else labels).get("segments") or ()
    speaker_at = {as_seconds(i["start_time"]): s["speaker_label"] for s in segments for i in s.get("items", ())}
    for channel in nested(results, "channel_labels", "channels") or ():
        timed = (item["start_time"] for item in channel["items"] if "start_time" in item)
        speaker_at = {as_seconds(time): channel["channel_label"] for time in timed} | speaker_at
    words: list[Utterance] = []
    for item in results.get("items") or ():
        content, start = item["alternatives"][0]["content"], as_seconds(item.get("start_time"))
        if item.get("type") == "punctuation" and words:
            words[-1].text += content
        else:
            speaker = item.get("speaker_label") or item.get("channel_label") or speaker_at.get(start)
            words.append(Utterance(speaker, content, start, as_seconds(item.get("end_time"))))
    yield source.conversation(sentences(words) or [Utterance(None, t["transcript"]) for t in results["transcripts"]])
