"""Lines: what the models read. Long turns are split, caption fragments joined, fillers and murmurs removed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from tellback.conversation import Conversation, Utterance
from tellback.structure.language import foreign_language
from tellback.structure.murmurs import murmurs

_USUAL_WORDS, _MOST_WORDS = 40, 64
# A byte is at most one token, so any line fits the model.
_MOST_BYTES, _LONGEST_WORD = 640, 150
_LONGEST_PAUSE = 5.0
_LANGUAGE_BLOCK = 40

_WORD = re.compile(rf"\S{{1,{_LONGEST_WORD}}}")
_FILLER = re.compile(r"(?:[Uu]+[hm]+|[Ee]rm*|[Ee]+hm+|[Hh]m+|Mm+|mmm+)[,.…]*|\{\w+\}|<\w+/>")
_SPELLED = re.compile(r"\b(?:[A-Z]_){2,}")
_STUTTERED = frozenset("i we you they he she it the a an and but or to of for if this my our i'm we're it's".split())
_ABBREVIATION = re.compile(r"(?:mr|mrs|ms|dr|st|prof|hon|vs|e\.g|i\.e|messrs|approx|[a-z])\.", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Lines:
    """A conversation made of lines, and for each line the utterances of the original that it comes from."""

    conversation: Conversation
    origins: list[list[int]]


_Word = tuple[str, int]


def split_lines(conversation: Conversation) -> Lines:
    lines: list[Utterance] = []
    origins: list[list[int]] = []
    last_line: dict[int, int] = {}
    spoken = list(_cleaned(conversation.utterances))
    unheard = set(murmurs(conversation.utterances, list(map(" ".join, spoken)), _is_finished))
    for run in _runs(conversation.utterances, (index for index in range(len(spoken)) if index not in unheard)):
        words = [(word, index) for index in run for word in spoken[index]]
        for number, piece in enumerate(_pack(words)):
            indices = list(dict.fromkeys(index for _, index in piece))
            first = conversation.utterances[indices[0]]
            reply_to = None if number or first.reply_to is None else last_line.get(first.reply_to)
            lines.append(replace(first, text=" ".join(word for word, _ in piece), reply_to=reply_to))
            origins.append(indices)
            last_line |= dict.fromkeys(indices, len(lines) - 1)
    return Lines(replace(conversation, utterances=lines), origins)


def _cleaned(utterances: Sequence[Utterance]) -> Iterator[list[str]]:
    """English hesitations are real words elsewhere (German "um" and "er"), so other languages keep them."""
    for first in range(0, len(utterances), _LANGUAGE_BLOCK):
        texts = [utterance.text for utterance in utterances[first : first + _LANGUAGE_BLOCK]]
        yield from map(_WORD.findall if foreign_language(" ".join(texts)) else spoken_words, texts)


def spoken_words(text: str) -> list[str]:
    """The words of a text without hesitations and stutters."""
    words: list[str] = []
    for word in _WORD.findall(_SPELLED.sub(lambda letters: letters[0].replace("_", ""), text)):
        if _FILLER.fullmatch(word):
            continue
        if words and word.lower() in _STUTTERED and word.lower() == words[-1].lower():
            continue
        words.append(word)
    return words


def ends_sentence(word: str) -> bool:
    return word.rstrip("\"'”’)").endswith((".", "?", "!", "。", "？", "！")) and not _ABBREVIATION.fullmatch(word)


def _is_finished(text: str) -> bool:
    return ends_sentence(text.rstrip()[-20:].rpartition(" ")[2])


def _runs(utterances: Sequence[Utterance], indices: Iterable[int]) -> Iterator[list[int]]:
    """A recording's cues break wherever the screen is full, so one speaker's neighbouring cues belong together."""
    run: list[int] = []
    for index in indices:
        if run and not _continues(utterances[run[-1]], utterances[index]):
            yield run
            run = []
        run.append(index)
    if run:
        yield run


def _continues(before: Utterance, after: Utterance) -> bool:
    if before.speaker != after.speaker or before.start is None or after.start is None:
        return False
    unfinished = not _is_finished(before.text)
    if before.end is None:
        return unfinished and before.speaker is not None
    return after.start - before.end < _LONGEST_PAUSE and (unfinished or before.speaker is not None)


def _fits(words: Sequence[_Word], most: int) -> bool:
    return len(words) <= most and sum(len(word.encode(errors="replace")) + 1 for word, _ in words) <= _MOST_BYTES


def _pack(words: list[_Word]) -> Iterator[list[_Word]]:
    """Whole sentences, as many to a line as usually fit."""
    if _fits(words, _MOST_WORDS):
        yield from [words] if words else []
        return
    line: list[_Word] = []
    for sentence in _sentences(words):
        if line and not _fits(line + sentence, _USUAL_WORDS):
            yield line
            line = []
        line += sentence
    yield line


def _sentences(words: list[_Word]) -> Iterator[list[_Word]]:
    ended = list(accumulate((ends_sentence(word) for word, _ in words), initial=0))
    for _, group in groupby(enumerate(words), key=lambda entry: ended[entry[0]]):
        sentence, start = [word for _, word in group], 0
        while not _fits(sentence[start : start + _MOST_WORDS + 1], _MOST_WORDS):
            stop = start + _clause_length(sentence[start : start + _USUAL_WORDS + 1])
            yield sentence[start:stop]
            start = stop
        yield from [sentence[start:]] if start < len(sentence) else []


def _clause_length(words: list[_Word]) -> int:
    """Where to break a run-on sentence: late, and if possible after a comma or before a conjunction."""
    longest = max(length for length in range(1, min(len(words), _USUAL_WORDS) + 1) if _fits(words[:length], length))
    for length in range(min(longest, len(words) - 1), longest // 2, -1):
        if words[length - 1][0].endswith((",", ";", ":")) or words[length][0] in ("and", "but", "so", "okay"):
            return length
    return longest
