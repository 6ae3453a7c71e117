"""Minutes you can check, from a meeting transcript or chat export."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tellback.conversation import Conversation, Utterance
from tellback.errors import TellbackError
from tellback.minutes import Minutes

if TYPE_CHECKING:
    from tellback.readers import load_minutes, read, read_all
    from tellback.summarize.lengths import Length
    from tellback.summarize.summarizer import Summarizer
    from tellback.summarize.wording import Wording

# Imported now, since its first import would otherwise replace the function of the same name below.
import_module("tellback.summarize")

# ONNX Runtime starts its telemetry uploader as it is imported, before any call could turn it off.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "Conversation",
    "Minutes",
    "Summarizer",
    "TellbackError",
    "Utterance",
    "load_minutes",
    "read",
    "read_all",
    "summarize",
]

# Loaded on first use, so that the command starts quickly.
_LAZY = {"Summarizer": "summarize.summarizer", "load_minutes": "readers", "read": "readers", "read_all": "readers"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


def summarize(
    source: Conversation | str | os.PathLike[str],
    *,
    model: str | os.PathLike[str] = "minutes",
    wording: "Wording" = "checked",
    length: "Length" = "standard",
) -> Minutes:
    """Minutes of one file or conversation. For several, a `Summarizer` loads the model only once."""
    from tellback.readers import read
    from tellback.summarize.summarizer import Summarizer

    conversation = source if isinstance(source, Conversation) else read(source)
    return Summarizer(model, wording=wording, length=length).summarize(conversation)
