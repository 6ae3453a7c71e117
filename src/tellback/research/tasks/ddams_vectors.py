"""Starting vectors for DDAMS's words: from a GloVe-style file, or derived from a pretrained encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tellback.errors import InputError
from tellback.runtime.bases import BaseWeights, base_tokenizer

# Roughly the spread of GloVe's components, for which the paper's rates were set.
_SPREAD = 0.3


def vectors_from_file(path: Path, words: Sequence[str], size: int) -> dict[str, np.ndarray]:
    """Each line is a word and its numbers. A word that the file lacks takes its lower-case form's vector."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such vectors file. Correct or remove data.vectors.")
    wanted, found = {*words, *(word.lower() for word in words)}, {}
    with path.open(encoding="utf-8-sig") as lines:
        for line in lines:
            word, *numbers = line.rstrip().rsplit(" ", size)
            if word in wanted and len(numbers) == size:
                found[word] = np.array(numbers, dtype=np.float32)
    if not found:
        raise InputError(f"{path} has no vector of {size} numbers for any word. Set network.word_size to its width.")
    return {word: found[form] for word in words for form in (word.lower(), word) if form in found}


def vectors_from_base(base: str, words: Sequence[str], size: int) -> dict[str, np.ndarray]:
    """The mean embedding of each word's pieces, on the `size` principal axes of all the words."""
    table = BaseWeights(base)["embed_tokens.weight"]
    if size > table.shape[1]:
        raise InputError(f"{base} has vectors of {table.shape[1]} numbers. Set network.word_size to that or less.")
    tokenizer = base_tokenizer(base)
    encodings = tokenizer.encode_batch(list(words), add_special_tokens=False)
    pieces = {word: encoding.ids for word, encoding in zip(words, encodings, strict=True) if encoding.ids}
    means = np.array([table[ids].mean(axis=0) for ids in pieces.values()])
    means -= means.mean(axis=0)
    vectors = means @ np.linalg.eigh(means.T @ means).eigenvectors[:, -size:]
    vectors *= _SPREAD / vectors.std(axis=1, keepdims=True)
    return dict(zip(pieces, vectors, strict=True))
