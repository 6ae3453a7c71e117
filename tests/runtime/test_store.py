import errno
import json
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import pytest
from onnx import TensorProto, helper
from safetensors.numpy import load_file
from tiny import tiny_bart

from tellback.errors import ModelError
from tellback.runtime import build
from tellback.runtime.store import FOLDER_VERSION, SHIPPED, Model
from tellback.runtime.tensors import save_tensors

WEIGHT = "encoder.layers.0.fc1.weight"
ROWS = np.random.default_rng(0).normal(size=(3, 32)).astype(np.float32)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TELLBACK_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("TELLBACK_BASES", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path, bart_base):
    """A model that multiplies by one of its base's matrices."""
    folder, weight = tmp_path / "model", build.WEIGHT_PREFIX + WEIGHT
    folder.mkdir()
    nodes = [helper.make_node("Transpose", [weight], ["t"]), helper.make_node("MatMul", ["rows", "t"], ["out"])]
    *inputs, out = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("rows", weight, "out"))
    graph = helper.make_graph(nodes, "product", inputs, [out])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    model.metadata_props.add(key="int8", value=json.dumps([weight]))
    (folder / "product.onnx").write_bytes(model.SerializeToString())
    save_tensors({"unused": np.zeros(1)}, folder / "weights.safetensors")
    write_manifest(folder, bart_base)
    return folder


def write_manifest(folder, base, version=FOLDER_VERSION):
    manifest = {"version": version, "task": "product", "base": base, "base_prefix": "", "settings": {}}
    (folder / "model.json").write_text(json.dumps(manifest))


def product(folder, rows=ROWS, **options):
    return Model(folder, **options).session("product").run(None, {"rows": rows})[0]


def built(cache):
    return [path.name for path in cache.iterdir() if path.is_dir()]


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-5), ("int8", 0.05)])
def test_a_graph_is_filled_from_its_base(folder, bart_base, precision, tolerance):
    wanted = ROWS @ load_file(f"{bart_base}/model.safetensors")[WEIGHT].T
    assert product(folder, precision=precision) == pytest.approx(wanted, abs=tolerance)


def test_an_int8_row_does_not_depend_on_its_neighbours(folder):
    together = product(folder, ROWS * np.array([[1], [1000], [0]], np.float32))
    assert (together[0] == product(folder, ROWS[:1])[0]).all()
    assert (together[2] == 0).all()


def test_new_weights_in_the_same_folder_are_built_again(folder):
    assert product(folder).any()
    save_tensors({WEIGHT: np.zeros((64, 32))}, folder / "weights.safetensors")
    assert not product(folder).any()


def test_an_interrupted_build_leaves_nothing(folder, cache, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(build, "round_for_product", raising(KeyboardInterrupt()))
        product(folder)
    assert built(cache) == []
    assert product(folder).shape == (3, 64)


def test_what_a_killed_build_left_is_cleared(folder, cache):
    before, [name] = product(folder), built(cache)
    (cache / name / "product.data").write_bytes(b"half")
    (cache / name).rename(cache / f"{name}.partial")
    assert (product(folder) == before).all()
    assert built(cache) == [name]


def test_two_builders_at_once_build_once(folder, cache, monkeypatch):
    both_found_nothing, builds = threading.Barrier(2, timeout=30), []
    build_once, build_graph = Model._build_once, build.build_graph
    # On Python 3.11 a cached property has a lock of its own, which would keep threads from racing as processes do.
    monkeypatch.setattr(Model, "_built", property(Model._built.func))
    monkeypatch.setattr(Model, "_build_once", lambda *given: (both_found_nothing.wait(), build_once(*given)))
    monkeypatch.setattr(build, "build_graph", lambda *given, **options: builds.append(build_graph(*given, **options)))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(product, [folder, folder])
    assert (first == second).all()
    assert len(builds) == len(built(cache)) == 1


def test_a_full_disk_is_named_and_the_space_given_back(folder, cache, monkeypatch):
    monkeypatch.setattr(build, "round_for_product", raising(OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(ModelError, match=r"disk is full.*TELLBACK_CACHE"):
        product(folder)
    assert built(cache) == []


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (httpx.ConnectError("no route"), "first run needs the network"),
        (FileNotFoundError("not in the hub's cache"), "first run needs the network"),
        (OSError(errno.ENOSPC, "No space left on device"), "disk is full"),
    ],
)
def test_a_failed_download_names_its_cause(folder, monkeypatch, error, message):
    write_manifest(folder, "bart-base")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", raising(error))
    with pytest.raises(ModelError, match=message):
        product(folder)


def test_only_the_first_run_needs_the_network(folder, bart_base, monkeypatch):
    write_manifest(folder, "bart-base")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda _, name, revision: f"{bart_base}/{name}")
    first = product(folder)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", raising(httpx.ConnectError("no route")))
    assert (product(folder) == first).all()
    assert Model(folder).tokenizer().token_to_id("</s>") == 2


def test_a_copied_base_needs_no_network(folder, tmp_path, monkeypatch):
    write_manifest(folder, "bart-base")
    tiny_bart(tmp_path / "bases" / "bart-base")
    monkeypatch.setenv("TELLBACK_BASES", str(tmp_path / "bases"))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", raising(httpx.ConnectError("no route")))
    assert product(folder).shape == (3, 64)


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors", "product.onnx"])
@pytest.mark.parametrize("share", [None, 0, 0.5])
def test_a_missing_or_cut_file_gets_a_message(folder, name, share):
    content = (folder / name).read_bytes()
    (folder / name).unlink()
    if share is not None:
        (folder / name).write_bytes(content[: int(share * len(content))])
    with pytest.raises(ModelError, match=r"damaged|not a model|folder is whole"):
        product(folder)


def test_a_newer_folder_asks_for_an_upgrade(folder, bart_base):
    write_manifest(folder, bart_base, FOLDER_VERSION + 1)
    with pytest.raises(ModelError, match="newer Tellback"):
        Model(folder)


def test_a_pickle_is_never_loaded(folder, tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "loaded",)

    (folder / "weights.safetensors").write_bytes(pickle.dumps(Marker()))
    with pytest.raises(ModelError, match="damaged"):
        product(folder)
    assert not (tmp_path / "loaded").exists()


def test_shipped_folders_hold_data_alone():
    assert {path.suffix for path in SHIPPED.glob("*/*")} == {".json", ".md", ".onnx", ".safetensors"}
