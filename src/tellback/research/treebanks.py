"""Read Universal Dependencies treebanks."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tellback.errors import InputError
from tellback.research.corpora import read_text
from tellback.structure.tree import Sentence, Word
from tellback.structure.words import plain_forms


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
    for block in read_text(path).strip().split("\n\n"):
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
