"""What a clause claims: whether it asks, orders or supposes, and with what negation and modality."""

from dataclasses import dataclass

from tellback.action_graph import QUALIFIERS
from tellback.structure import lexicon
from tellback.structure.tree import Sentence, Word

SUBJECTS = ("nsubj", "nsubj:pass")
AUXILIARIES = ("aux", "aux:pass", "cop")
_TENSED = ("VBD", "VBP", "VBZ", "MD")
_REQUESTING = lexicon.words("can could will would")


@dataclass(frozen=True, slots=True)
class Stance:
    negated: bool = False
    modality: str | None = None


def is_predicate(word: Word) -> bool:
    return word.upos == "VERB" or word.dependent("cop") is not None


def is_tensed(verb: Word) -> bool:
    return any(word.tag in _TENSED for word in (verb, *verb.dependents(*AUXILIARIES)))


def is_past(verb: Word) -> bool:
    return (verb.dependent(*AUXILIARIES) or verb).tag == "VBD"


def is_imperative(verb: Word) -> bool:
    # Whatever the tagger says, nobody orders "miss you" or "hope so".
    if verb.form in lexicon.NEVER_ORDERED or any(child.form == "you" for child in verb.dependents("obj")):
        return False
    return any(word.tag == "IMP" for word in (verb, *verb.dependents(*AUXILIARIES)))


def shares_subject(word: Word) -> Word | None:
    """The earlier verb whose subject this one borrows: "came" for "left" in "Tom came and left"."""
    borrows = word.relation == "conj" and not word.dependent(*SUBJECTS, "expl", "csubj")
    if not borrows or word.head is None or not is_predicate(word.head):
        return None
    # "I'm out, so call me" changes subject without naming one.
    changes = is_imperative(word) and not is_imperative(word.head) and word.head.relation in ("root", "parataxis")
    return None if changes else word.head


def modal_complement(verb: Word) -> Word | None:
    """The infinitive for which this verb is only a modal: "leave" in "going to leave"."""
    complement = verb.dependent("xcomp")
    if verb.form not in lexicon.SEMI_MODALS or complement is None or verb.dependent("obj"):
        return None
    # "Was going to" is a plan that may have come to nothing, so it stays as it is said.
    if any(auxiliary.tag == "VBD" for auxiliary in verb.dependents(*AUXILIARIES)):
        return None
    return complement if any(mark.form == "to" for mark in complement.dependents("mark")) else None


def stance(verb: Word, sentence: Sentence) -> Stance | None:
    """How the clause is meant, or None if it claims nothing, as a question doesn't."""
    negated = any(child.form in lexicon.NEGATIONS or _is_no_longer(child) for child in verb.children)
    modality = _own_modality(verb)
    if (first := shares_subject(verb)) is not None:
        shared = stance(first, sentence)
        if shared is None:
            return None
        if verb.dependent(*AUXILIARIES) or verb.tag in _TENSED:
            return Stance(negated, modality or (shared.modality if shared.modality in QUALIFIERS else None))
        # "Can't call or write" shares the auxiliary, and its negation with it.
        contrasted = verb.tag == "IMP" and not any(cc.form in ("or", "nor") for cc in verb.dependents("cc"))
        contrasted |= any(cc.form == "but" for cc in verb.dependents("cc"))
        return Stance(negated or (shared.negated and not contrasted), modality or shared.modality)
    if _is_request(verb):
        return Stance(negated, "should")
    if _is_question(verb, sentence):
        return None
    return _embedded(verb, Stance(negated, modality), sentence)


def _is_no_longer(word: Word) -> bool:
    return word.form == "longer" and any(child.form == "no" for child in word.children)


def _own_modality(verb: Word) -> str | None:
    if is_imperative(verb):
        # "Let me check" is an offer.
        return "will" if verb.form == "let" and _offers(verb) else "should"
    modals = [lexicon.MODALS.get(aux.form) for aux in verb.dependents("aux") if aux.tag == "MD"]
    modality = next(iter(modals), None)
    if modality is None and modal_complement(verb):
        modality = lexicon.SEMI_MODALS[verb.form]
        # "Don't have to" lifts a duty, where "must not" would forbid.
        if modality == "must" and any(child.form in lexicon.NEGATIONS for child in verb.children):
            modality = "need"
    hedged = any(child.form in lexicon.HEDGES for child in verb.children)
    return {None: "maybe", "will": "might"}.get(modality, modality) if hedged else modality


def _offers(let: Word) -> bool:
    forms = {child.form for child in let.children}
    return "me" in forms and "know" not in forms


def _inverted_auxiliary(verb: Word) -> Word | None:
    subject = verb.dependent("expl") or verb.dependent(*SUBJECTS)
    if subject is None:
        return None
    auxiliary = verb if verb.dependent("expl") and not verb.dependent(*AUXILIARIES) else verb.dependent(*AUXILIARIES)
    return auxiliary if auxiliary is not None and auxiliary.index < subject.index else None


def _has_question_word(verb: Word) -> bool:
    fronted = [child for child in verb.children if child.index < verb.index and child.relation != "advcl"]
    return any(
        word.tag.startswith("W") for child in (verb, *fronted) for word in (child, *child.dependents("det", "advmod"))
    )


def _is_request(verb: Word) -> bool:
    """Whether it asks for a deed ("Could you send it?") and not for an answer ("Would you like tea?")."""
    auxiliary, subject = _inverted_auxiliary(verb), verb.dependent("nsubj")
    if auxiliary is None or subject is None or subject.form != "you" or _has_question_word(verb):
        return False
    if any(child.form == "please" for child in verb.children):
        return auxiliary.form in _REQUESTING
    return (
        auxiliary.form in ("can", "could") and verb.form not in lexicon.PERCEPTION_VERBS and bool(verb.dependent("obj"))
    )


def _is_question(verb: Word, sentence: Sentence) -> bool:
    if _inverted_auxiliary(verb):
        return True
    if verb.relation in ("advcl", "acl:relcl"):
        return False
    if _has_question_word(verb):
        return True
    # A question mark belongs to the last of several clauses: "I made soup, want some?"
    asks_later = any(child.index > verb.index and is_predicate(child) for child in verb.dependents("parataxis", "conj"))
    return sentence[-1].form == "?" and not asks_later


def _embedded(verb: Word, own: Stance, sentence: Sentence) -> Stance | None:
    """Adjust a stance for what the clause hangs from: "if ...", "I don't think ...", "I wish ..."."""
    marks = {mark.form for mark in verb.dependents("mark", "advmod") if mark.index < verb.index}
    if marks & lexicon.CONDITIONS:
        return Stance(own.negated, "if") if verb.relation == "advcl" else None
    if marks & lexicon.OCCASIONS and verb.relation == "advcl" and not is_past(verb):
        return Stance(own.negated, "when")
    above = verb.head
    if above is not None and verb.relation == "conj" and above.relation in ("ccomp", "advcl"):
        return _embedded(above, own, sentence)
    if above is None or verb.relation != "ccomp":
        return own
    outer = stance(above, sentence)
    if outer is None or above.form in lexicon.UNCOMMITTED_VERBS:
        return None
    if above.form in lexicon.OPINION_VERBS:
        return Stance(own.negated != outer.negated, own.modality or "maybe")
    return None if outer.negated or outer.modality else own
