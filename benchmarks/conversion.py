"""A shipped model's merged weights, without its graph modules, in each peer's format."""

import subprocess
from pathlib import Path

from measuring import apart
from peers import ENVIRONMENT

from tellback.runtime.bases import base_file, our_name
from tellback.runtime.store import Model
from tellback.runtime.tensors import MergedWeights


def convert(model: Model, folder: Path, engine: str, *, python: str) -> None:
    """Write `folder / engine`, unless it is there. `python` is the interpreter that has the engine."""
    plain, target = folder / "transformers", folder / engine
    if not plain.exists():
        apart(_to_transformers, model, plain)
    if engine == "ctranslate2" and not target.exists():
        apart(_to_ctranslate2, model, plain, target)
    if engine == "openvino" and not target.exists():
        export = [python, "-m", "optimum.commands.optimum_cli", "export", "openvino", "--model", plain]
        options = ["--task", "text2text-generation-with-past", "--weight-format", "int8"]
        subprocess.run([*export, *options, target], stdout=subprocess.DEVNULL, env=ENVIRONMENT, check=True)


def _to_transformers(model: Model, target: Path) -> None:
    import torch
    from transformers import BartConfig, BartForConditionalGeneration, GenerationConfig

    network = BartForConditionalGeneration(BartConfig.from_json_file(base_file(model.base, "config.json")))
    weights = MergedWeights(model.folder / "weights.safetensors", model.base, "")
    for name, parameter in network.named_parameters():
        parameter.data = torch.tensor(weights[our_name(name)])
    network.generation_config = GenerationConfig(eos_token_id=2, pad_token_id=1, decoder_start_token_id=2)
    network.save_pretrained(target)


def _to_ctranslate2(model: Model, plain: Path, target: Path) -> None:
    from ctranslate2.converters import TransformersConverter
    from transformers import PreTrainedTokenizerFast

    marks = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}

    class Converter(TransformersConverter):
        def load_tokenizer(self, *_, **__):
            return PreTrainedTokenizerFast(tokenizer_object=model.tokenizer(), **marks)

    Converter(str(plain)).convert(str(target), quantization="int8")
