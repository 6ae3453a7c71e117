"""WebVTT and SRT captions: Zoom, Teams, Webex, YouTube, and the cues of an old Teams document."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tellback.conversation import Conversation, Utterance
from tellback.readers.labels import find_speakers, looks_like_name, split_label
from tellback.readers.preamble import under_preamble
from tellback.readers.source import Source
from tellback.readers.times import seconds
from tellback.readers.turns import Turn, ends_sentence, join_fragments

_STAMP = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,7}))?"
_TIMING = re.compile(rf"\s*+{_STAMP}\s*+(?:-->|[–—-]>)\s*+{_STAMP}(?:\s++\w+:\S++)*+$")
_DAMAGED_TIMING = re.compile(r"\d\d?:\d\d[:.][\d:.,]*+\s*+--?>?[\d:.,\s]*+$")
_METADATA = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?\s([^<>]{0,200})>")
_TAG = re.compile(
    r"</?(?:[bciuv]|font|lang|ruby|rt|span)(?:[\s.][^<>]{0,200})?>|<[\d:.]{5,14}>|\{\\[^{}]{1,80}\}", re.I
)
_WEBEX_ID = re.compile(r'\d+ ["“](.+)["”] \(\d+\)')
_CHANGE_OF_SPEAKER = re.compile(r"(?:>>+|-(?= ))\s*")


@dataclass(slots=True)
class _Cue:
    id: str
    start: float
    end: float
    lines: list[str]


def recognises(source: Source) -> bool:
    return source.head[0].startswith("WEBVTT") or any(map(_TIMING.match, source.head[:20]))


def read(source: Source) -> Iterator[Conversation]:
    is_double_spaced = not any(source.lines[1::2])
    lines = source.lines[::2] if is_double_spaced else source.lines
    first = next((number for number, line in enumerate(lines) if _TIMING.match(line)), None)
    if first is None:
        raise source.error("it holds no caption with a start and an end time. Download the transcript again.")
    if first and lines[first - 1] and not lines[first - 1].startswith("WEBVTT"):
        first -= 1  # the cue's id
    cues = _parse(source, lines[first:])
    _drop_rolled_lines(cues)
    is_vtt = any(line.lstrip().startswith("WEBVTT") for line in lines[:first])
    if not is_vtt and not cues[0].id.isdigit():
        _mark_name_lines(cues)
    voiced = any(_WEBEX_ID.fullmatch(cue.id) or any(map(_VOICE.search, cue.lines)) for cue in cues)
    fragments = _by_voice(cues) if voiced else _by_label(cues)
    yield under_preamble(source, [] if is_vtt else lines[:first], join_fragments(fragments))


def _parse(source: Source, lines: list[str]) -> list[_Cue]:
    import webvtt

    for line in lines:
        timing = _TIMING.match(line)
        if _DAMAGED_TIMING.match(line) and (not timing or (timing[4] and not timing[8])):
            raise source.error(f'the caption time "{line[:60]}" is cut off or damaged. Correct or remove that line.')
    captions = webvtt.from_string("\n".join(["WEBVTT", "", *_as_webvtt(lines)])).captions
    if len(captions) < sum(_TIMING.match(line) is not None for line in lines):
        raise source.error("a caption has a time with more than 59 minutes or seconds in it. Correct that line.")
    return [_Cue((c.identifier or "").strip(), seconds(c.start), seconds(c.end), c.lines) for c in captions]


def _as_webvtt(lines: list[str]) -> Iterator[str]:
    """The lines as strict WebVTT, whose parsers pass over anything else without a word."""
    timings = [*map(_TIMING.match, lines), None, None]
    following = [*lines[1:], ""]
    is_numbered = lines[0].strip().isdigit()
    for number, line in enumerate(lines):
        if timing := timings[number]:
            yield f"{_stamp(*timing.groups()[:4])} --> {_stamp(*timing.groups()[4:])}"
        elif not line:
            if timings[number + 1] or timings[number + 2] or _METADATA.match(following[number]):
                yield ""
        elif is_numbered and line.strip().isdigit() and timings[number + 1]:
            yield from ("", line)
        else:
            yield line.replace("-->", "--&gt;")


def _stamp(hours: str | None, minutes: str, whole: str, fraction: str | None) -> str:
    # Old Teams files pad nothing: 0:0:3.70 is 3 seconds and 70 milliseconds.
    unpadded = hours is not None and len(hours) == 1 and (len(minutes) == 1 or len(whole) == 1 or hours == "0")
    milliseconds = (fraction or "").rjust(3, "0") if unpadded else (fraction or "").ljust(3, "0")
    return f"{int(hours or 0)}:{minutes}:{whole}.{milliseconds[:3]}"


def _text(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup)).strip()


def _drop_rolled_lines(cues: list[_Cue]) -> None:
    """Rolling captions show each line again above the next. Keep its first showing."""
    shown = [[_text(line) for line in cue.lines] for cue in cues]
    rolled = [bool(before and now and before[-1] == now[0]) for before, now in pairwise([[], *shown])]
    stacked = [is_rolled for is_rolled, lines in zip(rolled, shown, strict=True) if len(lines) > 1]
    is_rolling = 2 * sum(stacked) > len(stacked) or any("<c>" in line for cue in cues for line in cue.lines)
    if is_rolling:
        for cue, is_rolled, before, now in zip(cues, rolled, [[], *shown], shown, strict=False):
            repeated = 2 if len(now) > 2 and before[-2:] == now[:2] else int(is_rolled)
            cue.lines = cue.lines[repeated:]


def _mark_name_lines(cues: list[_Cue]) -> None:
    """An old Teams document has the speaker alone on the first line of each cue."""
    named = [cue for cue in cues if len(cue.lines) > 1]
    if 2 * sum(looks_like_name(cue.lines[0]) and ":" not in cue.lines[0] for cue in named) > len(named):
        for cue in named:
            cue.lines[0] = f"<v {html.escape(cue.lines[0])}>"


def _by_voice(cues: list[_Cue]) -> Iterator[Utterance]:
    for cue in cues:
        webex = _WEBEX_ID.fullmatch(cue.id)
        parts = [webex[1] if webex else "", *_VOICE.split(" ".join(cue.lines))]
        for name, speech in zip(parts[::2], parts[1::2], strict=True):
            yield Utterance(html.unescape(name).strip() or None, _text(speech), cue.start, cue.end)


def _by_label(cues: list[_Cue]) -> Iterator[Utterance]:
    cue_lines = [(cue, [_text(line) for line in cue.lines]) for cue in cues if cue.lines]
    labels = [split_label(_without_dash(lines[0]))[0] for _, lines in cue_lines]
    # Zoom names the speaker of every cue it can; subtitles name one only when the speaker changes.
    names_every_cue = sum(label is not None for label in labels) > 0.75 * len(labels)
    speakers = find_speakers(labels, marked=filter(None, labels) if names_every_cue else ())
    speaker, previous = None, ""
    for cue, lines in cue_lines:
        if names_every_cue and ends_sentence(previous):
            speaker = None
        turns = [Turn(speaker, [], cue.start, cue.end)]
        for line in lines:
            previous = _without_dash(line)
            label, speech = split_label(previous)
            if label and (label in speakers or (previous != line and looks_like_name(label))):
                turns.append(Turn(label, [speech], cue.start, cue.end))
            elif line.startswith(">>"):
                turns.append(Turn(None, [previous], cue.start, cue.end))
            else:
                turns[-1].lines.append(previous)
        speaker = turns[-1].speaker
        yield from (turn.utterance(separator=" ") for turn in turns)


def _without_dash(line: str) -> str:
    return line[mark.end() :] if (mark := _CHANGE_OF_SPEAKER.match(line)) else line
