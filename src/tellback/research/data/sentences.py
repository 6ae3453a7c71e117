"""Corpora of single sentences, which keep their own formats: the UD treebanks and CaRB."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from tellback.research.corpora import read_lines
from tellback.research.data.layout import Files
from tellback.research.data.upstream import Upstream

SPLITS = ("train", "dev", "test")
CARB_FILES = ("dev.txt", "test.txt", "gold/dev.tsv", "gold/test.tsv")


def treebank(code: str, upstream: Upstream) -> Files:
    return _unchanged(upstream, [f"en_{code}-ud-{split}.conllu" for split in SPLITS])


def carb(upstream: Upstream) -> Files:
    return _unchanged(upstream, CARB_FILES)


def _unchanged(upstream: Upstream, endings: Iterable[str]) -> Files:
    for ending in endings:
        if path := upstream.find(f"data/{ending}", ending, PurePosixPath(ending).name):
            yield path.name, read_lines(path)
