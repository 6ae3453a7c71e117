"""Decoding for DDAMS, the same over PyTorch and over ONNX Runtime."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tellback.runtime.beam import Beam, Search
from tellback.summarize.ddams_consensus import consensus
from tellback.summarize.ddams_inputs import END, START, EncodedMeeting, Vocabulary
from tellback.summarize.ddams_text import SENTENCE_END, SENTENCE_START, split_sentences

# From each row's last token and the row that it continues, to its likeliest next tokens' log-probabilities and ids.
Step = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
CANDIDATES = 24
# In a consensus, the beam's draft counts as this many samples.
_BEAM_VOTES = 3
_BOUNDARIES = (SENTENCE_START, SENTENCE_END, ".")


@dataclass(frozen=True, slots=True)
class Decoding:
    """Lengths count sentence tags. No run of `block` words occurs twice, whatever its case.

    With `samples`, the summary is a consensus of `words` words between the beam's draft and that many sampled ones.
    """

    width: int
    min_length: int
    max_length: int
    block: int
    samples: int = 0
    words: int = 260

    def beam_only(self) -> Self:
        return replace(self, samples=0)


def write_summaries(
    start: Callable[[], Step], meetings: Sequence[EncodedMeeting], vocabulary: Vocabulary, decoding: Decoding
) -> list[str]:
    """`start` sets the decoder to its first state, which has one row for each meeting."""
    found = search_summaries(start(), meetings, vocabulary, decoding)
    best = [meeting.text_of(ids, vocabulary) for meeting, ids in zip(meetings, found, strict=True)]
    if not decoding.samples:
        return best
    summaries = []
    for meeting, text, samples in zip(meetings, best, _sample(start(), meetings, vocabulary, decoding), strict=True):
        texts = [text] * _BEAM_VOTES + [meeting.text_of(ids, vocabulary) for ids in samples]
        drafts = [[part for part in split_sentences(draft) if part.endswith(".")] for draft in texts]
        summaries.append(consensus(drafts, words=decoding.words) or text)
    return summaries


def _sample(step: Step, meetings: Sequence[EncodedMeeting], vocabulary: Vocabulary, decoding: Decoding) -> np.ndarray:
    """`[meeting, sample, token]`. The noise is fixed, so a meeting always gets the same summary."""
    noise = np.random.default_rng(0)
    parents = np.repeat(np.arange(len(meetings)), decoding.samples)
    limits = _id_limits(meetings, vocabulary)[parents, None]
    columns = [np.full(len(parents), START)]
    for _ in range(decoding.max_length):
        scores, ids = step(columns[-1], parents)
        parents = np.arange(len(parents))
        drawn = scores + np.tile(noise.gumbel(size=(decoding.samples, ids.shape[1])), (len(meetings), 1))
        columns.append(ids[parents, np.where((ids > END) & (ids < limits), drawn, -np.inf).argmax(axis=1)])
    return np.stack(columns[1:], axis=1).reshape(len(meetings), decoding.samples, -1)


def _id_limits(meetings: Sequence[EncodedMeeting], vocabulary: Vocabulary) -> np.ndarray:
    """Ids past a meeting's own new words belong to another meeting of the batch."""
    return np.array([len(vocabulary.words) + len(meeting.new_words) for meeting in meetings])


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
    width, limits = decoding.width, _id_limits(meetings, vocabulary)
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
                foreign = ids[rows] >= limits[index]
                parents[rows] = np.add(beam.advance(np.where(foreign, -np.inf, scores[rows]), ids[rows]), rows.start)
    return [list(beam.best().tokens) for beam in beams]
