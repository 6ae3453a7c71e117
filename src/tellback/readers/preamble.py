"""What stands above and around a transcript: its title, its date, notices and another program's summary."""

import re
from collections.abc import Sequence

from tellback.conversation import Conversation, Utterance
from tellback.readers.dates import find_day
from tellback.readers.labels import is_field, looks_like_name, split_label
from tellback.readers.source import Source
from tellback.readers.times import CLOCK
from tellback.readers.turns import ends_sentence

_TRANSCRIPT_HEADING = re.compile(r"(?:(?:full|meeting|raw|call) )?transcript(?:ion)?", re.IGNORECASE)
_SUMMARY_HEADING = re.compile(
    r"(?:(?:meeting|ai|quick|executive|suggested|key) )?"
    r"(?:summary(?: keywords)?|notes|overview|recap|takeaways|highlights|action items|next steps)",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"[^:?!]{1,100}(?<!\bI)(?<!\b[Ww]e) (?:started|stopped) transcription"
    r"|(?!(?:I|We|He|She|They) )(?P<name>[^:?!]{1,100}) (?:(?:joined|left) the meeting|(?:started|stopped) recording)"
    rf"|(?:Transcription|Meeting) ended after {CLOCK}\W*"
    r"|This editable transcript was computer generated.*"
    r"|Transcribed by (?:https?://)?\S+"
    r"|AI-generated content may be incorrect\.?"
)
_MEASURES = re.compile(rf"(?:[\d\W]|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|{CLOCK}|(?<=\d)[hms]\b)++", re.IGNORECASE)
_TITLE_SUFFIX = re.compile(r"(?: [-–] Transcript|-\d{8}_\d{6}\w*-Meeting (?:Recording|Transcript))$")
_LONGEST_HEADING = 200
LONGEST_TITLE_BLOCK = 20


def is_notice(line: str) -> bool:
    """Whether a meeting program wrote this line."""
    notice = _NOTICE.fullmatch(line.replace("*", "").strip("_# ")) if len(line) < _LONGEST_HEADING else None
    return notice is not None and (not notice["name"] or looks_like_name(notice["name"]))


def is_meet_title(line: str) -> bool:
    return line.endswith((" - Transcript", " – Transcript"))


def is_summary_heading(line: str) -> bool:
    return _SUMMARY_HEADING.fullmatch(_bare(line)) is not None


def end_of_summary(lines: Sequence[str]) -> int:
    """The number of lines to pass over where a summary comes first and a `Transcript` heading follows it."""
    summarized = False
    for number, line in enumerate(lines):
        if summarized and (_TRANSCRIPT_HEADING.fullmatch(_bare(line)) or is_meet_title(line)):
            return number + 1 if any(lines[number + 1 :]) else 0
        summarized = summarized or is_summary_heading(line)
    return 0


def under_preamble(source: Source, preamble: Sequence[str], utterances: list[Utterance]) -> Conversation:
    """The conversation, with the title and date that the lines above it give. Any prose among them is reported."""
    lines = [line.strip("#*_=- \t") for line in preamble if not is_notice(line)]
    lines = [" ".join(line.split()) for line in lines if line]
    prose = [line for line in lines if ends_sentence(line) or len(line) > _LONGEST_HEADING]
    if prose := prose or lines[LONGEST_TITLE_BLOCK:]:
        source.notify(f'left out what stands above the transcript, which is not speech: "{prose[0][:60]}…"')
    headings = [
        line for line in lines[:LONGEST_TITLE_BLOCK] if len(line) <= _LONGEST_HEADING and not ends_sentence(line)
    ]
    dated = sorted((line for line in headings if _may_give_day(line)), key=lambda line: "date" not in line.lower())
    title = next(filter(None, map(_title, headings[:3])), None)
    return source.conversation(utterances, title=title, date=find_day(*dated))


def _may_give_day(line: str) -> bool:
    label = (split_label(line)[0] or "").lower()
    return not is_field(label) or any(word in label for word in ("date", "when", "time", "recorded", "title"))


def _title(line: str) -> str | None:
    label, rest = split_label(line)
    if label and is_field(label):
        return rest if label.lower() in ("title", "meeting", "meeting title", "subject", "topic") else None
    title = _TITLE_SUFFIX.sub("", line)
    is_date = find_day(title) and len(re.findall(r"[^\W\d]{3,}", _MEASURES.sub(" ", title))) <= 1
    return None if is_date or _MEASURES.fullmatch(title) or is_field(_bare(title)) else title


def _bare(line: str) -> str:
    return " ".join(re.findall(r"\w+", line.replace("_", " "))) if len(line) < 40 else ""
