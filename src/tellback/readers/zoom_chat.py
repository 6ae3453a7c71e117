"""Zoom's chat, as the cloud recording keeps it and as the app saves it."""

import re
from collections.abc import Iterator

from tellback.conversation import Conversation, Utterance
from tellback.readers.preamble import under_preamble
from tellback.readers.source import Source
from tellback.readers.times import count_from_first, moment, seconds
from tellback.readers.turns import Turn

_TIME = r"(?:(?P<day>\d{4}-\d\d-\d\d) )?(?P<time>\d\d?:\d\d(?::\d\d)?(?:\s[AP]M)?)"
_SAVED = re.compile(rf"{_TIME}\s{{1,4}}(?:From|Von|De|Da|Van)\s{{1,2}}(?P<name>[^:\t]{{1,200}}):(?:\s++|$)")
_CLOUD = re.compile(rf"{_TIME}(?:\t| {{2,8}})(?P<name>[^\t]{{1,100}}?):(?:\t| {{2,8}}|$)")
_RECIPIENT = re.compile(r"\s(?:[Tt]o|an|à|a|aan|para)\s(?!.*\s(?:[Tt]o|an|à|a|aan|para)\s).*")
_QUOTED = r"[\"“„«](?P<quoted>.{0,200}?)[\"”“»]"
_REACTION = re.compile(
    rf"(?:Reacted to|Se ha reaccionado a|A réagi à|Reagiu a|Hat auf) {_QUOTED} (?:with|con|avec|com|mit) \S{{1,40}}"
    r"(?: reagiert)?|Removed an? \S{1,40} reaction from .*|Reacted to a message with \S{1,40}",
    re.DOTALL,
)
_REPLY = re.compile(
    rf"(?:Replying to|Respondiendo a|Répondre à|Respondendo a|Antwort auf|Antworten auf) {_QUOTED}:? *(?:\n|$)",
    re.DOTALL,
)
_QUOTED_LENGTH = 15


def recognises(source: Source) -> bool:
    return any(map(_header, source.head[:5]))


def read(source: Source) -> Iterator[Conversation]:
    preamble: list[str] = []
    turns: list[Turn] = []
    is_saved = False
    for line in source.lines:
        if header := _header(line):
            is_saved = header.re is _SAVED
            name = _RECIPIENT.sub("", header["name"]) if is_saved else header["name"]
            turns.append(turn := Turn(name, [line[header.end() :]]))
            if header["day"]:
                turn.sent = moment(header["day"], header["time"])
            else:
                turn.start = seconds(header["time"], time_of_day=is_saved)
        else:
            (turns[-1].lines if turns else preamble).append(line.strip())
    utterances = _without_notices([turn.utterance() for turn in turns])
    if is_saved:
        count_from_first(utterances)
    yield under_preamble(source, preamble, utterances)


def _header(line: str) -> re.Match[str] | None:
    return _SAVED.match(line) or _CLOUD.match(line)


def _without_notices(messages: list[Utterance]) -> list[Utterance]:
    """Drop reactions, and turn `Replying to "…"` into a link to the message that opens with those words."""
    utterances: list[Utterance] = []
    by_opening: dict[str, int] = {}
    for message in messages:
        if _REACTION.fullmatch(message.text):
            continue
        if reply := _REPLY.match(message.text):
            message.text = message.text[reply.end() :].strip()
            message.reply_to = by_opening.get(_opening(reply["quoted"]))
        by_opening[_opening(message.text)] = len(utterances)
        utterances.append(message)
    return utterances


def _opening(text: str) -> str:
    return " ".join(text[:100].split())[:_QUOTED_LENGTH].rstrip(".… ")
