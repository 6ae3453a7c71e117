import json
from pathlib import Path

import pytest
from tiny import tiny_bert

from tellback.conversation import Link
from tellback.research.corpora import write_records
from tellback.research.recipe import load_recipe

RECIPES = Path(__file__).parents[2] / "recipes" / "ddams"
COLOURS = {"train": ["red", "blue", "green", "pink"], "validation": ["blue", "red"], "test": ["green", "teal"]}


def meeting(name, colour):
    said = [
        ("Ann", "What colour should the case be?"),
        ("Bo", f"The case should be {colour}."),
        ("Cy", "And should it be so?"),
        ("Ann", "It needs two large buttons as well."),
        ("Bo", "That would cost far too much."),
    ]
    utterances = [{"speaker": speaker, "text": text} for speaker, text in said[: 3 + len(colour) % 3]]
    return {"id": name, "utterances": utterances, "summaries": [f"The team met. The case will be {colour}."]}


class RuleParser:
    """Stands in for the discourse parser, whose base would have to be downloaded."""

    def __init__(self, model):
        pass

    def parse(self, conversation):
        texts = [utterance.text for utterance in conversation.utterances[:-1]]
        return [Link(i, i + 1, "question-answer-pair" if "?" in text else "comment") for i, text in enumerate(texts)]


def rule_tagger(texts):
    return [["NOUN" if word in ("case", "colour") else "X" for word in text.split()] for text in texts]


@pytest.fixture(scope="package")
def corpora(tmp_path_factory):
    root = tmp_path_factory.mktemp("ddams")
    for corpus in ("ami", "icsi"):
        (root / corpus).mkdir()
        for split, colours in COLOURS.items():
            write_records([meeting(f"{split}-{c}", c) for c in colours], root / corpus / f"{split}.jsonl")
    (root / "parser").mkdir()
    manifest = {"version": 1, "task": "discourse", "base": None, "base_prefix": "", "settings": {}}
    (root / "parser" / "model.json").write_text(json.dumps(manifest))
    (root / "parser" / "weights.safetensors").touch()
    tiny_bert(root / "base")
    return root


@pytest.fixture(autouse=True)
def rule_parsers(corpora, monkeypatch):
    monkeypatch.setenv("TELLBACK_CACHE", str(corpora / "cache"))
    monkeypatch.setattr("tellback.structure.discourse.DiscourseParser", RuleParser)
    monkeypatch.setattr("tellback.research.tasks.ddams.load_tagger", lambda name: rule_tagger)


@pytest.fixture
def tiny_recipe(corpora):
    def load(name, *overrides):
        path = RECIPES / f"{name}.toml"
        tiny = [f"base={corpora / 'base'}", "network.word_size=12", "network.hidden_size=16", "training.epochs=1"]
        tiny += ["decoding.width=3", "decoding.min_length=4", "decoding.max_length=16"]
        if "parser" not in load_recipe(path).data:
            tiny.append(f"data.parser={corpora / 'parser'}")
        return load_recipe(path, [*tiny, *overrides])

    return load
