"""How well third-person pronouns are resolved, against GUM's coreference chains."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tellback.research.scoring import percent
from tellback.research.treebanks import Tree, read_treebank, unparsed
from tellback.structure import lexicon
from tellback.structure.actions import Parse
from tellback.structure.antecedents import Antecedents
from tellback.structure.tree import Word

_MENTION_EDGE = re.compile(r"\((?P<opens>\d+)[^()]*(?P<single>\))?|(?P<closes>\d+)\)")


def measure_pronouns(corpora: Path, parse: Parse, *, split: str = "test") -> dict[str, Any]:
    """On GUM (`dev` or `test`): of third-person pronouns in a gold chain, the share resolved and, of those, right."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in read_treebank(corpora, f"ud-english-gum/en_gum-ud-{split}"):
        sentences = [unparsed(tree) for tree in document]
        parse(sentences)
        entities: dict[Word, set[str]] = {}
        antecedents = Antecedents()
        for tree, sentence in zip(document, sentences, strict=True):
            entities |= zip(sentence, _entities(tree), strict=True)
            found = antecedents.resolve(sentence)
            for row, word in zip(tree, sentence, strict=True):
                kind = lexicon.THIRD_PERSON.get(word.form)
                # A pronoun that refers to nothing counts only against us, when it is resolved all the same.
                if kind and row.tag.startswith("PRON") and (entities[word] or word in found):
                    right = word in found and bool(entities[word] & entities[found[word]])
                    for name in ("all", "he, she" if kind in ("he", "she") else kind):
                        counts[name].update(pronouns=1, resolved=word in found, right=right)
    return {
        name: {
            "pronouns": count["pronouns"],
            "resolved": percent(count["resolved"], count["pronouns"]),
            "right_of_resolved": percent(count["right"], count["resolved"]),
            "right_of_all": percent(count["right"], count["pronouns"]),
        }
        for name, count in sorted(counts.items())
    }


def _entities(tree: Tree) -> list[set[str]]:
    """For each word, the entities of the mentions that it heads."""
    headed: list[set[str]] = [set() for _ in tree]
    for entity, span in _mentions(tree):
        head = next(index for index in span if tree[index].head - 1 not in span)
        # Any part of a name may stand for it.
        for index in span:
            if index == head or (tree[index].head - 1 == head and tree[index].relation == "flat"):
                headed[index].add(entity)
    return headed


def _mentions(tree: Tree) -> Iterator[tuple[str, range]]:
    starts = defaultdict(list)
    for index, row in enumerate(tree):
        notes = next((note for note in row.notes.split("|") if note.startswith("Entity=")), "")
        for edge in _MENTION_EDGE.finditer(notes):
            entity = edge["opens"] or edge["closes"]
            if edge["opens"]:
                starts[entity].append(index)
            if (edge["single"] or edge["closes"]) and starts[entity]:
                yield entity, range(starts[entity].pop(), index + 1)
