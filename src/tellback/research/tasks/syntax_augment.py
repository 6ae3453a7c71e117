"""Roughen a treebank's sentences into something like chat and speech."""

import random
from collections.abc import Sequence

from tellback.research.treebanks import Row, Tree
from tellback.structure.names import STAND_IN
from tellback.structure.words import MAX_WORDS

_INTERJECTIONS = ("yeah", "ok", "okay", "oh", "well", "haha", "lol", "yes", "no", "hey", "sure", "right", "alright")
_NAMES = (STAND_IN, STAND_IN, STAND_IN, "anna", "priya", "tom", "maria", "david", "kasia", "wei")
# `roughen` adds these, whether or not the treebank has them.
ADDED_TAGS = {"PROPN NNP", "INTJ UH", "PUNCT ,"}
ADDED_RELATIONS = {"vocative", "discourse", "punct", "parataxis"}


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
