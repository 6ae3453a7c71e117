"""Who a clause is about: its subject, spoken or not."""

from dataclasses import dataclass

from tellback.structure import lexicon
from tellback.structure.clauses import AUXILIARIES, SUBJECTS, is_imperative, is_tensed, shares_subject
from tellback.structure.phrases import noun_phrase, short_name
from tellback.structure.tree import Word

_SELF_STANDING = lexicon.words("we our everyone everybody someone somebody nobody")
_RELATIVE_PRONOUNS = ("who", "which", "that")


@dataclass(frozen=True, slots=True)
class Voice:
    """Whom the unspoken subjects of a sentence stand for. Each is None where it isn't known."""

    dropped: str | None = None  # "Missed the bus."
    commanded: str | None = None  # "Call me."
    group: str | None = None  # "Let's go."


def subject_of(verb: Word) -> Word | None:
    """The verb's own subject, one that it shares, or the noun that its relative pronoun stands for."""
    subjects = verb.dependents(*SUBJECTS)
    if not subjects:
        first = shares_subject(verb)
        return subject_of(first) if first else None
    # After a false start, the last subject before the verb is the one that is meant.
    subject = next((word for word in reversed(subjects) if word.index < verb.index), subjects[0])
    return verb.head if verb.relation == "acl:relcl" and subject.form in _RELATIVE_PRONOUNS else subject


def person_let(verb: Word) -> Word | None:
    """The "us" of "let's go" and the "me" of "let me check", but not of "let me know"."""
    person, complement = verb.dependent("obj", "iobj"), verb.dependent("xcomp")
    if verb.form != "let" or verb.dependent(*SUBJECTS) or person is None or complement is None:
        return None
    return person if person.form in ("s", "us", "me") and complement.form != "know" else None


def who(verb: Word, voice: Voice) -> str | None:
    """The name of the subject, or None where it would be a guess."""
    if verb.dependent("expl", "csubj"):
        return None
    if first := shares_subject(verb):
        return who(first, voice)
    if subject := subject_of(verb):
        return _spoken(subject, verb)
    if verb.relation not in ("root", "parataxis", "conj"):
        return None
    if person := person_let(verb):
        return person.referent if person.form == "me" else voice.group
    if is_imperative(verb):
        # "And sit down" may well go on from "I will come back".
        return None if verb.relation == "root" and verb.dependent("cc") else voice.commanded
    return voice.dropped if _drops_first_person(verb) else None


def _spoken(subject: Word, verb: Word) -> str | None:
    if subject.upos == "PRON":
        named = subject.tag != "PRP$" and (subject.referent is not None or subject.form in _SELF_STANDING)
    else:
        # Without a tense it is a heading ("Trend watching"), and before an order a call ("man, stop it").
        vague = subject.form in lexicon.VAGUE_NOUNS and not subject.dependent("nmod", "compound")
        named = subject.upos in ("NOUN", "PROPN") and is_tensed(verb) and verb.tag != "IMP" and not vague
    if not named or (subject.index > verb.index and not verb.dependent("ccomp", "obl")):
        return None
    parts = [subject, *subject.dependents("conj")]
    owners = [owner for part in parts for owner in part.dependents("nmod:poss", "det", "nmod", "nmod:unmarked", "dep")]
    pronouns = [word for word in (*parts, *owners) if word.upos == "PRON" or word.form == "you"]
    if any(not word.referent and word.form not in _SELF_STANDING for word in pronouns):
        return None
    return short_name(subject) if subject is verb.head else noun_phrase(subject)


def _drops_first_person(verb: Word) -> bool:
    """True of "missed the bus" and "can't come", but not of "sounds good" or "should be fine"."""
    if verb.relation != "root" or verb.upos != "VERB" or verb.form in lexicon.IMPERSONAL_VERBS:
        return False
    if any(child.index < verb.index for child in verb.dependents("cc", "mark", "obj", "obl", "aux:pass")):
        return False
    if auxiliary := verb.dependent(*AUXILIARIES):
        refuses = any(child.form == "not" for child in verb.children)
        return auxiliary.form in ("will", "am") or (auxiliary.form in ("can", "do", "did", "have") and refuses)
    return verb.tag in ("VBD", "VBP", "IMP")
