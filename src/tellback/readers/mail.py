"""E-mail: one message or an mbox of them, with a conversation for each thread."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tellback.conversation import Conversation, Utterance
from tellback.readers.dates import find_day
from tellback.readers.mail_html import html_text
from tellback.readers.mail_quotes import History, display_name, unfold
from tellback.readers.source import Source
from tellback.readers.turns import link_replies

if TYPE_CHECKING:
    from email.message import EmailMessage

_HEADER = re.compile(r"([A-Za-z][\w-]{1,60}):")
_ENVELOPE = re.compile(rb"^From \S++ [^\n]{0,60}\d\d:\d\d[^\n]{0,40}\n(?=[\w-]++:)", re.MULTILINE)
_REPLY_PREFIXES = re.compile(r"(?:(?:re|fwd?|aw|wg|sv|tr|rv)\s?:\s*+)*+", re.IGNORECASE)
_LONGEST_HEADER = 2000


@dataclass(slots=True)
class _Mail:
    id: str | None
    ancestors: list[str]
    subject: str
    moment: datetime.datetime | None
    said: Utterance
    quoted: list[Utterance]


def recognises(source: Source) -> bool:
    opening = source.text.lstrip()[:65_536].partition("\n\n")[0].split("\n")
    names = {header[1].lower() for line in opening if (header := _HEADER.match(line))}
    opens_so = opening[0].startswith("From ") or _HEADER.match(opening[0]) is not None
    return opens_so and "from" in names and bool(names & {"subject", "message-id", "mime-version", "to"})


def read(source: Source) -> Iterator[Conversation]:
    # Each part of a message declares its own encoding, unless an editor has saved the whole file again.
    is_resaved = source.encoding.lower().startswith(("utf-16", "utf-32", "utf-8-sig"))
    data = source.text.encode() if is_resaved else source.data
    data = b"\n".join(line.rstrip() for line in data.splitlines())
    mails = [_parse(source, raw.lstrip()) for raw in _ENVELOPE.split(data.lstrip()) if raw.strip()]
    if all(mail.moment for mail in mails):
        mails.sort(key=lambda mail: mail.moment.timestamp() if mail.moment else 0)
    threads = _threads(mails)
    for number, thread in enumerate(threads, 1):
        conversation = source.conversation(_utterances(thread), title=thread[0].subject or None)
        conversation.id += f"-{number}" * (len(threads) > 1)
        yield conversation


def _parse(source: Source, raw: bytes) -> _Mail:
    from email import message_from_bytes, policy

    # The standard parser's time grows with the square of a header's length.
    bounded = policy.default.clone(
        header_factory=lambda name, value: policy.default.header_factory(name, value[:_LONGEST_HEADER])
    )
    message = message_from_bytes(raw, policy=bounded)
    headers = {name.lower(): value for name, value in message.raw_items()}
    said, *quoted = unfold(_body(source, message))
    said.speaker = display_name(str(message["from"] or ""))
    moment = message["date"].datetime if message["date"] else None
    said.sent = moment.isoformat() if moment else find_day(headers.get("sent") or headers.get("date") or "")
    subject = str(message["subject"] or "")
    ids = re.compile(r"<[^<>]++>").findall
    ancestors = ids(f"{headers.get('references', '')} {headers.get('in-reply-to', '')}")
    own = next(iter(ids(headers.get("message-id", ""))), None)
    return _Mail(own, ancestors, _REPLY_PREFIXES.sub("", subject, count=1).strip(), moment, said, quoted)


def _body(source: Source, message: "EmailMessage") -> str:
    parts = (message.get_body((kind,)) for kind in ("plain", "html"))
    for part in (part for part in parts if part is not None):
        payload = part.get_payload(decode=True)
        assert isinstance(payload, bytes)
        try:
            text = payload.decode(part.get_content_charset() or "utf-8")
        except (UnicodeError, LookupError):
            text = Source(source.name, payload, source.options).text
        if text.strip():
            return html_text(text) if part.get_content_subtype() == "html" else text
    return ""


def _threads(mails: list[_Mail]) -> list[list[_Mail]]:
    """Messages go with those that they refer to or, if they refer to none here, with their subject."""
    threads = defaultdict(list)
    thread_of: dict[str, str] = {}
    seen = set()
    for mail in mails:
        if mail.id is None or mail.id not in seen:
            seen.add(mail.id)
            key = next((thread_of[id] for id in mail.ancestors if id in thread_of), mail.subject.casefold())
            thread_of.update(dict.fromkeys([*mail.ancestors, *filter(None, [mail.id])], key))
            threads[key].append(mail)
    return list(threads.values())


def _utterances(thread: list[_Mail]) -> list[Utterance]:
    history = History(mail.said.text for mail in thread)
    entries: list[tuple[str | None, str | None, Utterance]] = []
    for mail in thread:
        entries += [(None, None, earlier) for earlier in reversed(mail.quoted) if history.add(earlier.text)]
        entries.append((mail.id, mail.ancestors[-1] if mail.ancestors else None, mail.said))
    return link_replies(entries)
