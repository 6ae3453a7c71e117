"""Utterances as the discourse parser reads them: one spelling for every source, and nobody's name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tellback.conversation import Utterance
from tellback.structure import lexicon
from tellback.structure.mentions import Words, name_at, sole_bearers

NOBODY = -1
_NAME = "name"
_EDGE_CHARACTERS = 400
_LONGEST_NAME = 4
_WORD = re.compile(r"\w+")
# The parser learns from tokenized chat and from verbatim speech, and is used on text that is neither.
_SPELLINGS = (
    (re.compile(r"\b(?:https?://|www\.)\S+"), "url"),
    (re.compile(r"FILEPATH|(?<!\w)(?:/[\w.-]+){2,}"), "path"),
    (re.compile(r"(?:EMOJI|[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?)+"), " :) "),
    (re.compile(r"[\ud800-\udfff]"), ""),  # half an emoji, which JSON allows and the tokenizer refuses
    (re.compile(r"``|''|[“”]"), '"'),
    (re.compile(r"[‘’]"), "'"),
    (re.compile(r" (?=n't\b)|(?<=\b[A-Z])_|(?<=_[A-Z])_"), ""),
    (re.compile(r"(?<![\w-])(?:u[hm]+|erm?)(?![\w-])[,.]?", re.IGNORECASE), ""),
    (re.compile(r"…|\.{2,}"), "…"),
    (re.compile(r"([!?])\1+"), r"\1"),
)
_ROLE_WORDS = lexicon.words(
    "admin an and bot caller design designer dr engineer expert guest host industrial interface iphone manager "
    "marketing meeting mr mrs ms of participant person phone project room sales speaker support team the unknown "
    "user"
)
_ORDINARY_WORDS = _ROLE_WORDS | lexicon.words(
    "art best bill bob brown can chase dawn do don drew faith frank grace grant green guy he hope in jack joy long "
    "mark max may me miles my no pat page price ray rich rob rose so sue summer white will you young"
)
_NOT_AFTER_A_NAME = re.compile(r"'t\b| (?:i|you|we|he|she|it|they|the|this|that|there|do|be)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Unit:
    """An utterance with people as numbers. `mentioned` is the first other speaker whom it names."""

    text: str
    speaker: int
    mentioned: int


def read_units(utterances: Sequence[Utterance]) -> list[Unit]:
    speakers = dict.fromkeys(u.speaker for u in utterances if u.speaker is not None)
    numbers: dict[str | None, int] = {speaker: number for number, speaker in enumerate(speakers)}
    names = _names(speakers)
    first_words = {words[0] for words in names}
    units = []
    for utterance in utterances:
        text, named = _hide_names(_respell(utterance.text), names, first_words)
        speaker = numbers.get(utterance.speaker, NOBODY)
        units.append(Unit(text.lower(), speaker, next((other for other in named if other != speaker), NOBODY)))
    return units


def _respell(text: str) -> str:
    # What an utterance responds to shows at its start, and what it asks for at its end.
    if len(text) > 2 * _EDGE_CHARACTERS:
        text = f"{text[:_EDGE_CHARACTERS]} {text[-_EDGE_CHARACTERS:]}"
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return text


def _names(speakers: Iterable[str]) -> dict[Words, int]:
    """The word sequences that name a speaker: the whole name, or one word of it. A shared word names nobody."""
    whole = [tuple(_WORD.findall(speaker.lower())) for speaker in speakers]
    bearers = sole_bearers(dict(enumerate(map(set, whole))))
    names: dict[Words, int] = {
        (word,): bearers.get(word, NOBODY)
        for words in whole
        for word in words
        if len(word) > 1 and not word.isdigit() and word not in _ROLE_WORDS
    }
    return names | {words: number for number, words in enumerate(whole) if len("".join(words)) > 1}


def _hide_names(text: str, names: dict[Words, int], first_words: set[str]) -> tuple[str, list[int]]:
    """The text with one placeholder for every speaker's name, and the speakers that it names."""
    if first_words.isdisjoint(_WORD.findall(text.lower())):
        return text, []
    matches = list(_WORD.finditer(text))
    words = tuple(match[0].lower() for match in matches)
    pieces, named, copied = [], [], 0
    for first, match in enumerate(matches):
        if words[first] not in first_words or match.start() < copied:
            continue
        mention = name_at(words, first, names, longest=_LONGEST_NAME)
        if len(mention) > 1 or (mention and _is_used_as_name(match)):
            pieces += [text[copied : match.start()].rstrip("@#"), _NAME]
            named.append(names[mention])
            copied = matches[first + len(mention) - 1].end()
            copied += text.startswith("#", copied)  # as in DialogSum's #Person1#
    return "".join([*pieces, text[copied:]]), [speaker for speaker in named if speaker != NOBODY]


def _is_used_as_name(word: re.Match[str]) -> bool:
    """Tell "ask Will" from "we will" and "Will you"."""
    if word[0].lower() not in _ORDINARY_WORDS or word.string.endswith("@", 0, word.start()):
        return True
    return word[0].istitle() and not _NOT_AFTER_A_NAME.match(word.string, word.end())
