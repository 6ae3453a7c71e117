"""Other engines, given a shipped model's merged weights (without its graph modules) and its exact input tokens."""

from pathlib import Path

from tellback.runtime.bases import base_file, our_name
from tellback.runtime.store import Model
from tellback.runtime.tensors import MergedWeights

BATCH = 16


def convert(model: Model, folder: Path) -> None:
    import ctranslate2
    import torch
    from transformers import BartConfig, BartForConditionalGeneration, GenerationConfig, PreTrainedTokenizerFast

    network = BartForConditionalGeneration(BartConfig.from_json_file(base_file(model.base, "config.json")))
    weights = MergedWeights(model.folder / "weights.safetensors", model.base, "")
    for name, parameter in network.named_parameters():
        parameter.data = torch.tensor(weights[our_name(name)])
    network.generation_config = GenerationConfig(eos_token_id=2, pad_token_id=1, decoder_start_token_id=2)
    network.save_pretrained(folder / "transformers")
    marks = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=model.tokenizer(), **marks)

    class Converter(ctranslate2.converters.TransformersConverter):
        def load_tokenizer(self, *_, **__):
            return tokenizer

    Converter(str(folder / "transformers")).convert(str(folder / "ctranslate2"), quantization="int8")


def ctranslate2_engine(model: Model, folder: Path, threads: int):
    """Returns a function from the sources' tokens to the number of tokens written."""
    import ctranslate2

    translator = ctranslate2.Translator(str(folder / "ctranslate2"), compute_type="int8", intra_threads=threads)
    tokenizer, decoding = model.tokenizer(), model.settings["decoding"]

    def generate(sources):
        results = translator.translate_batch(
            [[tokenizer.id_to_token(token) for token in source] for source in sources],
            target_prefix=[["<s>"]] * len(sources),
            max_batch_size=BATCH,
            beam_size=decoding["beams"],
            length_penalty=decoding.get("length_penalty", 1),
            max_decoding_length=decoding["max_length"],
        )
        return sum(len(result.hypotheses[0]) - 1 for result in results)

    return generate


def transformers_engine(model: Model, folder: Path, threads: int):
    import torch
    from transformers import BartForConditionalGeneration

    torch.set_num_threads(threads)
    network, decoding = (
        BartForConditionalGeneration.from_pretrained(folder / "transformers"),
        model.settings["decoding"],
    )
    search = {"num_beams": decoding["beams"], "max_new_tokens": decoding["max_length"], "suppress_tokens": [0]}
    if decoding["beams"] > 1:
        search |= {"early_stopping": True, "length_penalty": decoding.get("length_penalty", 1)}

    def generate(sources):
        ordered, written = sorted(sources, key=len), 0
        for first in range(0, len(ordered), BATCH):
            rows = [torch.tensor(source) for source in ordered[first : first + BATCH]]
            tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=1)
            start = torch.tensor([[2, 0]] * len(rows))
            written += int(
                (network.generate(tokens, attention_mask=tokens != 1, decoder_input_ids=start, **search) > 2).sum()
            )
        return written

    return generate


ENGINES = {"ctranslate2": ctranslate2_engine, "transformers": transformers_engine}
