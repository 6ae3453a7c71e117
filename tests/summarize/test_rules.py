import pytest

from tellback import Conversation, Utterance
from tellback.minutes import Action
from tellback.structure.language import foreign_language
from tellback.summarize.cast import Roster
from tellback.summarize.deadlines import due_date
from tellback.summarize.drafts import Draft, read_drafts, write_drafts
from tellback.summarize.guards import invents
from tellback.summarize.markers import marked_items

WEDNESDAY = "2025-03-05T10:00:00"


@pytest.mark.parametrize(
    ("due", "day"),
    [
        ("this afternoon", "2025-03-05"),
        ("by end of day", "2025-03-05"),
        ("tomorrow morning", "2025-03-06"),
        ("by end of day tomorrow", "2025-03-06"),
        ("by Friday at 5pm", "2025-03-07"),
        ("Monday", "2025-03-10"),
        ("the ninth of March", "2025-03-09"),
        ("next Friday", None),
        ("Wednesday", None),
        ("this Monday", None),
        ("today or tomorrow", None),
        ("end of March", None),
        ("February 30", None),
        ("1 March", None),
    ],
)
def test_only_an_unambiguous_deadline_gets_a_date(due, day):
    assert due_date(due, WEDNESDAY) == day


def test_no_date_without_the_day_of_the_meeting():
    assert due_date("tomorrow", None) is None


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ("Casey said 44% of 1,200 invoices went to Acme.", False),
        ("Casey said forty-four percent had one fault.", False),
        ("Casey said 45% went to Acme.", True),
        ("Casey said ninety went.", True),
        ("Casey said they went to Globex.", True),
        ("Morgan said they went.", True),
    ],
)
def test_names_and_numbers_may_only_be_copied(text, invented):
    lines = [Utterance("Casey", "Forty-four percent of 1200 invoices went to Acme.")]
    assert invents(text, lines, lines) == invented


@pytest.mark.parametrize(
    ("text", "is_slip"),
    [("Send the text text today.", True), ("Send it forPAYROLL.", True), ("Send the very very old iPad.", False)],
)
def test_a_word_twice_or_run_into_a_name_must_have_been_said_so(text, is_slip):
    lines = [Utterance("Casey", "Send the text for PAYROLL today, and the very, very old iPad.")]
    assert invents(text, lines, lines) == is_slip


def test_drafts_survive_their_text_form():
    drafts = [Draft("notes", "Casey said: fine.", (2, 0)), Draft("actions", "Ring Gwen", (1,), None, "today")]
    assert read_drafts(write_drafts("A title", drafts), 3) == ("A title", drafts)
    assert read_drafts("Note 1 9: Kept.", 3) == ("", [Draft("notes", "Kept.", (1,))])


def test_markers_are_kept_as_written():
    said = ["#action bob to fix the docs", "ok #agreed ship on Friday", "ACTION: Update the wiki\nRESOLVED: No IE"]
    chat = Conversation("", [Utterance("Bob Ray", text) for text in (*said, "The action: it was resolved: fine")])
    items = list(marked_items(chat, Roster(chat.speakers)))
    assert [(isinstance(item, Action), item.text, item.evidence) for item in items] == [
        (True, "bob to fix the docs", [0]),
        (False, "ship on Friday", [1]),
        (True, "Update the wiki", [2]),
        (False, "No IE", [2]),
    ]
    assert (items[0].owner, items[2].owner) == ("Bob Ray", None)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Hallo, wir treffen uns morgen um acht. Ich bringe den Kuchen mit.", "de"),
        ("明天八点见", "zh"),
        ("Ship Friday? Yep. Cool", None),
        ("", None),
    ],
)
def test_other_languages_are_recognised(text, language):
    assert foreign_language(text) == language
