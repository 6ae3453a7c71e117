import json
import math

import pytest
from click.testing import CliRunner
from tiny import tiny_deberta
from tiny_training import CHATS, PASSAGES, RECIPES, tiny_recipe, tiny_settings, write_lines

from tellback import Summarizer
from tellback.cli import main
from tellback.conversation import Conversation
from tellback.errors import InputError, ModelError
from tellback.research.recipe import load_recipe
from tellback.research.tasks import task_class
from tellback.research.trainer import Trainer, train
from tellback.research.weights import load_weights, own_state
from tellback.runtime import store
from tellback.runtime.store import Model
from tellback.runtime.tensors import load_tensors
from tellback.summarize.checker import Checker

pytestmark = pytest.mark.usefixtures("temporary_cache")
VARIANTS = [f"sbart/{path.stem}" for path in sorted(RECIPES.glob("sbart/*.toml"))]
CONVERSATION = Conversation.from_dict({"id": "call", **CHATS[0]})
FORMS = {"chat": CHATS, "minutes": PASSAGES}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    return {name: write_lines(folder / f"{name}.jsonl", records) for name, records in FORMS.items()}


@pytest.fixture(scope="module", params=FORMS)
def trained(request, bart_base, files, shared_cache, tmp_path_factory):
    """The folder of a shipped model's recipe."""
    name, runs = request.param, tmp_path_factory.mktemp("runs")
    item = {"kind": "notes", "text": "{1} {1:2-17}.", "evidence": [1]}
    close = write_lines(runs / "close.jsonl", [{"id": "1", "items": [item]}])
    labels = [f"data.close_labels=['{close}']"] if name == "minutes" else []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TELLBACK_CACHE", str(shared_cache))
        train(tiny_recipe(name, bart_base, files[name], *labels), runs, runs / name)
    return runs / name


def task_of(recipe):
    return task_class(recipe.task)(recipe, RECIPES)


@pytest.mark.parametrize("name", VARIANTS)
def test_every_variant_learns(name, bart_base, files, tmp_path):
    task = task_of(tiny_recipe(name, bart_base, files["chat"]))
    before, trainer = own_state(task.network), Trainer(task, tmp_path)
    trainer.run()
    first, second = trainer.progress.history
    assert second["loss"] < first["loss"]
    changed = [name for name, value in own_state(task.network).items() if not value.equal(before[name])]
    graphs = {graph for fusion in task.network.shape.fusions for graph in fusion}
    assert {name.split(".")[1] for name in changed if name.startswith("graphs.")} == graphs
    assert task.test(tmp_path)[str(files["chat"])].keys() == {"rouge1", "rouge2", "rougeL"}


def test_the_random_graph_has_as_many_links_but_others(bart_base, files):
    chat = Conversation("", CONVERSATION.utterances * 3)
    parsed, random = (task_of(tiny_recipe(f"sbart/{n}", bart_base, files["chat"])) for n in ("both", "random"))
    assert len(random.analyse(chat).links) == len(parsed.analyse(chat).links)
    assert random.analyse(chat).links == random.analyse(chat).links != parsed.analyse(chat).links


def test_a_shipped_recipe_writes_a_whole_folder(trained):
    names = {"README.md", "decoder.onnx", "encoder.onnx", "model.json", "results.json", "weights.safetensors"}
    assert {path.name for path in trained.iterdir()} == names | {"outputs"}
    results = json.loads((trained / "results.json").read_text())
    assert results["history"][1]["loss"] < results["history"][0]["loss"]
    assert len(results["test"]["gates"]) == 2
    assert 0 <= results["test"]["shuffled graphs"]["changed"] <= 100


@pytest.mark.parametrize(("fewest", "is_listed"), [(1, True), (1000, False)])
def test_only_enough_examples_give_a_shortlist(fewest, is_listed, bart_base, files, tmp_path, monkeypatch):
    monkeypatch.setattr("tellback.research.tasks.sbart._FEWEST_FOR_A_SHORTLIST", fewest)
    train(tiny_recipe("chat", bart_base, files["chat"], "decoding.shortlist=8192"), tmp_path, tmp_path / "run")
    inputs = {value.name for value in Model(tmp_path / "run").session("decoder").get_inputs()}
    assert ("rare_tokens" in inputs) == is_listed
    assert Summarizer(tmp_path / "run").summarize(CONVERSATION).to_dict()["id"] == "call"


@pytest.mark.parametrize("by_name", [True, False])
def test_fine_tuning_on_one_file_without_ids(trained, by_name, bart_base, files, tmp_path, monkeypatch):
    settings = [f"base={bart_base}", "network.rank=2", "decoding.max_length=6", f"data.train={files[trained.name]}"]
    settings += ["training.epochs=1"] + [f"training.start={trained}"] * (not by_name)
    command = ["train", str(RECIPES / f"fine-tune-{trained.name}.toml"), "-o", str(tmp_path / "mine")]
    with monkeypatch.context() as patch:
        shipped = tmp_path / "shipped"
        shipped.mkdir()
        for folder in (*(store.SHIPPED / name for name in ("discourse", "syntax", "worth")), *[trained] * by_name):
            (shipped / folder.name).symlink_to(folder)
        patch.setattr(store, "SHIPPED", shipped)
        result = CliRunner().invoke(main, [*command, *(f"--set={setting}" for setting in settings)])
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout)["run"]["steps"] >= 1

    # A fresh adapter is zero here, so one that is near the start's came from it.
    start, tuned = (load_tensors(folder / "weights.safetensors") for folder in (trained, tmp_path / "mine"))
    adapter = "decoder.layers.0.fc1.lora_B"
    assert 0 < abs(tuned[adapter] - start[adapter]).max() < abs(start[adapter]).max() / 10
    minutes = Summarizer(tmp_path / "mine", wording="prose").summarize(CONVERSATION)
    assert minutes.to_dict()["utterances"] == CHATS[0]["utterances"]


@pytest.mark.parametrize("trained", ["chat"], indirect=True)
def test_the_ranking_stage_trains_on_from_chat(trained, bart_base, files, tmp_path):
    recipe = tiny_recipe("chat-ranking", bart_base, files["chat"], f"training.start={trained}", "data.candidates=3")
    results = train(recipe, tmp_path, tmp_path / "ranked")
    assert all(math.isfinite(figures["training_loss"]) for figures in results["history"])
    assert "rouge1" in results["validation"]
    assert Summarizer(tmp_path / "ranked").summarize(CONVERSATION).to_dict()["id"] == "call"


@pytest.mark.parametrize("trained", ["chat"], indirect=True)
def test_a_start_of_other_sizes_is_refused(trained, bart_base, files, tmp_path):
    recipe = tiny_recipe("chat", bart_base, files["chat"], f"training.start={trained}", "network.rank=3")
    with pytest.raises(ModelError, match="other sizes"):
        train(recipe, tmp_path, tmp_path / "run")


def test_the_checker_trains_and_its_export_equals_pytorch(tmp_path):
    right = {"kind": "actions", "owner": "{1}", "text": "Ring {0:13-20}", "evidence": [1]}
    judged = [right | {"verdict": "supported"}, right | {"owner": "{0}", "verdict": "flipped"}]
    labels = {"close_labels": [right], "judged": judged, "decoys": [right | {"text": "Sell it"}]}
    labels["revisions"] = [item | {"later": [["{0}", "No need."]]} for item in judged]
    paths = {name: write_lines(tmp_path / name, [{"id": "1", "items": items}]) for name, items in labels.items()}
    draft = {"kind": "notes", "text": "Tom will ring.", "evidence": [1], "verdict": "supported"}
    data = write_lines(tmp_path / "passages.jsonl", [{"id": "1", "draft": [draft], **PASSAGES[0]}])
    settings = tiny_settings(tiny_deberta(tmp_path / "base"), data, *(f"data.{n}=['{p}']" for n, p in paths.items()))
    recipe = load_recipe(RECIPES / "checker.toml", settings)
    results = train(recipe, tmp_path, tmp_path / "checker")
    assert results["test"].keys() >= {"judged_others AUC", "decoys AUC", "revisions AUC"}

    task, session = task_of(recipe).eval(), Model(tmp_path / "checker", precision="float32").session("checker")
    load_weights(task.network, tmp_path / "checker")
    for example in task.validation_examples:
        tokens = task.padded([example.tokens])
        wanted = task.network(tokens).sigmoid().detach().numpy()
        assert session.run(None, {"tokens": tokens.numpy()})[0] == pytest.approx(wanted, abs=1e-4)
    assert 0 < Checker(tmp_path / "checker").verdict("Casey: I will ring.", "Casey will ring.").right < 1
    with pytest.raises(InputError, match="has no key 'decoy'"):
        task_of(load_recipe(RECIPES / "checker.toml", [*settings, "data.decoy=[]"]))


def test_without_validation_data_every_tenth_conversation_is_held_out(bart_base, tmp_path):
    data = write_lines(tmp_path / "chats.jsonl", CHATS * 3)
    task = task_of(tiny_recipe("chat", bart_base, data, "data.validation=[]"))
    assert [record["id"] for record in task.records("validation")] == ["1", "11"]
    assert [record["id"] for record in task.records("train")] == [*"23456789", "10", "12"]


def test_an_example_that_is_too_long_is_reported(bart_base, files, tmp_path, caplog):
    data = write_lines(tmp_path / "chats.jsonl", [*CHATS, CHATS[0] | {"summaries": ["Long. " * 200]}])
    task = task_of(tiny_recipe("chat", bart_base, files["chat"], f"data.train={data}"))
    assert len(task.training_examples) == len(CHATS)
    assert "Left out 1 examples of more than 1024 tokens" in caplog.text


@pytest.mark.parametrize(
    ("name", "record", "message"),
    [
        ("chat", [], "has no 'utterances'"),
        ("chat", PASSAGES[0], "has no 'summaries'"),
        ("chat", CHATS[0] | {"summaries": "Tom will ring."}, "conversation 2: `summaries` must be a list"),
        ("chat", CHATS[0] | {"summaries": []}, "`summaries` must be a list"),
        ("chat", CHATS[0] | {"utterances": ["Ann: Hi."]}, "`utterances` must be a list of objects"),
        ("minutes", CHATS[0], "has no 'minutes'"),
        ("minutes", PASSAGES[0] | {"minutes": {"notes": ["Tom rings."]}}, "list of objects with a `text`"),
        ("minutes", PASSAGES[0] | {"minutes": {"tasks": []}}, "section 'tasks'"),
        ("minutes", PASSAGES[0] | {"minutes": {"notes": [{"text": "Hi", "evidence": [3]}]}}, "from 0 to 2"),
    ],
)
def test_a_record_of_the_wrong_form_is_named(name, record, message, bart_base, tmp_path):
    data = write_lines(tmp_path / "mine.jsonl", [FORMS[name][0], record])
    with pytest.raises(InputError, match=message):
        task_of(tiny_recipe(name, bart_base, data))


@pytest.mark.parametrize(
    ("setting", "message"),
    [("data.train=[]", "names no data"), ("network.rnak=2", "rnak"), ("data.validaton=a", "no key 'validaton'")],
)
def test_a_wrong_setting_is_named(setting, message, bart_base, files):
    with pytest.raises(InputError, match=message):
        task_of(tiny_recipe("chat", bart_base, files["chat"], setting))
