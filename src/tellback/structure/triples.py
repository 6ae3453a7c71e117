"""Read who-doing-what triples off a tree whose pronouns have been resolved."""

from collections.abc import Iterator

from tellback.action_graph import QUALIFIERS
from tellback.conversation import Triple
from tellback.structure import lexicon
from tellback.structure.clauses import SUBJECTS, is_predicate, stance
from tellback.structure.predicates import doing_and_what
from tellback.structure.subjects import Voice, person_let, subject_of, who
from tellback.structure.tree import Sentence, Word

_CLAUSES = ("root", "conj", "parataxis", "ccomp", "advcl", "acl:relcl", "acl")
_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has"}
_NEEDS_AN_OBJECT = lexicon.OPINION_VERBS | lexicon.words(
    "do does did have has had get got is was are were going want know say says said wish feel"
)


def extract_triples(sentence: Sentence, voice: Voice, utterance: int) -> Iterator[Triple]:
    """One triple for each clause that claims something of a known subject."""
    found = {verb: triple for verb in sentence if (triple := _triple(verb, sentence, voice, utterance))}
    for verb, triple in found.items():
        # "I think" adds nothing to the "maybe" of the opinion's own triple.
        subject, opinion = subject_of(verb), verb.dependent("ccomp")
        if not (subject and subject.form == "i" and verb.form in lexicon.OPINION_VERBS and opinion in found):
            yield triple


def _triple(verb: Word, sentence: Sentence, voice: Voice, utterance: int) -> Triple | None:
    if verb.relation not in _CLAUSES or not is_predicate(verb) or _is_formula(verb):
        return None
    # Two copulas are two clauses that the parser has run together.
    if len(verb.dependents("cop")) > 1 or not (subject := who(verb, voice)) or not (meant := stance(verb, sentence)):
        return None
    doing, what = doing_and_what(verb)
    if not doing or (not what and doing in _NEEDS_AN_OBJECT):
        return None
    if _is_one_participant(verb) and meant.modality in QUALIFIERS:
        first, space, rest = doing.partition(" ")
        doing = _THIRD_PERSON.get(first, first) + space + rest
    return Triple(subject, doing, what, meant.negated, meant.modality, utterance)


def _is_formula(verb: Word) -> bool:
    """Set phrases such as "you know" and "thank you"."""
    if subject := verb.dependent(*SUBJECTS):
        complements = verb.dependents("obj", "obl", "xcomp", *(["ccomp"] if subject.form == "i" else []))
        continued = verb.dependent("aux") or any(complement.index > verb.index for complement in complements)
        return (subject.form, verb.form) in lexicon.FORMULAS and (not continued or verb.form == "mean")
    if person_let(verb) and any(child.form in ("see", "say") for child in verb.dependents("xcomp")):
        return True
    if any((verb.form, child.form) in lexicon.FORMULAS for child in verb.children):
        return True
    return (verb.form,) in lexicon.FORMULAS and not verb.dependent("obj", "obl", "xcomp") and verb.relation != "conj"


def _is_one_participant(verb: Word) -> bool:
    subject = subject_of(verb)
    return subject.form in ("i", "you") and not subject.dependent("conj") if subject else verb.tag != "IMP"
