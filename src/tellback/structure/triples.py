"""Read who-doing-what triples off a tree whose pronouns have been resolved."""

from collections.abc import Iterator
from dataclasses import dataclass

from tellback.conversation import Triple
from tellback.structure import lexicon
from tellback.structure.clauses import AUXILIARIES, SUBJECTS, is_predicate, modal_complement, shares_subject, stance
from tellback.structure.phrases import ASIDES, noun_phrase, render, short_name, spelled_out
from tellback.structure.tree import Sentence, Word

_CLAUSES = ("root", "conj", "parataxis", "ccomp", "advcl", "acl:relcl", "acl")
_COMPLEMENTS = ("obj", "iobj", "xcomp", "ccomp", "obl", "obl:agent", "obl:unmarked")
_OUTSIDE_PREDICATE = (*SUBJECTS, *AUXILIARIES, *ASIDES, "nsubj:outer", "csubj", "expl", "mark", "cc", "advcl")
_NAMED_PRONOUNS = lexicon.words("we everyone everybody someone somebody nobody")
_AGREEING = {"am": "is", "are": "is", "were": "was", "have": "has"}


@dataclass(frozen=True, slots=True)
class Voice:
    """Whom the unspoken subjects of a sentence stand for. Each is None where it isn't known."""

    dropped: str | None = None  # "Missed the bus."
    commanded: str | None = None  # "Call me."
    group: str | None = None  # "Let's go."


def extract_triples(sentence: Sentence, voice: Voice, utterance: int) -> Iterator[Triple]:
    """One triple for each clause that claims something of a known subject."""
    for verb in sentence:
        if verb.relation not in _CLAUSES or not is_predicate(verb) or _is_formula(verb):
            continue
        meant = stance(verb, sentence)
        who = _who(verb, voice) if meant else None
        if meant is None or not who:
            continue
        doing, what = _doing_and_what(verb)
        if _speaks_of_one(verb):
            first, _, rest = doing.partition(" ")
            doing = doing if meant.modality not in (None, "if") else f"{_AGREEING.get(first, first)} {rest}".strip()
        yield Triple(who, doing, what, meant.negated, meant.modality, utterance)


def _is_formula(verb: Word) -> bool:
    """ "You know", "thank you", and the "I think" before an opinion, which has a triple of its own."""
    subject, complement = verb.dependent(*SUBJECTS), verb.dependent("obj", "compound:prt", "advmod")
    if subject is not None:
        return (subject.form, verb.form) in lexicon.FORMULAS and not verb.dependent("obj", "obl", "xcomp", "aux")
    bare = not verb.dependent("obj", "obl", "xcomp") and verb.relation != "conj"
    return (bare and (verb.form,) in lexicon.FORMULAS) or (
        complement is not None and (verb.form, complement.form) in lexicon.FORMULAS
    )


def _subject(verb: Word) -> Word | None:
    subject = verb.dependent(*SUBJECTS)
    if subject is None and (first := shares_subject(verb)):
        return _subject(first)
    if subject is not None and verb.relation == "acl:relcl" and subject.form in ("who", "which", "that"):
        return verb.head
    return subject


def _speaks_of_one(verb: Word) -> bool:
    subject = _subject(verb)
    return subject is not None and subject.form in ("i", "you") and not subject.dependent("conj")


def _lets(verb: Word) -> Word | None:
    """Who is let in "let's go" and "let me check"."""
    person = verb.dependent("obj") if verb.form == "let" and verb.tag == "IMP" else None
    complement = verb.dependent("xcomp")
    if person is None or complement is None or complement.form == "know":
        return None
    return person if person.form in ("s", "us", "me") else None


def _who(verb: Word, voice: Voice) -> str | None:
    if verb.dependent("expl", "csubj"):
        return None
    if (subject := _subject(verb)) is not None:
        return _name(
            subject, short=subject.index < verb.index and verb.relation == "acl:relcl" and subject is verb.head
        )
    if first := shares_subject(verb):
        return _who(first, voice)
    if verb.relation not in ("root", "parataxis", "conj"):
        return None
    if person := _lets(verb):
        return person.referent if person.form == "me" else voice.group
    if verb.tag == "IMP" or any(auxiliary.tag == "IMP" for auxiliary in verb.dependents(*AUXILIARIES)):
        return voice.commanded
    return voice.dropped if _drops_first_person(verb) else None


def _drops_first_person(verb: Word) -> bool:
    """ "Missed the bus" and "can't come", but not "sounds good" or "should be fine"."""
    if verb.relation != "root" or verb.upos != "VERB" or verb.form in lexicon.IMPERSONAL_VERBS:
        return False
    if any(child.index < verb.index for child in verb.dependents("cc", "mark", "obj", "obl", "aux:pass")):
        return False
    auxiliary = verb.dependent("aux")
    if auxiliary is not None:
        return auxiliary.form in ("will", "can", "do", "did", "have", "am")
    return verb.tag in ("VBD", "VBP")


def _name(subject: Word, *, short: bool) -> str | None:
    """The subject in words, unless it or its owner is a pronoun that could not be resolved."""
    for part in (subject, *subject.dependents("conj")):
        for word in (part, *part.dependents("nmod:poss")):
            if word.upos == "PRON" and not word.referent and word.form not in (*_NAMED_PRONOUNS, "our"):
                return None
    if subject.upos not in ("NOUN", "PROPN", "PRON") and not subject.referent:
        return None
    if subject.form in lexicon.VAGUE_NOUNS and not subject.dependent("nmod", "compound"):
        return None
    return short_name(subject) if short else noun_phrase(subject)


def _doing_and_what(verb: Word) -> tuple[str, str]:
    start = modal_complement(verb) or (verb.dependent("xcomp") if _lets(verb) else None) or verb
    doing = [
        word for word in start.dependents(*AUXILIARIES) if word.tag != "MD" and word.form not in ("do", "does", "did")
    ]
    what: list[Word] = []
    last = start
    while True:
        if last.dependent("cop"):
            what += _copular_predicate(last)
            break
        doing += [last, *last.dependents("compound:prt")]
        following = last.dependent("xcomp")
        chained = following is not None and is_predicate(following) and not last.dependent("obj", "iobj")
        what += _complements(last, skip=following if chained else None)
        if following is None or not chained:
            break
        last = following
        doing += [w for w in last.children if w.relation in ("mark", *AUXILIARIES) or w.form in lexicon.NEGATIONS]
    what.sort(key=lambda word: word.index)
    # "Goes to | Paris" rather than "goes | to Paris", so that Paris is one node however it is reached.
    after = [word for word in what if word.index > verb.index or last.dependent("cop")]
    before = [word for word in what if word not in after]
    if len(after) > 1 and after[0].relation == "case" and after[0].upos == "ADP":
        doing.append(after.pop(0))
    doing.sort(key=lambda word: word.index)
    return " ".join(map(spelled_out, doing)), " ".join(filter(None, (render(after), render(before))))


def _complements(verb: Word, *, skip: Word | None) -> list[Word]:
    branches = [
        child for child in verb.dependents(*_COMPLEMENTS) if child is not skip and not child.tag.startswith("W")
    ]
    if verb.relation == "acl:relcl" and not branches:
        return []
    branches += [child for child in verb.dependents("advmod") if child.index > verb.index and child.form != "not"]
    # A purpose has no subject, and so no triple of its own: "came to help".
    branches += [c for c in verb.dependents("advcl") if c.index > verb.index and not c.dependent(*SUBJECTS, "expl")]
    return [word for branch in branches for word in _branch(branch)]


def _branch(top: Word) -> list[Word]:
    """A complement, less relative clauses that have a triple of their own."""
    words = top.subtree(without=ASIDES)
    clauses = [word for word in words if word.relation == "acl:relcl" and _subject(word) is word.head]
    separate = {word for clause in clauses for word in clause.subtree()}
    return [word for word in words if word not in separate]


def _copular_predicate(head: Word) -> list[Word]:
    copula = head.dependents("cop")[0]
    branches = [
        child
        for child in head.children
        if child.relation not in _OUTSIDE_PREDICATE
        and (child.index > copula.index or child.relation == "case")
        and child.form not in lexicon.NEGATIONS | lexicon.HEDGES
        and not (child.relation == "conj" and is_predicate(child))
        and not (child.relation == "acl:relcl" and _subject(child) is head)
    ]
    return [head, *(word for branch in branches for word in _branch(branch))]
