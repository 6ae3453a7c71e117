"""Model folders, and the cache of runnable graphs that is built from them on first use."""

import errno
import functools
import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import Any, Literal

import onnxruntime
from platformdirs import user_cache_path
from tokenizers import Tokenizer

from tellback.errors import ModelError
from tellback.runtime.bases import base_file, load_tokenizer, local_folder
from tellback.runtime.threads import machine_is_idle, usable_threads

FOLDER_VERSION = 2
SHIPPED = Path(__file__).parent.parent / "weights"
Precision = Literal["int8", "float32"]
# Raise this when build.py would write something else for the same folder.
_BUILD_VERSION = 2


def cache_root() -> Path:
    return Path(os.environ.get("TELLBACK_CACHE") or user_cache_path("tellback"))


class Model:
    """A shipped model by name, or a trained one by folder. Loading it runs no code from the folder."""

    def __init__(self, name: str | os.PathLike[str], *, precision: Precision = "int8") -> None:
        shipped = isinstance(name, str) and name in {folder.name for folder in SHIPPED.iterdir()}
        self.folder = SHIPPED / name if shipped else Path(name)
        # Asked now, since loading on other threads would pass for other work.
        self.precision, self._spins = precision, machine_is_idle()
        try:
            manifest = json.loads((self.folder / "model.json").read_bytes())
            if manifest["version"] > FOLDER_VERSION:
                raise ModelError(f"{name} was saved by a newer Tellback. Upgrade Tellback to use it.")
            self.task: str = manifest["task"]
            self.base: str | None = manifest["base"]
            self.settings: dict[str, Any] = manifest["settings"]
            self._base_prefix: str = manifest["base_prefix"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(
                f"{name} is not a model: it has no readable model.json. Use minutes, chat, ddams-ami, ddams-icsi "
                "or a folder written by `tellback train`."
            ) from error

    def tokenizer(self) -> Tokenizer:
        return load_tokenizer(self._built / "tokenizer.json")

    def session(self, graph: str, *, threads: int | None = None) -> onnxruntime.InferenceSession:
        if not (self.folder / f"{graph}.onnx").is_file():
            raise ModelError(f"{self.folder} is damaged: it has no {graph}.onnx. Copy or train it again.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or usable_threads()
        # Spinning threads save a sixth of the time on an idle machine, and take several times as long on a busy one.
        options.add_session_config_entry("session.intra_op.allow_spinning", "1" if self._spins else "0")
        # Sessions take turns, so one that has finished must leave the cores to the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        # The build has optimized it.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        return onnxruntime.InferenceSession(self._built / f"{graph}.onnx", options, providers=["CPUExecutionProvider"])

    @functools.cached_property
    def _built(self) -> Path:
        """The cache folder. It appears whole or not at all, whoever else is building it."""
        try:
            target = cache_root() / f"{self.folder.resolve().name}-{self._fingerprint()}"
            if not target.is_dir():
                self._build_once(target)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise ModelError(
                    "The disk is full. The first run needs about 3.5 GB: free some space, or point HF_HOME and "
                    "TELLBACK_CACHE at another disk."
                ) from error
            raise ModelError(
                f"Could not prepare {self.folder.name}: {error}. Check that the folder is whole, and that "
                f"{cache_root()} (set by TELLBACK_CACHE) can be written."
            ) from error
        return target

    def _fingerprint(self) -> str:
        copy = local_folder(self.base) if self.base else None
        digest = hashlib.sha256(f"{_BUILD_VERSION} {self.precision} {self.base} {copy and copy.resolve()}".encode())
        for path in [self.folder / "weights.safetensors", *sorted(self.folder.glob("*.onnx"))]:
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]

    def _build_once(self, target: Path) -> None:
        from filelock import FileLock

        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f"{target.name}.partial")
        with FileLock(target.with_name(f"{target.name}.lock")):
            if target.is_dir():
                return
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                self._build(partial)
                partial.rename(target)
            finally:
                shutil.rmtree(partial, ignore_errors=True)

    def _build(self, into: Path) -> None:
        from google.protobuf.message import DecodeError
        from safetensors import SafetensorError
        from threadpoolctl import threadpool_limits
        from tqdm import tqdm

        from tellback.runtime.build import build_graph, count_nodes
        from tellback.runtime.tensors import MergedWeights

        if self.base:
            shutil.copyfile(base_file(self.base, "tokenizer.json"), into / "tokenizer.json")
        graphs = sorted(self.folder.glob("*.onnx"))
        try:
            weights = MergedWeights(self.folder / "weights.safetensors", self.base, self._base_prefix)
            label, layout = f"Preparing {self.folder.name} (once)", "{l_bar}{bar}| {elapsed}"
            bar = tqdm(desc=label, total=sum(map(count_nodes, graphs)), bar_format=layout, delay=1, mininterval=1)
            # The last bit of a merged weight depends on the number of threads, and some wording on that bit.
            with bar, threadpool_limits(1, "blas"):
                for graph in graphs:
                    build_graph(graph, into / graph.name, weights, int8=self.precision == "int8", on_node=bar.update)
        except (SafetensorError, DecodeError, KeyError) as error:
            raise ModelError(f"{self.folder} or its base is damaged ({error}). Copy or train it again.") from error
