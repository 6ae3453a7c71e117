"""CaRB's measure of open information extraction (Bhardwaj, Aggarwal and Mausam, 2019), as its scorer defaults to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tellback.action_graph import predicate
from tellback.errors import InputError
from tellback.research.corpora import read_lines
from tellback.structure.actions import Parse
from tellback.structure.subjects import Voice
from tellback.structure.tree import Sentence, Word
from tellback.structure.triples import extract_triples
from tellback.structure.words import plain_forms

_SPEECH_VERBS = ("said", "told", "added", "adds", "says")
_FORMS_OF_BE = {"be", "is", "am", "are", "was", "were", "been", "being"}


class Extraction(NamedTuple):
    """`rest` is all the arguments after the first, joined."""

    predicate: str
    subject: str
    rest: str


def measure_carb(corpora: Path, parse: Parse, *, split: str = "test") -> dict[str, float]:
    """Precision, recall and F1 on CaRB (`dev` or `test`). Its sentences stand alone, so pronouns stay as they are."""
    path = corpora / "carb" / f"{split}.tsv.gz"
    if not path.is_file():
        raise InputError(f"{path} does not exist. Fetch CaRB with `tellback data`, or set --corpora.")
    gold = defaultdict(list)
    for line in filter(str.strip, read_lines(path)):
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


def carb_scores(sentences: Iterable[tuple[Sequence[Extraction], Sequence[Extraction]]]) -> dict[str, float]:
    """From each sentence's gold and predicted tuples. Precision pairs them off; recall may reuse a prediction."""
    precise = recalled = 0.0
    predictions = references = 0
    for gold, predicted in sentences:
        references, predictions = references + len(gold), predictions + len(predicted)
        if not gold or not predicted:
            continue
        scores = np.array([[_match(wanted, found) for found in predicted] for wanted in gold])
        recalled += scores[:, :, 1].max(axis=1).sum()
        free = scores[:, :, 0]
        for _ in range(min(free.shape)):
            row, column = np.unravel_index(free.argmax(), free.shape)
            precise += free[row, column]
            free[row], free[:, column] = -1, -1
    precision, recall = precise / max(predictions, 1), recalled / max(references, 1)
    f1 = 2 * precision * recall / (precision + recall) if precision else 0
    return {name: round(100 * float(x), 1) for name, x in (("precision", precision), ("recall", recall), ("f1", f1))}


def _match(gold: Extraction, found: Extraction) -> tuple[float, float]:
    if any(verb in gold.predicate for verb in _SPEECH_VERBS):
        return max(_overlap(gold, found), _overlap(gold, Extraction(found.predicate, found.rest, found.subject)))
    return _overlap(gold, found)


def _overlap(gold: Extraction, found: Extraction) -> tuple[float, float]:
    """The shares of predicted and of gold words that match, slot by slot."""
    slots = [(Counter(ours.split()), Counter(theirs.split())) for ours, theirs in zip(found, gold, strict=True)]
    if gold.rest and not found.rest:
        return 0, 0
    slots = slots if gold.rest else slots[:2]
    shared = [(ours & theirs).total() for ours, theirs in slots]
    ours, theirs = slots[0]
    shared[0] += ours["be"] > theirs["be"] and not _FORMS_OF_BE.isdisjoint(theirs)
    if not shared[0]:
        return 0, 0
    return sum(shared) / sum(o.total() for o, _ in slots), sum(shared) / sum(t.total() for _, t in slots)
