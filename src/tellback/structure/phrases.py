"""Turn branches of a tree back into text, with pronouns replaced by what they stand for."""

from collections.abc import Iterable

from tellback.structure import lexicon
from tellback.structure.tree import Word

ASIDES = ("discourse", "vocative", "parataxis", "reparandum", "appos", "list", "dislocated")
_BARE_CLITICS = ("m", "s", "re", "ve", "ll", "d")
_NAMING = ("det", "nmod:poss", "amod", "compound", "flat", "nummod", "nmod:desc")


def render(words: Iterable[Word]) -> str:
    """The words in order, without punctuation at either end."""
    ordered = sorted(words, key=lambda word: word.index)
    inner = [at for at, word in enumerate(ordered) if word.upos != "PUNCT"]
    if not inner:
        return ""
    pieces: list[str] = []
    previous = None
    for word in ordered[inner[0] : inner[-1] + 1]:
        follows = previous is not None and previous.index == word.index - 1
        if word.upos == "PUNCT" and not follows:
            continue
        text = _text(word)
        joined = word.glued and follows and (text == word.text or not _is_clitic(word))
        pieces.append(text if joined or not pieces else " " + text)
        previous = word
    return "".join(pieces)


def noun_phrase(noun: Word) -> str:
    """A noun with its modifiers and any nouns joined to it, less relative clauses and asides."""
    words = noun.subtree(without=(*ASIDES, "acl:relcl", "advcl", "cop", "nsubj", "mark"))
    close = [name for name in noun.dependents("appos") if name.index == noun.index + 1]  # "my friend Tom"
    opening = noun.dependents("cc", "case") + (noun.dependents("advmod") if noun.upos != "PRON" else [])
    return render(word for word in (*words, *close) if word not in opening or word.form in ("not", "no"))


def short_name(noun: Word) -> str:
    """Just enough of a noun phrase to stand in for a pronoun: "Tom's new car"."""
    branches = noun.dependents(*_NAMING)
    return render([noun, *(word for branch in branches for word in branch.subtree(without=ASIDES))])


def spelled_out(verb: Word) -> str:
    """A verb in lower case, and in full where it was contracted."""
    if verb.form == "s":
        perfect = verb.relation == "aux" and verb.head is not None and verb.head.tag in ("VBN", "VBD")
        return "has" if perfect else "is"
    return "had" if verb.form == "d" else verb.form


def _is_clitic(word: Word) -> bool:
    return word.glued and word.upos in ("AUX", "VERB") and (word.text.startswith("'") or word.text in _BARE_CLITICS)


def _text(word: Word) -> str:
    if word.form == "am" and word.upos == "AUX":
        return "is"
    if _is_clitic(word):
        return lexicon.MODALS.get(word.form, word.form) if word.tag == "MD" else spelled_out(word)
    if word.referent is None:
        return word.text
    possessive = word.upos == "PRON" and (word.form in lexicon.POSSESSIVES or word.relation == "nmod:poss")
    return word.referent + "'s" if possessive else word.referent
