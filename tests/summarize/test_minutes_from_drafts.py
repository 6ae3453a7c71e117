"""From the model's text to minutes, with the model and the checker scripted."""

import re

import pytest
from tiny import tiny_bart
from tokenizers import Tokenizer

from tellback import Conversation, Utterance
from tellback.conversation import Structure
from tellback.runtime.beam import Hypothesis
from tellback.summarize.checker import Verdict
from tellback.summarize.jobs import run_jobs
from tellback.summarize.meeting import MinutesWriter
from tellback.summarize.sources import SourceBuilder
from tellback.summarize.wording import Wordsmith

VENUE = [
    ("Ann Lee", "So, um, the venue put its price up again, you know, by ten percent."),
    ("Ann Lee", "Bo, can you ring the venue?"),
    ("Bo", "Sure, tomorrow."),
]


class Scripted:
    """Writes `script(source text)`, and doubts any claim or premise that `doubts` matches."""

    thresholds = dict.fromkeys(["wording", "decisions", "questions", "standing", "undone"], 0.5)

    def __init__(self, tokenizer, script, doubts, ended):
        self.tokenizer, self.script, self.doubts, self.ended = tokenizer, script, doubts, ended

    def generate(self, sources, on_step):
        for source in sources:
            text = self.script(self.tokenizer.decode(source["tokens"].tolist()))
            yield Hypothesis(tuple(self.tokenizer.encode(text).ids), 0, self.ended)

    def verdict(self, premise, claim):
        return Verdict(0 if re.search(self.doubts, f"{premise} => {claim}") else 1)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    tokenizer = Tokenizer.from_file(f"{tiny_bart(tmp_path_factory.mktemp('bart'))}/tokenizer.json")

    def write(turns, script, *, wording="checked", doubts="$^", ended=True, date=None):
        model = Scripted(tokenizer, script if callable(script) else lambda _: script, doubts, ended)
        writer = MinutesWriter(lambda _: Structure(), SourceBuilder(tokenizer), Wordsmith(wording, model))
        [minutes] = run_jobs([writer.job(Conversation("", [Utterance(*turn) for turn in turns], date=date))], model)
        return minutes

    return write


def notes(minutes):
    return [(note.text, note.quoted) for topic in minutes.topics for note in topic.notes]


def test_items_that_pass_keep_the_models_words(write):
    script = "Venue\nNote 0: Casey said the price rose.\nAction 1 2: Morgan | Ring the venue | tomorrow"
    minutes = write(VENUE, script, date="2025-03-05")
    [task] = minutes.actions
    assert notes(minutes) == [("Ann Lee said the price rose.", False)]
    assert (task.owner, task.text, task.due_date, task.evidence) == ("Bo", "Ring the venue", "2025-03-06", [1, 2])
    assert minutes.summary == "Ann Lee said the price rose. Bo is to ring the venue (tomorrow)."


@pytest.mark.parametrize(
    "draft",
    ["Casey said the price fell.", "Morgan said the price rose.", "Casey said the price rose by 20 percent."],
    ids=["checker", "speaker", "number"],
)
def test_a_doubtful_note_becomes_a_trimmed_quotation(write, draft):
    minutes = write(VENUE, f"Venue\nNote 0: {draft}", doubts="fell")
    assert notes(minutes) == [("Ann Lee: The venue put its price up again by ten percent.", True)]


def test_a_doubtful_task_becomes_a_note_with_its_answer(write):
    minutes = write(VENUE, "Venue\nAction 1 2: Casey | Ring the venue | -", doubts="will ring")
    assert not minutes.actions
    assert notes(minutes) == [("Ann Lee: Bo, can you ring the venue? — Bo: Sure, tomorrow.", True)]


def test_quotes_and_prose_each_keep_to_their_kind(write):
    script = "Venue\nNote 0: Casey said the price fell."
    assert notes(write(VENUE, script, wording="prose", doubts="fell")) == [("Ann Lee said the price fell.", False)]
    assert notes(write(VENUE, script, wording="quotes"))[0][1]


def test_a_deadline_that_nobody_named_is_dropped(write):
    assert write(VENUE, "Venue\nAction 1 2: Morgan | Ring the venue | by Friday").actions[0].due is None


def test_a_promise_and_an_open_question_that_the_model_passed_over_are_found(write):
    turns = [("Ann", "Do we switch the old booking site off?"), ("Bo", "Let's leave that open.")]
    minutes = write([*turns, ("Bo", "Oh, I'll update the roadmap page this afternoon.")], "Site")
    assert [(t.owner, t.text, t.due) for t in minutes.actions] == [("Bo", "Update the roadmap page", "this afternoon")]
    assert [question.text for question in minutes.questions] == ["Ann: Do we switch the old booking site off?"]


def long_meeting(*ending):
    return [*VENUE[1:], *(("Ann Lee", f"And that is all there is on point {n}.") for n in range(400)), *ending]


def tasks_about_ringing(source):
    found = re.findall(r" (\d+) \w+: .*ring the (\w+)", source)
    return "Calls" + "".join(f"\nAction {line}: ? | Ring the {whom} | -" for line, whom in found)


def test_a_long_meeting_is_covered_to_its_end_and_repeats_are_merged(write):
    turns = long_meeting(("Bo", "I will ring the venue."), ("Bo", "And I will ring the printer."))
    tasks = write(turns, tasks_about_ringing).actions
    assert [(task.text, task.evidence) for task in tasks] == [("Ring the venue", [0, 402]), ("Ring the printer", [403])]


def test_a_task_withdrawn_much_later_gives_way_to_its_withdrawal(write):
    turns = long_meeting(("Ann Lee", "Actually, no need for ringing that venue."))
    minutes = write(turns, tasks_about_ringing, doubts="Later: .*no need")
    assert not minutes.actions
    assert notes(minutes) == [("Ann Lee: No need for ringing that venue.", True)]


def test_lines_that_the_model_had_no_room_for_are_quoted(write):
    minutes = write(VENUE, "Venue\nNote 0: Casey said the price rose.\nNote 1: Casey as", ended=False)
    assert {index for item in minutes.items() for index in item.evidence} == {0, 1, 2}


def test_another_language_is_quoted_and_never_drafted(write):
    said = "Wir treffen uns morgen um acht, und ich bringe den Kuchen mit."
    assert notes(write([("Jo", said)], "Cake\nNote 0: Casey hates cake.")) == [(f"Jo: {said}", True)]


def test_an_empty_conversation_has_empty_minutes(write):
    minutes = write([("Jo", "")], "unused")
    assert (minutes.summary, minutes.topics) == ("", [])
