"""What is done to every reader's conversation, so that no reader need do it."""

import math
import re
import unicodedata
from functools import lru_cache

from tellback.conversation import Conversation
from tellback.readers.dates import find_day
from tellback.readers.source import COLOUR_CODE
from tellback.readers.turns import keep

# Control codes, marks that only steer the direction of text, and halves of emoji.
_UNSPOKEN = re.compile(
    COLOUR_CODE.pattern + r"|[\0-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def tidy(conversation: Conversation, name: str) -> Conversation:
    """The conversation without empty messages or invisible characters, and dated by its file's name if need be."""
    for utterance in conversation.utterances:
        utterance.text = _clean(utterance.text)
        utterance.speaker = _clean_name(utterance.speaker)
        if not math.isfinite((utterance.start or 0) + (utterance.end or 0)):
            utterance.start = utterance.end = None
    conversation.utterances = keep(conversation.utterances, [u.text for u in conversation.utterances])
    conversation.id, conversation.title = _clean(conversation.id), _clean_name(conversation.title)
    if conversation.date is None and not any(u.sent for u in conversation.utterances):
        conversation.date = find_day(re.split(r"[/\\]", name)[-1])
    return conversation


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", _UNSPOKEN.sub("", text)).replace("\xa0", " ").strip()


@lru_cache(maxsize=1024)
def _clean_name(name: str | None) -> str | None:
    return " ".join(_clean(name or "").split()) or None
