"""The text that DDAMS reads and writes: cleaned utterances in, tagged sentences out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from tellback.conversation import Conversation, Utterance

SENTENCE_START, SENTENCE_END = "<t>", "</t>"
SHORTEST_UTTERANCE = 4
# Longer utterances are read in pieces, so that one monologue does not set the padding for all.
LONGEST_UTTERANCE = 80

_FILLERS = (
    "ah|aha|ahem|all right|alright|anyway|aye|basically|blah|cool|eh|ehm|er|erm|exactly|gosh|ha|hah|hey|hm|hmm|"
    "huh|i guess|i mean|i think|kay|kind of|kinda|mhm|mm|mm-hmm|mm-mm|mmm|nah|nope|oh|ok|okay|okey-dokey|ooh|oops|"
    "or something|sort of|sorta|sure|uh|uh-huh|uh-oh|uh-uh|uhm|um|umm|well|whoa|whoops|wow|yeah|yep|yes|you know|"
    "you see|yup"
)
_FILLER = re.compile(rf"(?<![\w'-])(?:{_FILLERS})(?![\w'-])")
_MARKUP = re.compile(r"\{\w+\}|</?\w+/?>")
_SPELLED = re.compile(r"\b(?:[A-Z]_)+|\b(?!I I\b)[A-Z](?:[ _-][A-Z]\b(?!'))+")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:[-'/]\w+)*|[^\w\s]")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")
_NEEDLESS_SPACE = re.compile(r" (?=[.,;:!?%)])|(?<=\() ")


def tokenize(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


def clean_words(text: str) -> list[str]:
    """Lower-case tokens without markup, fillers, one-letter words or stutters, and with "T_V_" as "tv"."""
    text = _SPELLED.sub(lambda match: re.sub(r"[ _-]", "", match[0]), _MARKUP.sub(" ", text))
    tokens = tokenize(_FILLER.sub(" ", text.lower()))
    words = [token for token, _ in groupby(token for token in tokens if len(token) > 1 or not token.isalpha())]
    first = next((index for index, word in enumerate(words) if word not in {",", "."}), len(words))
    return words[first:]


def clean_meeting(conversation: Conversation, *, join_sentences: bool) -> Conversation:
    """The meeting as DDAMS reads it, each text being its tokens with spaces between them.

    With `join_sentences`, each speaker's words are first regrouped into whole sentences.
    """
    utterances = _whole_sentences(conversation.utterances) if join_sentences else conversation.utterances
    cleaned = [
        Utterance(utterance.speaker, " ".join(words[start : start + LONGEST_UTTERANCE]))
        for utterance in utterances
        if len(words := clean_words(utterance.text)) >= SHORTEST_UTTERANCE
        for start in range(0, len(words), LONGEST_UTTERANCE)
    ]
    return Conversation(conversation.id, cleaned)


def _whole_sentences(utterances: Iterable[Utterance]) -> Iterator[Utterance]:
    """Sentences in the order in which they began, however others interrupted them."""
    sentences: list[tuple[str | None, list[str]]] = []
    unfinished: dict[str | None, list[str]] = {}
    for utterance in utterances:
        for piece in split_sentences(utterance.text):
            if utterance.speaker not in unfinished:
                sentences.append((utterance.speaker, unfinished.setdefault(utterance.speaker, [])))
            unfinished[utterance.speaker].append(piece)
            if piece.endswith((".", "?", "!")):
                del unfinished[utterance.speaker]
    return (Utterance(speaker, " ".join(pieces)) for speaker, pieces in sentences)


def split_sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_BREAK.split(text.strip()) if sentence]


def tag_summary(summary: str) -> list[str]:
    """A summary's tokens, in their own case, with tags around each sentence."""
    return [token for part in split_sentences(summary) for token in (SENTENCE_START, *tokenize(part), SENTENCE_END)]


def untag_summary(tokens: Sequence[str]) -> str:
    words = (token for token in tokens if token not in {SENTENCE_START, SENTENCE_END})
    return _NEEDLESS_SPACE.sub("", " ".join(words))
