"""Divide a clause's predicate into the doing and the what."""

from tellback.structure import lexicon
from tellback.structure.clauses import AUXILIARIES, SUBJECTS, is_predicate, modal_complement
from tellback.structure.phrases import ASIDES, render, short_name, spelled_out
from tellback.structure.subjects import person_let, subject_of
from tellback.structure.tree import Word

_COMPLEMENTS = ("obj", "iobj", "xcomp", "ccomp", "obl", "obl:agent", "obl:unmarked")
_OUTSIDE_PREDICATE = (*SUBJECTS, *AUXILIARIES, *ASIDES, "nsubj:outer", "csubj", "expl", "mark", "cc", "advcl")
_DO_SUPPORT = ("do", "does", "did")


def doing_and_what(verb: Word) -> tuple[str, str]:
    """For "has decided to move to Paris": "has decided to move to" and "Paris"."""
    last = verb.dependent("xcomp") if person_let(verb) else modal_complement(verb)
    what = _complements(verb, skip=last) if last and not person_let(verb) else []
    last = last or verb
    doing = [word for word in last.dependents(*AUXILIARIES) if word.tag != "MD" and word.form not in _DO_SUPPORT]
    while not last.dependent("cop"):
        following = _chained(last)
        doing += [last, *last.dependents("compound:prt")]
        what += _complements(last, skip=following)
        if following is None:
            break
        last = following
        doing += [w for w in last.children if w.relation in ("mark", *AUXILIARIES) or w.form in lexicon.NEGATIONS]
    else:
        what += _copular_predicate(last)

    start = min(word.index for word in doing) if doing else verb.index
    after = sorted((word for word in what if word.index > start), key=lambda word: word.index)
    fronted = [word for word in what if word.index < start]
    # The preposition joins the verb, so that Paris is one node however it is reached.
    if len(after) > 1 and after[0].relation == "case" and not after[0].children:
        doing.append(after.pop(0))
    doing.sort(key=lambda word: word.index)
    texts = _relativised_object(verb), render(after), render(fronted)
    return " ".join(map(spelled_out, doing)), " ".join(filter(None, texts))


def _chained(verb: Word) -> Word | None:
    following = verb.dependent("xcomp")
    if following is None or not is_predicate(following) or verb.dependent("obj", "iobj"):
        return None
    return None if any(verb.index < child.index < following.index for child in verb.dependents("obl")) else following


def _relativised_object(verb: Word) -> str:
    """The shop, in "the shop you mentioned"."""
    if verb.relation != "acl:relcl" or verb.head is None or verb.head.upos not in ("NOUN", "PROPN"):
        return ""
    filled = any(not _is_relative(child) for child in verb.dependents("obj", "ccomp", "xcomp", "cop", "aux:pass"))
    adverbial = any(_is_relative(child) for child in verb.dependents("advmod", "obl"))
    own_subject = subject_of(verb) is not verb.head and verb.head.form not in lexicon.TIMES | {"way", "reason"}
    return short_name(verb.head) if own_subject and not filled and not adverbial else ""


def _is_relative(word: Word) -> bool:
    return word.tag.startswith("W") and not word.dependent("acl:relcl", "advcl:relcl", "cop")


def _complements(verb: Word, *, skip: Word | None) -> list[Word]:
    branches = [child for child in verb.dependents(*_COMPLEMENTS) if child is not skip and not _is_relative(child)]
    branches += [child for child in verb.dependents("advmod") if child.index > verb.index and child.form != "not"]
    return [word for branch in (*branches, *_purposes(verb)) for word in _branch(branch)]


def _purposes(verb: Word) -> list[Word]:
    """Clauses without a subject, and so without a triple of their own: "came to help"."""
    return [c for c in verb.dependents("advcl") if c.index > verb.index and not c.dependent(*SUBJECTS, "expl")]


def _branch(top: Word) -> list[Word]:
    """A complement, less the clauses in it that stand by themselves."""
    words = top.subtree(without=ASIDES)
    separate = {part for word in words if word is not top and _stands_alone(word) for part in word.subtree()}
    return [word for word in words if word not in separate]


def _stands_alone(word: Word) -> bool:
    if word.relation == "acl:relcl":
        return any(child.form == "," for child in word.children) or subject_of(word) is word.head
    return word.relation == "conj" and word.dependent(*SUBJECTS, "expl") is not None


def _copular_predicate(head: Word) -> list[Word]:
    copula = head.dependents("cop")[0]
    branches = [
        child
        for child in head.children
        if child.relation not in _OUTSIDE_PREDICATE
        and child.index > copula.index
        and child.form not in lexicon.NEGATIONS | lexicon.HEDGES
        and not (child.relation == "conj" and is_predicate(child))
        and not _stands_alone(child)
    ]
    return [head, *(word for branch in (*branches, *_purposes(head)) for word in _branch(branch))]
