import pytest
from tiny_training import RECIPES, write_lines

from tellback.errors import InputError
from tellback.research.recipe import load_recipe
from tellback.research.trainer import train
from tellback.summarize.linear import load_linear
from tellback.summarize.worth import Worth

WORTHS = {"The budget fell by 40 percent.": 3, "It is nice.": 1}
PASSAGES = [
    {"id": str(number), "source": str(number), "utterances": [{"speaker": "Ann", "text": text}]}
    for number, text in enumerate(WORTHS)
]


def recipe_for(passages, folder):
    judged = [
        {"id": str(number), "items": [{"kind": "notes", "text": text, "worth": worth}]}
        for number, (text, worth) in enumerate(WORTHS.items())
    ]
    data, labels = write_lines(folder / "passages.jsonl", passages), write_lines(folder / "judged.jsonl", judged)
    settings = [f"data.{role}=['{data}']" for role in ("train", "validation", "background")]
    settings += [f"data.judged=['{labels}']", "data.fewest_sources=1", "data.fewest_examples=1"]
    return load_recipe(RECIPES / "worth.toml", settings)


def test_a_main_point_comes_to_outrank_a_trifle(tmp_path):
    assert train(recipe_for(PASSAGES, tmp_path), tmp_path, tmp_path / "worth")["validation"]["worth AUC"] == 1
    weights, settings = load_linear(str(tmp_path / "worth"), features="features")
    worth = Worth(weights, settings["rarity"])
    assert worth.of("The budget fell by 12 percent.") > 0 > worth.of("Nice.")


def test_background_passages_must_name_their_source(tmp_path):
    passages = [{"id": passage["id"], "utterances": passage["utterances"]} for passage in PASSAGES]
    with pytest.raises(InputError, match="has no 'source'"):
        train(recipe_for(passages, tmp_path), tmp_path, tmp_path / "worth")
