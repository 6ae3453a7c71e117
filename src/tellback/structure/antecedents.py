"""Resolve he, she, it and they by rules, and only where one candidate stands out."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from tellback.structure import lexicon
from tellback.structure.clauses import SUBJECTS
from tellback.structure.phrases import noun_phrase, short_name
from tellback.structure.tree import Sentence, Word

_REMEMBERED = 60
_LONGEST_NAME = 60
_ROLE_WEIGHTS = {"nsubj": 1.0, "nsubj:pass": 1.0, "obj": 0.6, "iobj": 0.6, "root": 0.6, "nmod:poss": 0.5}
_OTHER_ROLE = 0.3
_PET = 0.25
_NOT_MENTIONS = ("compound", "flat", "vocative", "discourse", "amod", "nmod:desc", "appos", "obl:unmarked")
_PLACE_MARKERS = lexicon.words("in at on into near via through around across")


@dataclass(frozen=True, slots=True)
class _Rule:
    """How fast a mention fades with each sentence, how salient it must be, and how far ahead of the next best."""

    decay: float
    least: float
    lead: float


_PERSON = _Rule(decay=0.6, least=0.003, lead=1.3)
_RULES = {"he": _PERSON, "she": _PERSON, "it": _Rule(0.4, 0.2, 2.5), "they": _Rule(0.4, 0.2, 2.0)}


@dataclass(slots=True, eq=False)
class _Entity:
    name: str
    word: Word
    pronouns: frozenset[str]


@dataclass(frozen=True, slots=True)
class _Mention:
    entity: _Entity
    word: Word
    sentence: int
    speaker: str | None
    weight: float


class Antecedents:
    """Reads the sentences of one conversation in order, and remembers what was lately mentioned."""

    def __init__(self) -> None:
        self._mentions: deque[_Mention] = deque(maxlen=_REMEMBERED)
        self._sentence = 0
        self._speaker: str | None = None

    def resolve(
        self, sentence: Sentence, *, speaker: str | None = None, addressee: str | None = None
    ) -> dict[Word, Word]:
        """Set the referent of each pronoun that can be resolved, and return the noun that each goes back to.

        The speaker and the addressee are not spoken of as he or she.
        """
        self._sentence += 1
        self._speaker = speaker
        found = {}
        for word in sentence:
            if word.upos == "PRON" and (pronoun := lexicon.THIRD_PERSON.get(word.form)):
                if _is_dummy(word):
                    continue
                entity = self._choose(word, pronoun, (speaker, addressee))
                # A stranger is remembered too: the next "he" is likelier to be him than anyone named.
                entity = entity or _Entity("", word, frozenset())
                entity.pronouns = frozenset({pronoun})
                self._mention(entity, word, boost=1.5 if entity.name else 1.0)
                if entity.name:
                    word.referent, found[word] = entity.name, entity.word
            elif word.upos == "PRON" and word.form in ("this", "that") and not word.tag.startswith("W"):
                self._mention(_Entity("", word, frozenset({"it"})), word, boost=1.0)
            else:
                for entity in self._entities(word):
                    self._mention(entity, word, boost=1.0)
        return found

    def _mention(self, entity: _Entity, word: Word, *, boost: float) -> None:
        role = word.head.relation if word.relation == "conj" and word.head else word.relation
        weight = boost * _ROLE_WEIGHTS.get(role, _OTHER_ROLE) * (_PET if word.form in lexicon.PETS else 1)
        self._mentions.append(_Mention(entity, word, self._sentence, self._speaker, weight))

    def _entities(self, noun: Word) -> Iterator[_Entity]:
        if noun.upos not in ("NOUN", "PROPN") or noun.relation in _NOT_MENTIONS or noun.form in lexicon.TIMES:
            return
        # "A doctor" in "Tom is a doctor" is nobody new, and "no idea" is nothing.
        if (noun.dependent("cop") and noun.upos == "NOUN") or any(child.form == "no" for child in noun.children):
            return
        if any(other.upos in ("NOUN", "PROPN") for other in noun.dependents("conj")):
            yield _Entity(_usable(noun, noun_phrase(noun)), noun, frozenset({"they"}))
        name, pronouns = _usable(noun, short_name(noun)), _pronouns_for(noun)
        known = (m.entity for m in reversed(self._mentions) if name and _same(m.entity, noun, name))
        yield next(known, None) or _Entity(name, noun, pronouns)

    def _choose(self, word: Word, pronoun: str, present: Collection[str | None]) -> _Entity | None:
        rule = _RULES[pronoun]
        # In "Tom saw him", he is not Tom.
        clause = word.head.dependents(*SUBJECTS) if word.head and word.relation in ("obj", "iobj", "obl") else []
        barred = {m.entity for m in self._mentions if m.word in clause and not word.form.endswith("self")}
        salience: dict[_Entity, float] = {}
        for mention in self._mentions:
            entity = mention.entity
            if pronoun in entity.pronouns and entity not in barred and (entity.word.referent or "") not in present:
                weight = mention.weight * rule.decay ** (self._sentence - mention.sentence)
                salience[entity] = max(salience.get(entity, 0.0), weight)
        best, second, *_ = [*sorted(salience.values(), reverse=True), 0.0, 0.0]
        if best < rule.least or best < rule.lead * second:
            return None
        chosen = max(salience, key=salience.__getitem__)
        is_loose = word.form in ("it", "they") and word.relation in SUBJECTS and not _are_people(chosen.word)
        return None if is_loose and not self._carries_on(word, chosen) else chosen

    def _carries_on(self, pronoun: Word, entity: _Entity) -> bool:
        """As subjects, "it" and "they" are mostly vague. They mean things where the talk goes on about them."""
        latest = next(mention for mention in reversed(self._mentions) if mention.entity is entity)
        describes = pronoun.head is not None and pronoun.head.dependent("cop", "aux:pass") is not None
        roles = (*SUBJECTS, "obj") if describes else SUBJECTS
        return latest.word.relation in roles and (latest.speaker == self._speaker or pronoun.form == "they")


def _are_people(noun: Word) -> bool:
    is_person = noun.form.removesuffix("s") in lexicon.PEOPLE | lexicon.MEN | lexicon.WOMEN
    return is_person or (noun.upos == "PROPN" and noun.dependent("conj") is not None)


def _same(entity: _Entity, noun: Word, name: str) -> bool:
    if noun.upos == "PROPN" and entity.word.upos == "PROPN" and "they" not in entity.pronouns:
        return name == entity.name or (not noun.referent and name in entity.name.split())
    return name.lower() == entity.name.lower()


def _usable(noun: Word, name: str) -> str:
    """The name, or nothing if it would say no more than the pronoun does."""
    owners = noun.dependents("nmod:poss")
    unresolved = any(owner.upos == "PRON" and not owner.referent and owner.form != "our" for owner in owners)
    return "" if unresolved or noun.form in lexicon.VAGUE_NOUNS or len(name) > _LONGEST_NAME else name


def _pronouns_for(noun: Word) -> frozenset[str]:
    if noun.tag in ("NNS", "NNPS"):
        return frozenset({"they"})
    titles = {word.form for word in (noun, *noun.dependents("nmod:desc", "appos"))}
    if titles & lexicon.MEN:
        return frozenset({"he"})
    if titles & lexicon.WOMEN:
        return frozenset({"she"})
    if noun.referent or titles & lexicon.PEOPLE:
        return frozenset({"he", "she"})
    if noun.form in lexicon.PETS:
        return frozenset({"he", "she", "it"})
    is_place = any(case.form in _PLACE_MARKERS for case in noun.dependents("case"))
    written_as_name = noun.text.istitle() or (noun.text.islower() and noun.relation in (*SUBJECTS, "obj"))
    if noun.upos == "PROPN" and written_as_name and len(noun.text) > 1 and not is_place and not noun.dependent("det"):
        return frozenset({"he", "she"})
    return frozenset({"it"})


def _is_dummy(pronoun: Word) -> bool:
    """The "it" of "it is hard to say", "it is Monday" and "I'll do it" stands for no noun."""
    if pronoun.form != "it" or pronoun.head is None:
        return False
    clause = pronoun.head
    identifies = pronoun.relation == "nsubj" and clause.upos != "ADJ" and clause.dependent("cop") is not None
    is_idiom = pronoun.relation == "obj" and clause.form in ("do", "did", "doing", "done", "make", "made", "got")
    return is_idiom or pronoun.relation == "expl" or identifies or clause.dependent("csubj") is not None
