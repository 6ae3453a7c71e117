"""Read Universal Dependencies treebanks, and roughen their sentences into something like chat and speech."""

import gzip
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tellback.errors import InputError
from tellback.structure.names import STAND_IN
from tellback.structure.tree import Sentence, Word, annotate
from tellback.structure.words import MAX_WORDS, plain_forms

_INTERJECTIONS = ("yeah", "ok", "okay", "oh", "well", "haha", "lol", "yes", "no", "hey", "sure", "right", "alright")
_NAMES = (STAND_IN, STAND_IN, STAND_IN, "anna", "priya", "tom", "maria", "david", "kasia", "wei")


class Row(NamedTuple):
    """One word of a gold tree. Heads count from 1, and 0 is the root. `notes` is CoNLL-U's last column."""

    text: str
    form: str
    tag: str
    head: int
    relation: str
    notes: str = ""


Tree = list[Row]
Document = list[Tree]


def read_treebank(corpora: Path, name: str) -> list[Document]:
    """The documents of `corpus/file` under `corpora`, where the file ends in .conllu.gz."""
    path = corpora / f"{name}.conllu.gz"
    if not path.is_file():
        raise InputError(f"{path} does not exist. Fetch the treebank with `tellback data`, or set --corpora.")
    documents: list[Document] = []
    with gzip.open(path, "rt", encoding="utf-8-sig") as file:
        for block in file.read().strip().split("\n\n"):
            if "# newdoc" in block or not documents:
                documents.append([])
            documents[-1].append(list(_rows(block)))
    return documents


def _rows(block: str) -> Iterator[Row]:
    # Ranges (1-2) and empty nodes (8.1) are not words of the basic tree.
    lines = [columns for line in block.split("\n") if (columns := line.split("\t"))[0].isdigit()]
    for columns, form in zip(lines, plain_forms([columns[1] for columns in lines]), strict=True):
        _, text, _, upos, tag, features, head, relation, _, notes = columns
        yield Row(text, form, f"{upos} {'IMP' if 'Mood=Imp' in features else tag}", int(head), relation, notes)


def unparsed(tree: Tree) -> Sentence:
    return [Word(row.text, row.form) for row in tree]


def parsed(tree: Tree) -> Sentence:
    sentence = unparsed(tree)
    annotate(sentence, [row.tag for row in tree], [row.head for row in tree], [row.relation for row in tree])
    return sentence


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
    return {name: round(100 * n / words, 2) for name, n in (("upos", tagged), ("uas", attached), ("las", labelled))}


def roughen(trees: Sequence[Tree], chance: random.Random) -> list[Tree]:
    """Run some sentences together, drop punctuation, and add the interjections and calls by name that prose lacks."""
    rough: list[Tree] = []
    for tree in trees:
        if tree[0].tag.startswith(("PRON", "AUX", "VERB IMP")):
            if chance.random() < 0.08:
                tree = _open_with(tree, chance.choice(_NAMES), "PROPN NNP", "vocative", comma=chance.random() < 0.7)
            if chance.random() < 0.12:
                word = chance.choice(_INTERJECTIONS)
                tree = _open_with(tree, word, "INTJ UH", "discourse", comma=chance.random() < 0.5)
        draw = chance.random()
        if draw < 0.12 and rough and len(rough[-1]) + len(tree) <= MAX_WORDS:
            rough[-1] = _join(_unpunctuated(rough[-1], wholly=draw < 0.08), _unpunctuated(tree, wholly=draw < 0.08))
        else:
            rough.append(_unpunctuated(tree, wholly=draw < 0.22) if draw < 0.45 else tree)
    return rough


def _root(tree: Tree) -> int:
    return next(number for number, row in enumerate(tree, 1) if row.head == 0)


def _shifted(tree: Tree, by: int) -> Tree:
    return [row._replace(head=row.head + by) if row.head else row for row in tree]


def _open_with(tree: Tree, form: str, tag: str, relation: str, *, comma: bool) -> Tree:
    opening = [Row(form, form, tag, _root(tree) + 1 + comma, relation), Row(",", ",", "PUNCT ,", 1, "punct")]
    return opening[: 1 + comma] + _shifted(tree, 1 + comma)


def _join(first: Tree, second: Tree) -> Tree:
    root = _root(first)
    return first + [r if r.head else r._replace(head=root, relation="parataxis") for r in _shifted(second, len(first))]


def _unpunctuated(tree: Tree, *, wholly: bool) -> Tree:
    """Without its last mark, or without any but hyphens."""
    heads = {row.head for row in tree}
    kept = [
        number
        for number, row in enumerate(tree, 1)
        if row.relation != "punct" or row.tag == "PUNCT HYPH" or number in heads or not (wholly or number == len(tree))
    ]
    renumbered = {old: new for new, old in enumerate([0, *kept])}
    return [tree[number - 1]._replace(head=renumbered[tree[number - 1].head]) for number in kept]
