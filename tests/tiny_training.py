"""A few invented conversations, and the real recipes shrunk to fit them."""

import json
from pathlib import Path

from tellback.research.recipe import load_recipe

RECIPES = Path(__file__).parent.parent / "recipes"
_ERRANDS = [("Ann", "Tom", "venue"), ("Bex", "Raj", "bank"), ("Eva", "Sam", "shop"), ("Joe", "Mia", "vet")]


def _utterances(asker, doer, place):
    said = [(asker, f"Can you ring the {place}?"), (doer, "I will ring today."), (asker, "Thanks.")]
    return [{"speaker": speaker, "text": text} for speaker, text in said]


CHATS = [{"utterances": _utterances(*e), "summaries": [f"{e[1]} will ring the {e[2]}."]} for e in _ERRANDS]
PASSAGES = [
    {
        "title": place.title(),
        "utterances": _utterances(asker, doer, place),
        "minutes": {"actions": [{"owner": doer, "text": f"Ring the {place}", "due": "today", "evidence": [1, 0]}]},
    }
    for asker, doer, place in _ERRANDS
]


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def tiny_settings(base, data, *more):
    """What `--set` takes. Every role gets the same file."""
    roles = [f"data.{role}=['{data}']" for role in ("train", "validation", "test")]
    training = ["training.epochs=2", "training.validate_every=1", "training.warmup=1", "training.rate=0.01"]
    return [f"base={base}", *roles, *training, "network.rank=2", "data.batch_tokens=250", *more]


def tiny_recipe(name, base, data, *more):
    return load_recipe(RECIPES / f"{name}.toml", tiny_settings(base, data, "decoding.max_length=6", *more))
