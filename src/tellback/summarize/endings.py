"""Giving a note back the end of its sentence.

The model shortens by stopping early, and what it drops may be the "but", the reason or the consequence.
"""

import re

from tellback.summarize.drafts import Draft
from tellback.summarize.passage import Passage
from tellback.summarize.quotes import reported_speaker
from tellback.summarize.speech import breaks_off, clauses, sentences
from tellback.summarize.trimming import without_debris
from tellback.summarize.words import content, words

_ANCHOR_WORDS, _FEWEST_NEW_WORDS, _MOST_WORDS = 2, 2, 22
_LINK = r"(?:but|because|since|so|unless|if|although|except|which|otherwise|as long as|and that|and only)\b"


def with_ending(note: Draft, passage: Passage) -> str:
    """The note's text, and then in quotation marks how its speaker went on. `note` has the real names."""
    speaker, last_words = reported_speaker(note, passage), r"\W+".join(words(note.text)[-_ANCHOR_WORDS:])
    if speaker is None:
        return note.text
    ending = re.compile(rf"\b{last_words}(?:,| [-–—])? ({_LINK}[^…?\"“”]+)$", re.IGNORECASE)
    for sentence in sentences(clauses(passage.lines)):
        if sentence[0].speaker != speaker or not all(clause.touches(note.lines) for clause in sentence):
            continue
        found = ending.search(without_debris(" ".join(clause.text for clause in sentence)))
        if found and _adds(found[1], note.text):
            return f"{note.text.rstrip('.')}, “{found[1].rstrip('.')}”."
    return note.text


def _adds(ending: str, text: str) -> bool:
    is_whole = not breaks_off(ending) and not ending.endswith(",") and len(ending.split()) <= _MOST_WORDS
    return is_whole and len(content(ending) - content(text)) >= _FEWEST_NEW_WORDS
