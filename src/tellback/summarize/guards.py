"""Checks that need no model: names and numbers may only be copied."""

import re
from collections.abc import Sequence

from text_to_num import alpha2digit

from tellback.conversation import Utterance
from tellback.summarize.cast import ALIAS
from tellback.summarize.drafts import Draft
from tellback.summarize.words import words

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_CAPITALISED = re.compile(r"(?<![\w'’])[^\W\d_a-z][^\W_]*")
_NEGATION = re.compile(
    r"\b(?:not|no|never|nobody|nothing|none|cannot|dont|cant|wont|without)\b|n['’]t\b", re.IGNORECASE
)


def numbers(text: str) -> set[str]:
    """In digits, however they were given. A lone "one" is mostly a pronoun, and does not count."""
    plain = _THOUSANDS.sub("", re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text))
    return {number.lstrip("0") or "0" for number in _NUMBER.findall(f"{plain} {alpha2digit(plain, 'en', threshold=2)}")}


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def invents(text: str, passage: Sequence[Utterance], grounds: Sequence[Utterance]) -> bool:
    """Whether a text has a name that its passage lacks, or a number that the lines behind it lack."""
    known = {word for line in passage for word in words(f"{line.speaker} {line.text}")}
    names = (name[0] for name in _CAPITALISED.finditer(text) if name.start() or ALIAS.match(text))
    if any(name[0].isupper() and name.lower() not in known for name in names):
        return True
    said = " ".join(line.text for line in grounds)
    return not numbers(ALIAS.sub("", text)) <= numbers(said) | ({"1"} if "one" in words(said) else set())


def misattributes(draft: Draft, passage: Sequence[Utterance]) -> bool:
    """Whether a note opens with a speaker who neither says nor is named in its lines."""
    subject, cited = ALIAS.match(draft.text), [passage[line] for line in draft.lines]
    if draft.kind != "notes" or subject is None:
        return False
    reports = draft.text[subject.end() :].startswith((" said", " asked", " suggested", " thinks"))
    return not any(line.speaker == subject[0] or (not reports and subject[0] in line.text) for line in cited)
