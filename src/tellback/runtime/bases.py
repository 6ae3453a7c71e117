"""The pretrained networks that our adapters stand on, downloaded once at a pinned revision."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from tellback.errors import ModelError

BASES = {
    "bart-large-cnn": ("facebook/bart-large-cnn", "37f520fa929c961707657b28798b30c003dd100b"),
    "bart-base": ("facebook/bart-base", "aadd2ab0ae0c8268c7c9693540e9904811f36177"),
    "minilm": ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "nli-deberta-v3-base": ("cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"),
}

# BERT and DeBERTa blocks take BART's names, so that one layer class serves all three.
_RENAMES = (
    (r"^(model|deberta)\.", ""),
    (r"^(shared|(en|de)coder\.embed_tokens|embeddings\.word_embeddings)\.", "embed_tokens."),
    (r"^embeddings\.position_embeddings\.", "embed_positions."),
    (r"^embeddings\.token_type_embeddings\.", "embed_types."),
    (r"^embeddings\.LayerNorm\.", "layernorm_embedding."),
    (r"^encoder\.rel_embeddings\.", "embed_distances."),
    (r"^encoder\.LayerNorm\.", "layernorm_distances."),
    (r"^encoder\.layer\.", "layers."),
    (r"attention\.self\.(q|k|v)\w+\.", r"self_attn.\1_proj."),
    (r"attention\.output\.dense", "self_attn.out_proj"),
    (r"attention\.output\.LayerNorm", "self_attn_layer_norm"),
    (r"intermediate\.dense", "fc1"),
    (r"output\.dense", "fc2"),
    (r"output\.LayerNorm", "final_layer_norm"),
    (r"^pooler\.dense", "pooler"),
)


def our_name(checkpoint_name: str) -> str:
    for pattern, replacement in _RENAMES:
        checkpoint_name = re.sub(pattern, replacement, checkpoint_name)
    return checkpoint_name


def local_folder(base: str) -> Path | None:
    """The user's own copy of a base: a folder given in its place, or one under $TELLBACK_BASES."""
    if base not in BASES:
        return Path(base)
    copies = os.environ.get("TELLBACK_BASES")
    return Path(copies, base) if copies and Path(copies, base).is_dir() else None


def base_file(base: str, filename: str) -> Path:
    if folder := local_folder(base):
        if not (folder / filename).is_file():
            raise ModelError(f"{folder} has no {filename}. A base is such a folder, or one of {', '.join(BASES)}.")
        return folder / filename

    import httpx
    from huggingface_hub import hf_hub_download

    repository, revision = BASES[base]
    try:
        return Path(hf_hub_download(repository, filename, revision=revision))
    except (OSError, httpx.HTTPError) as error:
        if getattr(error, "errno", None):
            raise
        raise ModelError(
            f"Could not download {repository} from huggingface.co. The first run needs the network: connect and "
            f"try again, or copy that model's files into $TELLBACK_BASES/{base}."
        ) from error


def base_config(base: str) -> dict[str, Any]:
    return json.loads(base_file(base, "config.json").read_bytes())


def base_tokenizer(base: str) -> Tokenizer:
    return load_tokenizer(base_file(base, "tokenizer.json"))


def load_tokenizer(path: Path) -> Tokenizer:
    """Without the padding and truncation that its file may ask for: we batch and cut texts ourselves."""
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class BaseWeights(Mapping[str, np.ndarray]):
    """A base's tensors under our names, read one at a time."""

    def __init__(self, base: str) -> None:
        self._path = base_file(base, "model.safetensors")
        with safe_open(self._path, "numpy") as file:
            self._names = {our_name(name): name for name in file.offset_keys()}

    def __getitem__(self, name: str) -> np.ndarray:
        # Reopened each time, or every page read would stay in memory until the end.
        with safe_open(self._path, "numpy") as file:
            return file.get_tensor(self._names[name]).astype(np.float32, copy=False)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
