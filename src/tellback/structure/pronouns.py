"""Rewrite the first and second person to the speaker and the addressee."""

from tellback.structure import lexicon
from tellback.structure.addressees import Addressee
from tellback.structure.clauses import AUXILIARIES, SUBJECTS, is_past
from tellback.structure.tree import Sentence, Word


def group_of(speaker: str | None) -> str:
    """What "we" becomes. Who else is meant can seldom be told."""
    return "we" if speaker is None else f"{speaker} and others"


def resolve_participants(sentence: Sentence, speaker: str | None, addressee: Addressee) -> None:
    """Set the referent of I, we and you, where it is known."""
    meant = addressee.name if addressee.certain or not _speaks_of_anyone(sentence) else None
    for word in sentence:
        if word.upos != "PRON":
            continue
        if word.form in lexicon.FIRST_PERSON:
            word.referent = speaker
        elif word.form == "we" or (word.form in lexicon.FIRST_PERSON_PLURAL and speaker is not None):
            word.referent = group_of(speaker)
        elif word.form in lexicon.SECOND_PERSON:
            word.referent = meant


def _speaks_of_anyone(sentence: Sentence) -> bool:
    return any(word.form == "you" and word.relation in SUBJECTS and _is_timeless(word) for word in sentence)


def _is_timeless(subject: Word) -> bool:
    """In a group, the "you" of "you press it" or "you can buy them" is more often anyone than the last speaker."""
    verb = subject.head
    if verb is None or any(child.form in lexicon.CONDITIONS | lexicon.OCCASIONS for child in verb.children):
        return True
    first = verb.dependent(*AUXILIARIES) or verb
    return not (is_past(verb) or first.form in ("should", "are") or (first.form == "have" and verb.tag == "VBN"))
