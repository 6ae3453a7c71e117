"""The triples of real conversations: how many get one, and whether "who" is right."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from tellback.conversation import Conversation, Structure, Triple
from tellback.research.corpora import Record, load_split, read_records
from tellback.research.forms import load_conversations
from tellback.research.scoring import percent

Analyse = Callable[[Conversation], Structure]


def measure_coverage(corpora: Path, analyse: Analyse, *, split: str = "samsum/test") -> dict[str, float]:
    """The share of a split's conversations that get a triple."""
    counts = [len(analyse(Conversation.from_dict(record)).triples) for record in load_conversations(corpora, split)]
    covered = percent(sum(map(bool, counts)), len(counts))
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
    return {name: {**n, "accuracy": percent(n["right"], n["triples"])} for name, n in counts.items()}


def triple_key(triple: Triple) -> str:
    """Names a subject and its verb without quoting the corpus."""
    return hashlib.sha256(f"{triple.who}|{triple.doing}".encode()).hexdigest()[:10]
