"""Whole-meeting summaries from a DDAMS model. Such a model knows only the corpus that it was trained on."""

from collections.abc import Sequence

import numpy as np
from onnxruntime import InferenceSession

from tellback.conversation import Conversation, Link
from tellback.errors import InputError
from tellback.minutes import Minutes
from tellback.runtime.store import Model
from tellback.summarize.ddams_inputs import START, Arrays, EncodedMeeting, Vocabulary, batch_meetings, encode_meeting
from tellback.summarize.ddams_links import load_parser, without_relations
from tellback.summarize.ddams_search import Decoding, search_summaries, write_summaries
from tellback.summarize.ddams_text import SHORTEST_UTTERANCE, clean_meeting

# Every step attends to every word. The longest meeting of AMI or ICSI has under a fifth of this.
MAX_WORDS = 100_000


class DdamsSummarizer:
    def __init__(self, model: Model) -> None:
        self.settings = model.settings
        self.vocabulary = Vocabulary(self.settings["words"], self.settings["speakers"])
        self.decoding = Decoding(**self.settings["decoding"])
        self._parse = load_parser(self.settings["parser"])
        self._encoder, self._decoder = model.session("encoder"), model.session("decoder")

    def summarize(self, conversation: Conversation) -> Minutes:
        meeting = self.clean(conversation)
        return Minutes(conversation, self.write(meeting, self._parse(meeting)))

    def clean(self, conversation: Conversation) -> Conversation:
        count = sum(len(utterance.text.split()) for utterance in conversation.utterances)
        if count > MAX_WORDS:
            raise InputError(
                f"{conversation.id} has {count:,} words, and DDAMS reads at most {MAX_WORDS:,}. "
                "Use the default model, which has no such limit."
            )
        meeting = clean_meeting(conversation, join_sentences=self.settings["join_sentences"])
        if not meeting.utterances:
            raise InputError(
                f"{conversation.id} has no utterance of {SHORTEST_UTTERANCE} tokens or more once its fillers are "
                "removed, so DDAMS has nothing to read. Use the default model."
            )
        return meeting

    def write(self, meeting: Conversation, links: Sequence[Link]) -> str:
        """The summary of a cleaned meeting with the given links."""
        encoded = self.encode(meeting, links)
        memory = self._memory(encoded)
        return write_summaries(
            lambda: DecoderRun(self._decoder, memory).step, [encoded], self.vocabulary, self.decoding
        )[0]

    def encode(self, meeting: Conversation, links: Sequence[Link]) -> EncodedMeeting:
        kept = without_relations(links, self.settings["dropped_relations"])
        return encode_meeting(meeting, kept, self.vocabulary, layout=self.settings["layout"])

    def utterance_attention(self, meeting: EncodedMeeting) -> tuple[list[int], np.ndarray]:
        """The beam's summary, and `[token, utterance]`: where the decoder looks as it writes it."""
        memory = self._memory(meeting)
        [summary] = search_summaries(DecoderRun(self._decoder, memory).step, [meeting], self.vocabulary, self.decoding)
        run, rows = DecoderRun(self._decoder, memory), []
        for token in (START, *summary[:-1]):
            run.step(np.array([token]), np.array([0]))
            rows.append(run.values["attention"][0])
        return summary, np.array(rows)

    def _memory(self, meeting: EncodedMeeting) -> Arrays:
        arrays = batch_meetings([meeting])
        return arrays | _run(self._encoder, arrays)


class DecoderRun:
    """The decoder's memory and state while it writes one summary."""

    def __init__(self, session: InferenceSession, values: Arrays) -> None:
        self.session, self.values = session, dict(values)

    def step(self, tokens: np.ndarray, parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self.values |= {"tokens": tokens, "state": self.values["next_state"][:, parents]}
        self.values |= _run(self.session, self.values)
        return self.values["scores"], self.values["ids"]


def _run(session: InferenceSession, values: Arrays) -> Arrays:
    """A variant's graph lacks the inputs that it has no use for."""
    outputs = session.run(None, {wanted.name: values[wanted.name] for wanted in session.get_inputs()})
    return {output.name: value for output, value in zip(session.get_outputs(), outputs, strict=True)}
