"""Parting what a message's sender wrote from the earlier messages that it quotes."""

import re
from collections.abc import Iterable

from tellback.conversation import Utterance
from tellback.readers.dates import find_day
from tellback.readers.times import CLOCK, moment

_ATTRIBUTION = re.compile(
    r"(?:On|Am|Le|El|Il|Op|Em|Den) (?P<when>.{0,60}\d(?:\s?[AaPp]\.?\s?[Mm]\b\.?| Uhr)?(?: [+-]\d{4})?)[,\s]+"
    r"(?:(?:schrieb|schreef|skrev) (?P<after>.{1,200}?)"
    r"|(?P<before>[^\s<].{0,200}?),? ?(?:wrote|a écrit|escribió|ha scritto|escreveu)) ?:"
    r"|(?P<alone>[^:]{1,100}?) (?:wrote|writes):"
)
_RULE = re.compile(r"-{2,20} ?[^\W\d][\w éü]{8,40} ?-{2,20}|_{10,}|Begin forwarded message:")
_FIELD = re.compile(
    r"\*?(?:(?P<sender>From|Von|De|Van|Da)|(?P<when>Sent|Date|Gesendet|Datum|Envoyé|Enviado(?: el)?|Verzonden)"
    r"|To|Cc|Subject|Reply-To|Importance|An|Betreff|À|Objet|Para|Asunto|Aan|Onderwerp) ?:\*?(?:\s++|$)"
)
_DEVICE = re.compile(r"Sent from my \w+(?: \w+)?\.?|Get Outlook for \w+.*|Sent from (?:Mail|Outlook) for \w+.*")
_QUOTE_MARKS = re.compile(r"(?: {0,3}> ?)*+")
_LONGEST_SIGNATURE = 8
_MOSTLY = 0.7


def unfold(body: str) -> list[Utterance]:
    """The sender's own words, then each quoted message, newest first, with its author and time where they are given."""
    marked = [_depth_and_text(line) for line in body.splitlines()]
    messages: list[tuple[Utterance, list[str]]] = [(Utterance(None, ""), [])]
    at_depth = {0: messages[0]}
    number = 0
    while number < len(marked):
        depth, text = marked[number]
        if introduction := _introduction(marked, number):
            quoted, number = introduction
            depth = next((d for d, line in marked[number : number + 4] if line), depth)
            messages.append((quoted, []))
            at_depth[depth] = messages[-1]
            continue
        if depth not in at_depth:
            messages.append(at_depth.setdefault(depth, (Utterance(None, ""), [])))
        at_depth[depth][1].append(text)
        number += 1
    for message, lines in messages:
        message.text = _without_signature(lines)
    return [message for message, _ in messages]


def _depth_and_text(line: str) -> tuple[int, str]:
    # An mbox escapes a line that opens with `From ` in the way that quotations are marked.
    marks = _QUOTE_MARKS.match(line.removeprefix(">") if line.startswith(">From ") else line)
    assert marks
    return marks[0].count(">"), marks.string[marks.end() :].rstrip()


def _introduction(marked: list[tuple[int, str]], number: int) -> tuple[Utterance, int] | None:
    """The author and time that introduce a quoted message at this line, and the line after them."""
    depth, text = marked[number]
    for length in (1, 2, 3) if text else ():
        joined = " ".join(line for _, line in marked[number : number + length])
        if joined.endswith(":") and len(joined) < 300 and (said := _ATTRIBUTION.fullmatch(joined)):
            is_quoted = any(d > depth for d, _ in marked[number + length : number + length + 3])
            if said["when"] or (length == 1 and is_quoted):
                name = said["after"] or said["before"] or said["alone"]
                return Utterance(display_name(name), "", sent=_sent(said["when"] or "")), number + length
    end = number
    if _RULE.fullmatch(text):
        end += 1 + (end + 1 < len(marked) and not marked[end + 1][1])
    quoted, first = Utterance(None, ""), end
    while end < min(len(marked), first + 10) and (field := _FIELD.match(marked[end][1])):
        value = marked[end][1][field.end() :][:300]
        quoted.speaker = display_name(value) if field["sender"] else quoted.speaker
        quoted.sent = _sent(value) if field["when"] else quoted.sent
        end += 1
    # `From: Leeds` above `To: York` is somebody's itinerary.
    return (quoted, end) if quoted.speaker and end - first >= (2 if first > number else 3) else None


def display_name(sender: str) -> str | None:
    """`Ann Lee` from `"Ann Lee" <ann@example.org>`, or the address where there is no name."""
    name, _, address = sender.replace("[mailto:", "<").partition("<")
    if commented := re.fullmatch(r"\S+@\S+ \((.+)\)", name):
        return commented[1]
    return name.strip(" \"'*,") or address.strip(" <>]") or None


def _sent(when: str) -> str | None:
    day, clock = find_day(when), re.search(CLOCK, when)
    return moment(day, clock[0]) if day and clock else day


def _without_signature(lines: list[str]) -> str:
    lines = "\n".join(line for line in lines if not _DEVICE.fullmatch(line)).strip().split("\n")
    if "--" in lines[-_LONGEST_SIGNATURE:] and lines[0] != "--":
        lines = lines[: len(lines) - 1 - lines[::-1].index("--")]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


class History:
    """The wording of a thread so far, which tells a quotation of it from a message that only a quotation preserves."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._phrases = {phrase for text in texts for length in (1, 2, 3) for phrase in _phrases(text, length)}

    def add(self, text: str) -> bool:
        """Take in a quoted text, and say whether it was new. Rewrapping and trimming do not make it so."""
        phrases = _phrases(text, 3) or _phrases(text, 2) or _phrases(text, 1)
        if sum(phrase in self._phrases for phrase in phrases) >= _MOSTLY * len(phrases):
            return False
        self._phrases.update(phrase for length in (1, 2, 3) for phrase in _phrases(text, length))
        return True


def _phrases(text: str, length: int) -> list[int]:
    lines = (re.findall(r"[^\W_]+", paragraph.casefold()) for paragraph in text.split("\n\n"))
    return [hash(phrase) for words in lines for phrase in zip(*(words[n:] for n in range(length)), strict=False)]
