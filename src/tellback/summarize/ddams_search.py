"""Beam search for DDAMS, the same over PyTorch and over ONNX Runtime."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tellback.runtime.beam import Beam, Search
from tellback.summarize.ddams_inputs import END, START, EncodedMeeting, Vocabulary
from tellback.summarize.ddams_text import SENTENCE_END, SENTENCE_START

# From each row's last token and the row that it continues, to its likeliest next tokens' log-probabilities and ids.
Step = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
CANDIDATES = 24
_BOUNDARIES = (SENTENCE_START, SENTENCE_END, ".")


@dataclass(frozen=True, slots=True)
class Decoding:
    """Lengths count sentence tags. No run of `block` words occurs twice, whatever its case."""

    width: int
    min_length: int
    max_length: int
    block: int


def repetition_guard(words: Sequence[str], block: int) -> Callable[[Sequence[int], int], bool]:
    """Forbids repeats within sentences, the placeholders, and an end in mid-sentence."""
    # One character a word turns the search for a repeat into a search for a substring.
    letters: dict[str, str] = {}
    folded = [letters.setdefault(word.lower(), chr(index)) for index, word in enumerate(words)]
    boundaries = {letters[word] for word in _BOUNDARIES if word in letters}

    def forbid(tokens: Sequence[int], token: int) -> bool:
        if token <= END:
            return token != END or words[tokens[-1]] != SENTENCE_END
        written = "".join([folded[earlier] for earlier in tokens])
        run = (written + folded[token])[-block:]
        return boundaries.isdisjoint(run) and run in written

    return forbid


def search_summaries(
    step: Step, meetings: Sequence[EncodedMeeting], vocabulary: Vocabulary, decoding: Decoding
) -> list[list[int]]:
    """The best token ids for each meeting. `step` runs `decoding.width` rows for each, in order."""
    width = decoding.width
    guards = [repetition_guard(meeting.spellings(vocabulary), decoding.block) for meeting in meetings]
    beams = [
        Beam(Search((START,), END, width, decoding.max_length, decoding.min_length, length_penalty=0, forbid=guard))
        for guard in guards
    ]
    parents = np.repeat(np.arange(len(beams)), width)
    while not all(beam.done for beam in beams):
        scores, ids = step(np.array([token for beam in beams for token in beam.last_tokens]), parents)
        parents = np.arange(len(parents))
        for index, beam in enumerate(beams):
            rows = slice(index * width, (index + 1) * width)
            if not beam.done:
                # Ids past this meeting's own new words belong to another meeting of the batch.
                foreign = ids[rows] >= len(vocabulary.words) + len(meetings[index].new_words)
                parents[rows] = np.add(beam.advance(np.where(foreign, -np.inf, scores[rows]), ids[rows]), rows.start)
    return [list(beam.best().tokens) for beam in beams]
