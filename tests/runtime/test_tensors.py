import numpy as np
import pytest
from safetensors.numpy import load_file

from tellback.errors import InputError
from tellback.runtime.build import round_for_product
from tellback.runtime.tensors import MergedWeights, load_tensors, save_tensors
from tellback.runtime.threads import usable_threads


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


@pytest.mark.parametrize("weight", [normal(200, 64), normal(50, 33), np.ones((2, 8)), -abs(normal(200, 2))])
def test_no_pair_of_int8_products_can_overflow_16_bits(weight):
    values, scales = round_for_product(weight)
    pairs = values[:, : weight.shape[1] // 2 * 2].astype(int).reshape(len(weight), -1, 2)
    for activations in ([255, 255], [255, 0], [0, 255]):
        assert abs(pairs @ activations).max() < 2**15
    assert (abs(values * scales[:, None] - weight) <= 0.501 * scales[:, None]).all()


def test_tensors_come_back_within_their_rounding(tmp_path):
    tensors = {"wide": normal(64, 128), "x.lora_B": normal(512, 16), "bias": normal(9), "zeros": np.zeros((64, 64))}
    tensors["ids"] = np.arange(5000)
    save_tensors(tensors, tmp_path / "weights")
    loaded = load_tensors(tmp_path / "weights")
    assert loaded.keys() == tensors.keys()
    assert load_file(tmp_path / "weights")["wide"].dtype == np.int8
    assert (loaded.pop("ids") == tensors["ids"]).all()
    for name, tensor in loaded.items():
        assert tensor == pytest.approx(tensors[name], abs=float(abs(tensors[name]).max()) / 250)


def test_an_adapter_is_merged_into_its_base(tmp_path, bart_base):
    base, layer = load_file(f"{bart_base}/model.safetensors"), "encoder.layers.0.fc1"
    ours = {f"{layer}.lora_A": np.ones((2, 32)), f"{layer}.lora_B": np.full((64, 2), 0.25)}
    save_tensors(ours | {f"{layer}.bias": np.ones(64)}, tmp_path / "weights")
    merged = MergedWeights(tmp_path / "weights", bart_base, "")
    assert merged[f"{layer}.weight"] == pytest.approx(base[f"{layer}.weight"] + 1)
    assert (merged[f"{layer}.bias"] == 1).all()
    assert (merged["embed_tokens.weight"] == base["shared.weight"]).all()


def test_the_user_chooses_the_threads(monkeypatch):
    monkeypatch.setenv("TELLBACK_THREADS", "3")
    assert usable_threads() == 3
    monkeypatch.setenv("TELLBACK_THREADS", "0")
    with pytest.raises(InputError, match="whole number from 1"):
        usable_threads()
