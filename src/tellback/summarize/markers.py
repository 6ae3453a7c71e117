"""Tasks and decisions that a participant marked as such, kept as written."""

import re
from collections.abc import Iterator

from tellback.conversation import Conversation
from tellback.minutes import Action, Item
from tellback.summarize.cast import Roster

_MARKER = re.compile(
    r"(?:(?<!\S)(?i:#(action|agreed))\b:?|\b(ACTION(?: ITEM)?|AGREED|DECISION|RESOLVED|RESOLUTION) ?:"
    r"|\[(ACTION|AGREED)\]|^(Action(?: [Ii]tem)?|Resolved|Decision):)[ \t]*(?=\S)",
    re.MULTILINE,
)
_OWNER = re.compile(r"@?([^\s,:]+(?: [A-Z][^\s,:]*)?)(?:([,:]| to | will | - )| )")


def marked_items(conversation: Conversation, roster: Roster) -> Iterator[Item]:
    """An `Action` for each marked task and a plain `Item` for each marked decision."""
    known = {form.lower(): speaker for form, speaker in roster.speakers.items()}
    for index, utterance in enumerate(conversation.utterances):
        markers = list(_MARKER.finditer(utterance.text))
        for marker, stop in zip(markers, [*(later.start() for later in markers[1:]), None], strict=False):
            text = utterance.text[marker.end() : stop].partition("\n")[0].strip()
            if text and marker[marker.lastindex or 0].lower().startswith("action"):
                yield Action(text, [index], quoted=True, owner=_owner(text, utterance.speaker, known))
            elif text:
                yield Item(text, [index], quoted=True)


def _owner(text: str, speaker: str | None, known: dict[str, str]) -> str | None:
    if re.match(r"(?:I|me)(?:['’]ll| will| to) ", text):
        return speaker
    if not (opening := _OWNER.match(text)):
        return None
    name = opening[1]
    assigned = opening[2] is not None and name.lower() not in ("need", "try", "talk", "reply", "write", "move", "we")
    return known.get(name.lower()) or (name if assigned else None)
