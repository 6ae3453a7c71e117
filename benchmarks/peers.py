"""Other engines, running plain BART on the tokens that Tellback's generator was given.

As a script it reads a `Trial` as JSON and prints its figures. It does not import Tellback, so any interpreter
that has the engine can run it. An engine is a function from the sources' tokens to the tokens written.
"""

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from measuring import peak_megabytes, seconds

# For every process that imports a peer, which might otherwise report its use as it is imported.
ENVIRONMENT = os.environ | dict.fromkeys(
    ["OPENVINO_TELEMETRY_OPTOUT", "NNCF_CI", "ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "HF_HUB_OFFLINE"], "1"
)
BEGIN, PAD, END = 0, 1, 2


@dataclass(frozen=True, kw_only=True)
class Trial:
    """`batch` counts sources. CTranslate2 shares `threads` out among `workers`, each with a batch of its own."""

    engine: str
    folder: str
    sources: list[list[int]]
    beams: int
    max_length: int
    length_penalty: float
    threads: int
    workers: int
    batch: int
    repeats: int

    def run(self, python: str) -> dict:
        """Its figures and the tokens `written`, from a process of its own."""
        printed = subprocess.check_output([python, __file__], input=json.dumps(asdict(self)).encode(), env=ENVIRONMENT)
        return json.loads(printed)


def ctranslate2_engine(trial: Trial):
    # It imports these if it finds them, and their memory is not its own.
    sys.modules.update(torch=None, transformers=None)
    import ctranslate2

    threads = {"inter_threads": trial.workers, "intra_threads": trial.threads // trial.workers}
    translator = ctranslate2.Translator(trial.folder, compute_type="int8", **threads)
    pieces = json.loads(Path(trial.folder, "shared_vocabulary.json").read_bytes())
    numbers = {piece: number for number, piece in enumerate(pieces)}

    def generate(sources):
        # Given a batch size, it sorts the sources by length itself.
        results = translator.translate_batch(
            [[pieces[token] for token in source] for source in sources],
            target_prefix=[[pieces[BEGIN]]] * len(sources),
            max_batch_size=trial.batch,
            beam_size=trial.beams,
            length_penalty=trial.length_penalty,
            max_decoding_length=trial.max_length,
        )
        return [[numbers[piece] for piece in result.hypotheses[0][1:]] for result in results]

    return generate


def openvino_engine(trial: Trial):
    from optimum.intel import OVModelForSeq2SeqLM

    settings = {"INFERENCE_NUM_THREADS": trial.threads, "PERFORMANCE_HINT": "LATENCY", "CACHE_DIR": ""}
    # With the default 8-bit cache, OpenVINO 2026.4 breaks off a batch's later rows in mid-sentence.
    settings["KV_CACHE_PRECISION"] = "f32"
    return _generating(OVModelForSeq2SeqLM.from_pretrained(trial.folder, ov_config=settings), trial, torch_threads=1)


def transformers_engine(trial: Trial):
    from transformers import BartForConditionalGeneration

    return _generating(BartForConditionalGeneration.from_pretrained(trial.folder), trial, torch_threads=trial.threads)


def _generating(network, trial: Trial, *, torch_threads: int):
    """Transformers' search, in batches of like length. Beside another engine, PyTorch's threads would only compete."""
    import torch

    torch.set_num_threads(torch_threads)
    search = {"num_beams": trial.beams, "max_new_tokens": trial.max_length, "suppress_tokens": [BEGIN]}
    if trial.beams > 1:
        search |= {"early_stopping": True, "length_penalty": trial.length_penalty}

    def generate(sources):
        ordered, written = sorted(sources, key=len), []
        for first in range(0, len(ordered), trial.batch):
            rows = [torch.tensor(source) for source in ordered[first : first + trial.batch]]
            tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PAD)
            start = torch.tensor([[END, BEGIN]] * len(rows))
            output = network.generate(tokens, attention_mask=(tokens != PAD).long(), decoder_input_ids=start, **search)
            written += [row[row > END].tolist() for row in output]
        return written

    return generate


ENGINES = {"ctranslate2": ctranslate2_engine, "openvino": openvino_engine, "transformers": transformers_engine}


def main() -> None:
    trial = Trial(**json.load(sys.stdin))
    generate, runs = ENGINES[trial.engine](trial), []
    # Some engines finish loading only when they first run.
    generate([min(trial.sources, key=len)])
    time = seconds(lambda: runs.append(generate(trial.sources)), repeats=trial.repeats)
    json.dump({"seconds": time, "peak MB": peak_megabytes(), "written": runs[0]}, sys.stdout)


if __name__ == "__main__":
    main()
