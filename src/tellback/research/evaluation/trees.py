"""How well the dependency parser's trees match a treebank's."""

from collections.abc import Sequence
from pathlib import Path

from tellback.research.scoring import percent
from tellback.research.treebanks import Tree, read_treebank, unparsed
from tellback.structure.actions import Parse
from tellback.structure.tree import Sentence


def measure_parser(corpora: Path, parse: Parse, *, split: str = "test") -> dict[str, float]:
    """UPOS, UAS and LAS on UD English EWT (`dev` or `test`), from its own sentences and words."""
    trees = [tree for document in read_treebank(corpora, f"ud-english-ewt/en_ewt-ud-{split}") for tree in document]
    sentences = [unparsed(tree) for tree in trees]
    parse(sentences)
    return attachment_scores(trees, sentences)


def attachment_scores(gold: Sequence[Tree], predicted: Sequence[Sentence]) -> dict[str, float]:
    """Percentages of all words, punctuation included. As in CoNLL 2018, LAS ignores a relation's subtype."""
    tagged = attached = labelled = 0
    for tree, sentence in zip(gold, predicted, strict=True):
        for row, word in zip(tree, sentence, strict=True):
            right_head = row.head == (word.head.index + 1 if word.head else 0)
            tagged += row.tag.split()[0] == word.upos
            attached += right_head
            labelled += right_head and row.relation.split(":")[0] == word.relation.split(":")[0]
    words = sum(map(len, gold))
    return {name: percent(n, words, digits=2) for name, n in (("upos", tagged), ("uas", attached), ("las", labelled))}
