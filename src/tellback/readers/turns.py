"""Putting utterances together from the pieces that files hold them in."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from tellback.conversation import Utterance

_SENTENCE_ENDS = tuple(".?!…。？！")
_LONGEST_PAUSE = 2.0
_LONGEST_JOINED = 300


@dataclass(slots=True)
class Turn:
    """An utterance whose lines are still being collected."""

    speaker: str | None
    lines: list[str] = field(default_factory=list)
    start: float | None = None
    end: float | None = None
    sent: str | None = None

    def utterance(self, *, separator: str = "\n") -> Utterance:
        return Utterance(self.speaker, separator.join(self.lines).strip(), self.start, self.end, self.sent)


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)*_ ").endswith(_SENTENCE_ENDS)


def join_fragments(fragments: Iterable[Utterance]) -> list[Utterance]:
    """Rejoin the sentences that captioning cut to fit a screen, so that evidence is not half a sentence."""
    joined: list[Utterance] = []
    for fragment in fragments:
        if joined and _continues(joined[-1], fragment):
            joined[-1].text += f" {fragment.text}"
            joined[-1].end = fragment.end
        elif fragment.text:
            joined.append(fragment)
    return joined


def _continues(previous: Utterance, fragment: Utterance) -> bool:
    return (
        previous.speaker == fragment.speaker
        and 0 < len(fragment.text) <= _LONGEST_JOINED - len(previous.text)
        and not ends_sentence(previous.text)
        and (previous.end is None or fragment.start is None or fragment.start - previous.end <= _LONGEST_PAUSE)
    )


def link_replies(messages: Iterable[tuple[Hashable, Hashable, Utterance]]) -> list[Utterance]:
    """The utterances of (id, id replied to, utterance), with `reply_to` set where the earlier message is there."""
    utterances: list[Utterance] = []
    index_of: dict[Hashable, int] = {}
    for key, parent, utterance in messages:
        utterance.reply_to = index_of.get(parent)
        if key is not None:
            index_of[key] = len(utterances)
        utterances.append(utterance)
    return utterances


def keep(utterances: list[Utterance], wanted: Iterable[object]) -> list[Utterance]:
    """The utterances whose entry in `wanted` is true, their replies still pointing at the right ones."""
    entries = enumerate(zip(utterances, wanted, strict=True))
    return link_replies((index, u.reply_to, u) for index, (u, is_wanted) in entries if is_wanted)
