"""Find where speakers are named in the text."""

from collections.abc import Sequence

from tellback.structure import lexicon
from tellback.structure.mentions import name_at, sole_bearers
from tellback.structure.tree import Sentence, Word
from tellback.structure.words import split_sentences

# The parser reads this in place of every speaker's name, so that its tree is the same whatever they are called.
STAND_IN = "john"
_LONGEST_NAME = 5
_NEVER_NAMES = lexicon.words("i me you we us he she it they the a an so no ok mr mr. mrs mrs. ms ms. dr dr.")
_AFTER_A_VERB = lexicon.words(
    "the a an it this that these those them me my our your his her i you we he she they be do"
)
_BEFORE_A_DATE = lexicon.words("in of by until till since next last this early late mid")


class Names:
    """The speakers of a conversation, by full name and by any first name that only one of them has."""

    def __init__(self, speakers: Sequence[str]) -> None:
        spelled = {name: tuple(w.text.lower() for part in split_sentences(name) for w in part) for name in speakers}
        self._speakers = sole_bearers({name: [spelling[:1]] for name, spelling in spelled.items()})
        self._speakers |= {spelling: name for name, spelling in spelled.items()}
        for word in _NEVER_NAMES:
            self._speakers.pop((word,), None)

    def mask(self, sentence: Sentence) -> Sentence:
        """Before parsing, make each clear mention of a speaker one word, which the parser reads as `STAND_IN`."""
        lowered = tuple(word.text.lower() for word in sentence)
        masked: Sentence = []
        start = 0
        while start < len(sentence):
            mention = name_at(lowered, start, self._speakers, longest=_LONGEST_NAME)
            end = start + len(mention)
            if not mention or (len(mention) == 1 and not _looks_like_a_name(sentence, start)):
                masked.append(sentence[start])
                start += 1
                continue
            text = "".join(("" if word.glued else " ") + word.text for word in sentence[start:end]).strip()
            name = Word(text, STAND_IN, sentence[start].glued, referent=self._speakers[mention])
            if masked and masked[-1].form == "@" and name.glued:
                name.glued = masked.pop().glued
            masked.append(name)
            start = end
        return masked

    def settle(self, sentence: Sentence) -> None:
        """After parsing, add mentions that only the tree shows ("thanks tom") and drop others' names (Tom Hanks)."""
        for word in sentence:
            if word.relation == "vocative" and _acts(word, sentence):
                word.relation = "nsubj"
            in_other_name = word.relation in ("compound", "flat") or word.dependent("flat", "det", "nummod")
            is_date = word.text.lower() in lexicon.TIMES and word.dependent("case")
            if in_other_name or is_date:
                word.referent = None
            elif word.referent is None and (word.upos == "PROPN" or word.relation == "vocative"):
                word.referent = self._speakers.get((word.text.lower(),))


def _acts(name: Word, sentence: Sentence) -> bool:
    """The parser can take the Tom of "Tom pays" for a call, but that verb needs a subject."""
    verb = name.head
    if verb is None or name is sentence[-1] or verb.dependent("nsubj", "nsubj:pass", "expl"):
        return False
    return sentence[name.index + 1].tag in ("VBZ", "VBD", "MD")


def _looks_like_a_name(sentence: Sentence, index: int) -> bool:
    """Tell "Will is late" from "I will" and "Will you come?"."""
    word = sentence[index]
    if index and sentence[index - 1].form == "@":
        return True
    if word.form in lexicon.TIMES and index and sentence[index - 1].form in _BEFORE_A_DATE:
        return False
    opens_like_a_verb = index == 0 and len(sentence) > 1 and sentence[1].form in _AFTER_A_VERB
    return not word.text.islower() and not (opens_like_a_verb and word.form in lexicon.VERBS_AND_NAMES)
