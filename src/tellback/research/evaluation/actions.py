"""Measurements of the action graph: the parser, the extractor, pronouns, coverage, and whether "who" is right."""

import gzip
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tellback.action_graph import predicate
from tellback.conversation import Conversation, Structure, Triple
from tellback.errors import InputError
from tellback.research.corpora import Record, load_split, read_records
from tellback.research.evaluation.carb import Extraction, carb_scores
from tellback.research.treebanks import Tree, attachment_scores, read_treebank, unparsed
from tellback.structure import lexicon
from tellback.structure.actions import Parse
from tellback.structure.antecedents import Antecedents
from tellback.structure.subjects import Voice
from tellback.structure.tree import Sentence, Word
from tellback.structure.triples import extract_triples
from tellback.structure.words import plain_forms

Analyse = Callable[[Conversation], Structure]
_MENTION_EDGE = re.compile(r"\((?P<opens>\d+)[^()]*(?P<single>\))?|(?P<closes>\d+)\)")


def measure_parser(corpora: Path, parse: Parse, *, split: str = "test") -> dict[str, float]:
    """UPOS, UAS and LAS on UD English EWT (`dev` or `test`), from its own sentences and words."""
    trees = [tree for document in read_treebank(corpora, f"ud-english-ewt/en_ewt-ud-{split}") for tree in document]
    sentences = [unparsed(tree) for tree in trees]
    parse(sentences)
    return attachment_scores(trees, sentences)


def measure_carb(corpora: Path, parse: Parse, *, split: str = "test") -> dict[str, float]:
    """Precision, recall and F1 on CaRB (`dev` or `test`). Its sentences stand alone, so pronouns stay as they are."""
    path = corpora / "carb" / f"{split}.tsv.gz"
    if not path.is_file():
        raise InputError(f"{path} does not exist. Fetch CaRB with `tellback data`, or set --corpora.")
    gold = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8-sig") as lines:
        for line in filter(str.strip, lines):
            text, relation, *arguments = line.strip().split("\t")
            subject, *rest = [argument for argument in arguments if "C: " not in argument] or [""]
            gold[text].append(Extraction(relation, subject, " ".join(rest)))
    sentences = [list(map(Word, text.split(), plain_forms(text.split()))) for text in gold]
    parse(sentences)
    return carb_scores(zip(gold.values(), map(_extractions, sentences), strict=True))


def _extractions(sentence: Sentence) -> list[Extraction]:
    for word in sentence:
        if word.upos == "PRON" and not word.tag.startswith("W"):
            word.upos = "NOUN"
    return [Extraction(predicate(found), found.who, found.what) for found in extract_triples(sentence, Voice(), 0)]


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
            "resolved": _percent(count["resolved"], count["pronouns"]),
            "right_of_resolved": _percent(count["right"], count["resolved"]),
            "right_of_all": _percent(count["right"], count["pronouns"]),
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


def measure_coverage(corpora: Path, analyse: Analyse, *, split: str = "samsum/test") -> dict[str, float]:
    """The share of a split's conversations that get a triple."""
    counts = [len(analyse(Conversation.from_dict(record)).triples) for record in load_split(corpora, split)]
    covered = _percent(sum(map(bool, counts)), len(counts))
    return {"conversations": len(counts), "with_a_triple": covered, "triples": sum(counts)}


def measure_who(corpora: Path, analyse: Analyse, labels: Path) -> dict[str, dict[str, float]]:
    """The share of triples whose "who" is right, on labelled utterances, for each corpus and for all.

    A label names an utterance and judges its triples by `triple_key`. One that it doesn't judge counts as wrong.
    """
    judged: defaultdict[str, defaultdict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for label in read_records(labels):
        judged[label["split"]][label["id"]].append(label)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for split, by_id in judged.items():
        for record in (record for record in load_split(corpora, split) if record["id"] in by_id):
            triples = analyse(Conversation.from_dict(record)).triples
            for label in by_id[record["id"]]:
                verdicts = [label["right"].get(triple_key(t)) for t in triples if t.utterance == label["utterance"]]
                for name in ("all", split):
                    counts[name].update(utterances=1, triples=len(verdicts))
                    counts[name].update(right=verdicts.count(True), unjudged=verdicts.count(None))
    return {name: {**n, "accuracy": _percent(n["right"], n["triples"])} for name, n in counts.items()}


def triple_key(triple: Triple) -> str:
    """Names a subject and its verb without quoting the corpus."""
    return hashlib.sha256(f"{triple.who}|{triple.doing}".encode()).hexdigest()[:10]


def _percent(part: int, whole: int) -> float:
    return round(100 * part / max(whole, 1), 1)
