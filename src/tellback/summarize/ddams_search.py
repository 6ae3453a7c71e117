"""Decoding for DDAMS, the same over PyTorch and over ONNX Runtime."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tellback.runtime.beam import Beam, Search
from tellback.summarize.ddams_consensus import consensus
from tellback.summarize.ddams_inputs import END, START, EncodedMeeting, Vocabulary
from tellback.summarize.ddams_text import SENTENCE_END, SENTENCE_START

# From each row's last token and the row that it continues, to its likeliest next tokens' log-probabilities and ids.
Step = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
# The network offers this many tokens a row, best first. Sampling draws from all, and the beam needs fewer.
CANDIDATES, _BEAM_CANDIDATES = 96, 24
_BOUNDARIES = (SENTENCE_START, SENTENCE_END, ".")


@dataclass(frozen=True, slots=True)
class Decoding:
    """Lengths count sentence tags. No run of `block` words occurs twice, whatever its case.

    With `samples`, that many drafts and as many voters are sampled too. The summary is then the `words` words
    of sentences, from the beam's text and the drafts, that agree most with the voters.
    """

    width: int
    min_length: int
    max_length: int
    block: int
    samples: int = 0
    words: int = 260
    draft_temperature: float = 0.7
    voter_temperature: float = 1.2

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
    temperatures = np.repeat([decoding.draft_temperature, decoding.voter_temperature], decoding.samples)
    sampled = _sample_texts(
        start(), meetings, vocabulary, temperatures, (decoding.min_length + decoding.max_length) // 2
    )
    return [
        consensus([text, *samples[: decoding.samples]], samples[decoding.samples :], words=decoding.words) or text
        for text, samples in zip(best, sampled, strict=True)
    ]


def _sample_texts(
    step: Step, meetings: Sequence[EncodedMeeting], vocabulary: Vocabulary, temperatures: np.ndarray, length: int
) -> list[list[str]]:
    """For each meeting, one text at each temperature. The noise is fixed, so a meeting always gets the same ones."""
    noise = np.random.default_rng(0)
    parents = np.repeat(np.arange(len(meetings)), len(temperatures))
    limits = _id_limits(meetings, vocabulary)[parents, None]
    columns = [np.full(len(parents), START)]
    for _ in range(length):
        scores, ids = step(columns[-1], parents)
        parents = np.arange(len(parents))
        jitter = temperatures[:, None] * noise.gumbel(size=(len(temperatures), ids.shape[1]))
        drawn = np.where((ids > END) & (ids < limits), scores + np.tile(jitter, (len(meetings), 1)), -np.inf)
        columns.append(ids[parents, drawn.argmax(axis=1)])
    rows = np.array(columns).T[:, 1:].reshape(len(meetings), len(temperatures), length)
    return [[meeting.text_of(ids, vocabulary) for ids in own] for meeting, own in zip(meetings, rows, strict=True)]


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
        scores, ids, parents = scores[:, :_BEAM_CANDIDATES], ids[:, :_BEAM_CANDIDATES], np.arange(len(parents))
        for index, beam in enumerate(beams):
            rows = slice(index * width, (index + 1) * width)
            if not beam.done:
                foreign = ids[rows] >= limits[index]
                parents[rows] = np.add(beam.advance(np.where(foreign, -np.inf, scores[rows]), ids[rows]), rows.start)
    return [list(beam.best().tokens) for beam in beams]
