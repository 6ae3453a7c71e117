"""Which model to run, as a value that can be sent to a worker and compared with an earlier run's."""

import functools
import hashlib
import json
from dataclasses import dataclass
from importlib.metadata import version
from typing import TYPE_CHECKING

from tellback.conversation import Conversation
from tellback.summarize.lengths import Length

if TYPE_CHECKING:
    from tellback.summarize.summarizer import Summarizer
    from tellback.summarize.wording import Wording

WORDINGS = ("checked", "quotes", "prose")


@dataclass(frozen=True)
class ModelChoice:
    model: str = "minutes"
    wording: "Wording" = "checked"
    length: Length = "standard"

    def load(self) -> "Summarizer":
        from tellback.summarize.summarizer import Summarizer

        return Summarizer(self.model, wording=self.wording, length=self.length)

    def key(self, conversation: Conversation) -> str:
        """Equal for two runs only if they would write the same minutes of this conversation."""
        record = [version("tellback"), self.weights, self.wording, self.length, conversation.to_dict()]
        return hashlib.sha256(json.dumps(record).encode()).hexdigest()

    @functools.cached_property
    def weights(self) -> str:
        """A digest of the model's files, and of the shipped ones, since the parsers and the checker are among them."""
        from tellback.runtime.store import SHIPPED, Model

        digest = hashlib.sha256()
        for path in [*sorted(Model(self.model).folder.iterdir()), *sorted(SHIPPED.glob("*/*"))]:
            if path.suffix in (".json", ".onnx", ".safetensors"):
                digest.update(path.read_bytes())
        return digest.hexdigest()
