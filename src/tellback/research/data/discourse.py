"""Dialogues with discourse links, in Shi and Huang's JSON: STAC and Molweni."""

from collections import Counter

from tellback.conversation import RELATIONS
from tellback.research.corpora import Record
from tellback.research.data.layout import Files, split_file, utterance
from tellback.research.data.upstream import Upstream, read_json

_ABBREVIATIONS = {"qap": "question-answer-pair", "q-elab": "question-elaboration"}


def stac(upstream: Upstream) -> Files:
    """Upstream, a dialogue's id is its game. Ours adds its number in the game."""
    for split, path in upstream.splits(train=["train.json"], test=["test.json"]).items():
        seen: Counter[str] = Counter()
        records = []
        for dialogue in read_json(path):
            seen[dialogue["id"]] += 1
            records.append(_record(f"{dialogue['id']}_{seen[dialogue['id']]}", dialogue))
        yield split_file(split, records)


def molweni(upstream: Upstream) -> Files:
    """Train is the reading-comprehension release's where there is a choice, and the rest the parsing release's."""
    paths = upstream.splits(
        train=["MRC(withDiscourse)/train.json", "train.json"],
        validation=["DP/dev.json", "dev.json"],
        test=["DP/test.json", "test.json"],
    )
    for split, path in paths.items():
        content = read_json(path)
        dialogues = content["data"]["dialogues"] if isinstance(content, dict) else content
        yield split_file(split, (_record(f"{path.stem}_{d.get('id', n)}", d) for n, d in enumerate(dialogues)))


def _record(name: str, dialogue: Record) -> Record:
    links = [
        {"source": link["x"], "target": link["y"], "relation": _relation(link["type"])}
        for link in dialogue["relations"]
    ]
    return {
        "id": name,
        "utterances": [utterance(unit["speaker"], unit["text"]) for unit in dialogue["edus"]],
        # One link in Molweni has a mistyped label.
        "links": sorted(
            (link for link in links if link["relation"] in RELATIONS), key=lambda link: (link["target"], link["source"])
        ),
    }


def _relation(label: str) -> str:
    name = label.lower().replace("_", "-")
    return _ABBREVIATIONS.get(name, name)
