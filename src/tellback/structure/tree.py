"""Words, and the Universal Dependencies tree that they form."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass(slots=True, eq=False)
class Word:
    """A word as UD counts them: "don't" is two.

    `form` is its plain lower-case spelling ("not" for "n't"), and `glued` says that no space comes before it.
    The parser fills in the rest. `tag` is the Penn Treebank tag, with IMP for an imperative.
    `referent` is who or what a pronoun or a speaker's name stands for, once that is known.
    """

    text: str
    form: str
    glued: bool = False
    index: int = 0
    upos: str = ""
    tag: str = ""
    relation: str = ""
    referent: str | None = None
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)

    def dependents(self, *relations: str) -> "list[Word]":
        return [child for child in self.children if child.relation in relations]

    def dependent(self, *relations: str) -> "Word | None":
        return next(iter(self.dependents(*relations)), None)

    def subtree(self, *, without: Iterable[str] = ()) -> "list[Word]":
        """This word and all below it, in order, less the branches attached by the relations `without`."""
        skipped = frozenset(without)
        found = [self]
        for word in found:
            found.extend(child for child in word.children if child.relation not in skipped)
        return sorted(found, key=lambda word: word.index)


Sentence = list[Word]


def annotate(sentence: Sentence, tags: Sequence[str], heads: Sequence[int], relations: Sequence[str]) -> None:
    """Make a tree of a sentence. Tags look like "VERB VBD"; heads count from 1, and 0 is the root."""
    for index, (word, tag, head, relation) in enumerate(zip(sentence, tags, heads, relations, strict=True)):
        word.index = index
        word.upos, word.tag = tag.split()
        word.relation = relation
        if head:
            word.head = sentence[head - 1]
            word.head.children.append(word)
