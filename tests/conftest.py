"""Fixtures for tests that build tiny models."""

import os

import pytest
from tiny import tiny_bart

# Tiny networks gain nothing from threads, and PyTorch's crawl when the machine is busy.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    """A temporary cache that borrows the user's built parsers, so that those are built only once."""
    from tellback.runtime.store import cache_root
    from tellback.structure.analysis import Analyser

    Analyser()
    folder = tmp_path_factory.mktemp("cache")
    for built in (*cache_root().glob("discourse-*"), *cache_root().glob("syntax-*")):
        if built.is_dir():
            (folder / built.name).symlink_to(built)
    return folder


@pytest.fixture
def temporary_cache(shared_cache, monkeypatch):
    monkeypatch.setenv("TELLBACK_CACHE", str(shared_cache))


@pytest.fixture(scope="session")
def bart_base(tmp_path_factory):
    return tiny_bart(tmp_path_factory.mktemp("bart"))
