"""The conversations that are timed, all from validation splits."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import click

from tellback import Conversation
from tellback.research.corpora import load_split

HOUR_WORDS = 9400
corpora_option = click.option("--corpora", type=click.Path(exists=True, path_type=Path), default="corpora")


def validation(corpora: Path, corpus: str) -> list[Conversation]:
    return [Conversation.from_dict(record) for record in load_split(corpora, f"{corpus}/validation")]


def count_words(conversation: Conversation) -> int:
    return sum(len(utterance.text.split()) for utterance in conversation.utterances)


def stretches(conversations: Iterable[Conversation], words: int) -> Iterator[Conversation]:
    """The conversations end to end on one clock, cut into stretches of exactly that many words."""
    spoken, room, clock = [], words, 0.0
    for conversation in conversations:
        for utterance in conversation.utterances:
            kept = utterance.text.split()[:room]
            times = {name: clock + time for name in ("start", "end") if (time := getattr(utterance, name)) is not None}
            spoken.append(replace(utterance, text=" ".join(kept), **times))
            if not (room := room - len(kept)):
                yield Conversation(conversation.id, spoken)
                spoken, room = [], words
        clock += max(utterance.end or 0 for utterance in conversation.utterances)


def chats(corpora: Path) -> list[Conversation]:
    return validation(corpora, "samsum")[:200]


def one_chat(corpora: Path) -> list[Conversation]:
    """One of about the mean length."""
    return [sorted(chats(corpora), key=lambda chat: sum(len(u.text) for u in chat.utterances))[130]]


def hour(corpora: Path) -> list[Conversation]:
    """From ICSI, since none of AMI's validation meetings is so long."""
    long_enough = (meeting for meeting in validation(corpora, "icsi") if count_words(meeting) >= HOUR_WORDS)
    return [next(stretches(long_enough, HOUR_WORDS))]


def ten_hours(corpora: Path) -> list[Conversation]:
    return [next(stretches(validation(corpora, "ami"), 10 * HOUR_WORDS))]
