"""A summarizer with the real one's interface and no model, for the batch and web tests.

Run as a script, this is the `tellback` command with the stand-in in place of the model.
Words in a conversation steer it: REFUSED and CRASH raise, and GATE waits until the file $STAND_IN_GATE exists.
Each conversation that it starts is added, with the process id, to the file $STAND_IN_LOG.
"""

import os
import time
from collections import deque
from pathlib import Path

from tellback.batch.choice import ModelChoice
from tellback.conversation import Link, Structure, Triple
from tellback.errors import InputError
from tellback.minutes import Action, Item, Minutes, Topic
from tellback.summarize.jobs import Progress

PASSAGE = 8
READ_AHEAD = 3


def minutes_of(conversation, passages=None):
    lines = conversation.utterances
    minutes = Minutes(conversation)
    for first in list(range(0, len(lines), PASSAGE))[:passages]:
        last = min(first + PASSAGE, len(lines)) - 1
        quote = f"{lines[last].speaker}: {lines[last].text}"
        notes = [Item(f"{lines[first].speaker} opened part {first}.", [first]), Item(quote, [last], quoted=True)]
        minutes.topics.append(Topic(f"Part {first}", first, last, notes))
    if minutes.topics:
        minutes.decisions = [Item("The plan stands.", [0, minutes.topics[-1].last])]
        minutes.actions = [Action("Send the plan", [0], owner=lines[0].speaker, due="Friday")]
        minutes.summary = f"The plan stands. They spoke of {lines[0].text}"
    return minutes


class StandIn:
    def summarize(self, conversation, *, length=None, progress=None):
        [minutes] = self.summarize_all([conversation], progress=progress)
        minutes.notes_left_out = 3 * (length == "short")
        return minutes

    def summarize_all(self, conversations, *, progress=None):
        waiting = deque()
        for conversation in conversations:
            if says(conversation, "REFUSED"):
                raise InputError(f"{conversation.id} does not seem to be in English.")
            waiting.append(conversation)
            if len(waiting) > READ_AHEAD:
                yield self._write(waiting.popleft(), progress or bool)
        while waiting:
            yield self._write(waiting.popleft(), progress or bool)

    def _write(self, conversation, progress):
        if log := os.environ.get("STAND_IN_LOG"):
            with Path(log).open("a") as file:
                file.write(f"{os.getpid()} {conversation.id}\n")
        if says(conversation, "CRASH"):
            raise IndexError("list index out of range")
        total = -(-len(conversation.utterances) // PASSAGE)
        for done in range(total):
            step = Progress(done, total, lambda done=done: minutes_of(conversation, done))
            progress(step)
            while done == total - 1 and says(conversation, "GATE") and not Path(os.environ["STAND_IN_GATE"]).exists():
                time.sleep(0.01)
                progress(step)
        return minutes_of(conversation)


def says(conversation, word):
    return any(word in utterance.text for utterance in conversation.utterances)


def analyse(conversation):
    lines = conversation.utterances
    links = [Link(index - 1, index, "continuation") for index in range(1, len(lines))]
    return Structure(links, [Triple(lines[0].speaker, "send", "the plan", False, "will", 0)])


class StandInChoice(ModelChoice):
    def load(self):
        return StandIn()

    @property
    def weights(self):
        return self.model


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


if __name__ == "__main__":
    import stand_in  # By name, so that a Ray worker can import it too.

    import tellback
    from tellback.cli import main, serve, summarize

    summarize.ModelChoice = serve.ModelChoice = stand_in.StandInChoice
    tellback.Summarizer = lambda *_, **__: stand_in.StandIn()
    main()
