import json
from pathlib import Path

from tellback import Utterance
from tellback.research.recipe import load_recipe
from tellback.research.trainer import train
from tellback.summarize.drafts import Draft
from tellback.summarize.linear import load_linear
from tellback.summarize.odds import CueModel

RECIPE = Path(__file__).parents[2] / "recipes" / "cues.toml"
SAID = [("Ann", "I'll show the slides."), ("Tom", "I'll ring the venue.")]


def test_a_promise_that_minutes_keep_outranks_one_that_they_pass_over(tmp_path):
    utterances = [{"speaker": speaker, "text": text} for speaker, text in SAID]
    minutes = {"actions": [{"owner": "Tom", "text": "Ring the venue", "evidence": [1]}]}
    data = tmp_path / "passages.jsonl"
    data.write_text(json.dumps({"id": "1", "utterances": utterances, "minutes": minutes}) + "\n")
    settings = [f"data.{role}=['{data}']" for role in ("train", "validation")] + ["data.fewest_passages=1"]
    settings += [f"data.{labels}=[]" for labels in ("close_labels", "judged", "decoys")]

    assert train(load_recipe(RECIPE, settings), tmp_path, tmp_path / "cues")["validation"]["AUC"] == 1

    weights, stored = load_linear(str(tmp_path / "cues"), features="cues")
    model = CueModel(weights, stored["odds"])
    lines = [Utterance("Casey", SAID[0][1]), Utterance("Morgan", SAID[1][1])]
    shown, rung = Draft("actions", "Show the slides", (0,), "Casey"), Draft("actions", "Ring the venue", (1,), "Morgan")
    assert model.prior(shown, lines) < 0 < model.prior(rung, lines)
