"""Which drafts are shown as tasks and decisions, with the checker scripted and the shipped cue model."""

import re

import pytest

from tellback import Conversation, Utterance
from tellback.conversation import Structure
from tellback.runtime.store import Model
from tellback.summarize.cast import Roster
from tellback.summarize.checker import Verdict
from tellback.summarize.drafts import Draft, read_drafts
from tellback.summarize.passage import Script
from tellback.summarize.promises import promises
from tellback.summarize.revisions import Revisions
from tellback.summarize.wording import Entry, Wordsmith


class Judge:
    """Gives the chance of the first pattern that matches `premise => claim`, and otherwise `usual`."""

    thresholds = Model("checker").settings["thresholds"]

    def __init__(self, usual=0.95, chances=()):
        self.usual, self.chances, self.calls = usual, dict(chances), 0

    def verdict(self, premise, claim):
        self.calls += 1
        matching = (chance for pattern, chance in self.chances.items() if re.search(pattern, f"{premise} => {claim}"))
        return Verdict(next(matching, self.usual))


def lines_of(*said):
    return [Utterance(*line.split(": ", 1)) for line in said]


def outcomes(said, drafted="", judge=None):
    """The speakers are Casey, Morgan and Riley to the drafts, in the order in which they first speak."""
    lines = lines_of(*said)
    passage = Script(lines, Structure()).passage(range(len(lines)), Roster(Conversation("", lines).speakers))
    return Wordsmith("checked", judge or Judge()).outcomes(read_drafts(drafted, len(lines))[1], passage)


def shown(entries):
    return [(entry.kind, entry.owner, entry.text, entry.due) for entry in entries]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (["Casey: I'll also send the slides by Friday."], [("Casey", "Send the slides", "by Friday")]),
        (["Casey: I can book a room, because it's free."], [("Casey", "Book a room", None)]),
        (["Casey: Could you ring the bank tomorrow?", "Morgan: Sure."], [("Morgan", "Ring the bank", "tomorrow")]),
        (["Casey: Riley, please sign the lease.", "Morgan: Good."], [("Riley", "Sign the lease", None)]),
        (["Casey: Priya will write the tests."], [("Priya", "Write the tests", None)]),
        (["Casey: I'll fix the page today, before anyone sees it."], [("Casey", "Fix the page", "today")]),
        (["Casey: I will not sign the lease."], []),
        (["Casey: That is what we can offer the bank."], []),
        (["Casey: It will rain on Friday."], []),
    ],
)
def test_promises_are_cut_from_the_speakers_words(said, expected):
    assert [(draft.owner, draft.text, draft.due) for draft in promises(lines_of(*said))] == expected


def test_a_task_goes_to_whoever_promises_it():
    said = ["Ann: The room is too small.", "Bo: I'll book the hall tomorrow."]
    entries = outcomes(said, "Action 1: Casey | Book the hall | tomorrow")
    assert shown(entries) == [("actions", "Bo", "Book the hall", "tomorrow")]


def test_whoever_asks_for_something_is_not_given_the_task():
    said = ["Ann: Can you get me the names by Friday?", "Bo: Hm."]
    entries = outcomes(said, "Action 0: Casey | Get Casey the names | by Friday", Judge(0.99))
    assert [entry for entry in entries if entry.kind == "actions" and entry.owner == "Ann"] == []


@pytest.mark.parametrize(
    ("chance", "kind", "quoted"), [(0.95, "decisions", False), (0.85, "decisions", True), (0.7, "notes", True)]
)
def test_a_decision_in_some_doubt_is_quoted(chance, kind, quoted):
    [entry] = outcomes(["Ann: So the fair moves to May."], "Decision 0: The fair moves to May.", Judge(chance))
    assert (entry.kind, entry.quoted) == (kind, quoted)


def test_a_deadline_is_given_once():
    drafted = "Action 0: Casey | Send the list by next week | by next week"
    [task] = outcomes(["Ann: I'll send the list by next week."], drafted)
    assert (task.text, task.due) == ("Send the list", "by next week")


@pytest.mark.parametrize(
    ("said", "task"),
    [
        ("I'll share my screen and show the graph.", "Share the screen and show the graph"),
        ("I'll post the link in the chat.", "Post the link in the chat"),
        ("If that is a problem, please let me know.", "Let Casey know"),
        ("Okay, I'll hold off on the pages.", "Hold off on the pages"),
        ("I'd have to rewrite the parser.", "Rewrite the parser"),
        ("We don't need to, so don't cancel the order.", "Cancel the order"),
    ],
)
def test_procedure_suppositions_and_refusals_are_only_noted(said, task):
    entries = outcomes([f"Ann: {said}", "Bo: Mm."], f"Action 0: Casey | {task} | -")
    assert [(entry.kind, entry.quoted) for entry in entries] == [("notes", True)]


def test_a_clear_promise_needs_less_of_the_checker_than_a_loose_remark():
    judge, drafted = Judge(0.7), "Action 0: Casey | Send the invoice | -"
    assert outcomes(["Ann: Okay, I'll send the invoice tomorrow.", "Bo: Thanks."], drafted, judge)[0].kind == "actions"
    assert outcomes(["Ann: They send the invoice somehow.", "Bo: Do they?"], drafted, judge)[0].kind == "notes"


def test_a_real_task_with_a_doubtful_object_stays_a_task_in_the_speakers_words():
    said = ["Ann: The boiler is old.", "Ann: The lease needs a second signature.", "Bo: I'll sign it tomorrow."]
    [task] = outcomes(said, "Action 2: Morgan | Sign the boiler | tomorrow", Judge(0.85))
    assert (task.kind, task.owner, task.quoted) == ("actions", "Bo", True)
    assert task.text.endswith("Bo: I'll sign it tomorrow.")
    assert "lease" in task.text


def test_a_guess_at_who_you_is_gives_way_to_a_quotation():
    said = ["Ann: Hello.", "Bo: Where is the sheet?", "Cy: I'll send you the sheet tonight."]
    guessed, answered = (f"Action 2: Riley | Send {name} the sheet | tonight" for name in ("Casey", "Morgan"))
    assert outcomes(said, guessed)[0].quoted
    assert outcomes(said, answered)[0].text == "Send Bo the sheet"


def test_a_promise_that_a_draft_covers_is_neither_checked_nor_shown_again():
    judge, said = Judge(), ["Ann: I'll send the signed lease to the bank tomorrow."]
    assert len(outcomes(said, "Action 0: Casey | Send the lease | tomorrow", judge)) == judge.calls == 1


@pytest.mark.parametrize(
    ("ending", "kind"), [("Bo: Seconded.", "notes"), ("Bo: Seconded. All in favour? Carried.", "decisions")]
)
def test_a_motion_is_a_decision_only_once_it_is_carried(ending, kind):
    [entry] = outcomes(["Ann: I move that we buy the van.", ending], "Decision 0 1: They buy the van.")
    assert entry.kind == kind


def test_a_decision_that_lost_its_not_is_only_noted():
    [entry] = outcomes(
        ["Ann: So we don't go ahead with the van.", "Bo: Agreed."], "Decision 0 1: Go ahead with the van."
    )
    assert (entry.kind, entry.quoted) == ("notes", True)


def test_a_question_that_follows_a_deferral_is_not_the_one_left_open():
    assert not outcomes(["Ann: We'll leave that open. Bo, have you been looking at party venues?", "Bo: Yes."])


def revised(later, judge):
    """The line that overturns Ann's task, and the task that takes its place."""
    lines = lines_of("Ann: I'll book the damp surveyor.", *["Bo: Next point."] * 8, *later)
    draft = Draft("actions", "Book the damp surveyor", (0,), "Ann", "Friday")
    task = Entry("actions", draft.text, (0,), False, draft, "Ann", "Friday")
    revisions = Revisions(lines, Roster(["Ann", "Bo", "Cy"]), judge)
    successor = revisions.handed_on(task, [task])
    return revisions.overturning_line(task), successor and (successor.owner, successor.text, successor.due)


@pytest.mark.parametrize(
    ("later", "owner"),
    [
        (["Ann: I'm away, so the damp surveyor worries me.", "Bo: Give that to me."], "Bo"),
        (["Bo: So Cy picks up the damp surveyor instead of Ann."], "Cy"),
        (
            ["Bo: I'll take the damp surveyor off you.", *["Ann: Mm."] * 8, "Cy: I'll take the damp surveyor off you."],
            "Cy",
        ),
    ],
)
def test_a_task_that_is_handed_on_goes_to_its_last_owner(later, owner):
    assert revised(later, Judge(chances={"instead": 0.7})) == (9, (owner, "Book the damp surveyor", "Friday"))


def test_a_task_that_is_retracted_in_so_many_words_is_gone():
    assert revised(["Bo: Don't bother with the damp surveyor."], Judge()) == (9, None)


def test_a_task_stands_if_the_checker_doubts_it_whatever_comes_later():
    assert revised(["Bo: Actually, the damp surveyor is my cousin."], Judge(0.05)) == (None, None)


def test_a_change_that_is_only_proposed_needs_the_checker_to_be_sure():
    later = ["Bo: Shall we get a builder instead of the damp surveyor?", "Ann: No."]
    assert revised(later, Judge(chances={"builder": 0.5})) == (None, None)
