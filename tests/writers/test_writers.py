"""What each format shows, and that what people wrote stays text in it."""

import csv
import io
import json
from html.parser import HTMLParser

import docx
import pytest
from markdown_it import MarkdownIt

from tellback.conversation import Conversation, Utterance
from tellback.errors import InputError
from tellback.minutes import Action, Item, Minutes, Topic
from tellback.readers import minutes_from_dict
from tellback.writers import FORMATS, format_of, printable, render, render_all

DOCUMENTS = ("text", "markdown", "html", "docx")


def meeting():
    utterances = [
        Utterance("Ada", "The van, um, broke down.", 4, 9),
        Utterance("Ben", "I'll ring the garage today.", 70, 75),
        Utterance("Ada", "So we hire one. Who pays?", 3725, 3730),
    ]
    return Minutes(
        Conversation("vans", utterances, "Van club", "2025-03-04"),
        "A van will be hired.",
        [Topic("Breakdown", 0, 1, [Item("The van broke down.", [0])]), Topic("Nothing said", 2, 2)],
        [Item("They hire one.", [2, 0])],
        [Action("Ring the garage", [1], False, "Ben", "today", "2025-03-04")],
        [Item("Ada: Who pays?", [2], True)],
    )


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += "" if self.lasttag in ("style", "title") else data


def from_markdown(data):
    return Page(MarkdownIt().enable(["strikethrough", "table"]).render(data.decode().replace("\n[^", "\n\nNote [^")))


def as_seen(minutes, format):
    """The words that a reader of the format sees."""
    data = render(minutes, format)
    if format == "docx":
        text = "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs)
    else:
        text = {"html": Page(data.decode()).text, "markdown": from_markdown(data).text}.get(format, data.decode())
    return " ".join(text.split())


@pytest.mark.parametrize("format", DOCUMENTS)
def test_every_item_shows_its_evidence(format):
    seen = as_seen(meeting(), format)
    for part in (
        "Van club",
        "Tuesday 4 March 2025",
        "A van will be hired.",
        "Ben: Ring the garage",
        "today (2025-03-04)",
    ):
        assert part in seen
    for evidence in ("Ada, 0:04", "The van, um, broke down.", "Ben, 1:10", "Ada, 1:02:05", "Ada: “Who pays?”"):
        assert evidence in seen
    assert "Nothing said" not in seen


@pytest.mark.parametrize("format", DOCUMENTS)
def test_a_summary_alone_is_just_that(format):
    assert as_seen(Minutes(meeting().conversation, "A van will be hired."), format) == "A van will be hired."
    assert as_seen(Minutes(meeting().conversation), format).startswith("Nothing to report")


def test_a_short_chat_gets_a_short_result():
    chat = Conversation("chat", [Utterance("Ada", "Lunch at one?"), Utterance("Ben", "Yes")])
    minutes = Minutes(chat, "Ada: Lunch at one?", [Topic("Lunch", 0, 1, [Item("Ada: Lunch at one?", [0], True)])])
    assert render(minutes, "text").decode() == "chat\n====\nAda, Ben\n\n- Ada: “Lunch at one?” (turn 1)\n"


def test_a_chat_over_several_days_heads_topics_by_day():
    days = ("2025-03-04T10:00:00", "2025-03-04T11:00:00", "2025-03-06T09:30:00+01:00")
    chat = Conversation("chat", [Utterance("Ada", "Hi", sent=sent) for sent in days])
    topics = [Topic(f"Topic {n}", n, n, [Item("Greeting", [n])]) for n in range(3)]
    markdown = render(Minutes(chat, topics=topics), "markdown").decode()
    headings = [line for line in markdown.splitlines() if line.startswith("##")]
    assert headings == [
        "## Tuesday 4 March 2025",
        "### Topic 0",
        "### Topic 1",
        "## Thursday 6 March 2025",
        "### Topic 2",
    ]
    assert "Ada, 6 Mar 09:30" in markdown


def test_each_speaker_of_an_exchange_has_quotation_marks_of_their_own():
    minutes = meeting()
    minutes.questions = [Item("Ada: Who pays? — Ben: Not me — or not yet.", [0, 1], True)]
    assert "Ada: “Who pays?” — Ben: “Not me — or not yet.”" in as_seen(minutes, "text")


def test_a_task_quoted_from_someone_else_names_both():
    minutes = meeting()
    minutes.actions = [Action("Ada: So we hire one.", [2], True, "Ben")]
    assert "Ben: Ada said “So we hire one.” (1:02:05)" in as_seen(minutes, "text")


def test_long_evidence_is_cut_visibly_around_what_matters():
    speech = "We talked of other things. " * 30 + "The garage closes on Friday. " + "And more besides. " * 30
    minutes = Minutes(Conversation("talk", [Utterance(None, speech)]), decisions=[Item("The garage closes.", [0])])
    seen = as_seen(minutes, "text")
    assert "turn 1: … The garage closes on Friday." in seen
    assert seen.endswith("…")


def saying(text):
    conversation = Conversation("id", [Utterance(text, text)], text)
    topics = [Topic(text, 0, 0, [Item(text, [0])])] * 2
    return Minutes(conversation, f"{text} and so on", topics, actions=[Action(text, [0], False, text, text)])


@pytest.mark.parametrize(
    "text",
    ["<script>x()</script>", "<img src=x>", "[a](b) ![c](d)", "*a* _b_ `c` ~~d~~", "# a", "1. a", "- a", "&lt;", "a\\"],
)
def test_markup_stays_text(text):
    for parse, format in ((from_markdown, "markdown"), (lambda data: Page(data.decode()), "html")):
        page, harmless = (parse(render(saying(words), format)) for words in (text, "WORDS"))
        assert page.tags == harmless.tags
        assert page.text == harmless.text.replace("WORDS", text)


@pytest.mark.parametrize("format", FORMATS)
def test_control_codes_never_get_out(format):
    minutes = saying("a\x1b[2Jb\x1b]0;c\x07\x9b\u202e\0\ud83d")
    shown = as_seen(minutes, format) if format == "docx" else render(minutes, format).decode()
    assert not set(shown) & set("\x1b\x07\x9b\u202e\0")


def test_printable_keeps_lines_and_letters():
    assert printable("\x1b[31mZoë\x1b[0m\n\t👩\u200d🔧\r") == "Zoë\n\t👩\u200d🔧"


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_csv_has_a_row_for_each_task():
    assert rows(render(meeting(), "csv")) == [
        {
            "task": "Ring the garage",
            "owner": "Ben",
            "due": "today",
            "due_date": "2025-03-04",
            "evidence": "Ben, 1:10: I'll ring the garage today.",
            "conversation": "Van club",
        }
    ]


@pytest.mark.parametrize("formula", ["=1+1", "+1 555", "-2", "@SUM(A1)", "\t=1", "＝1"])
def test_csv_holds_no_formula(formula):
    (row,) = rows(render(saying(formula), "csv"))
    assert all(cell.startswith("'") for cell in row.values() if cell)


def test_json_is_one_line_and_loads_back():
    minutes = meeting()
    minutes.summary = "Two\nlines\u2028\x9b"
    (line,) = render(minutes, "json").decode().splitlines()
    assert minutes_from_dict(json.loads(line)) == minutes


def test_several_conversations_make_one_valid_file():
    both = [meeting(), saying("Other")]
    assert len(rows(b"".join(render_all(both, "csv")))) == 2
    assert Page(b"".join(render_all(both, "html")).decode()).tags.count("html") == 1
    assert b"".join(render_all(both, "markdown")).count(b"\n[^1]: ") == 1


def test_formats_by_extension():
    assert [format_of(f"minutes{known.extension.upper()}") for known in FORMATS.values()] == list(FORMATS)
    with pytest.raises(InputError, match="names no format"):
        format_of("minutes.pdf")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "format version 2"),
        ({"summary": None}, '"summary" must be a string'),
        ({"decisions": [{"text": "x", "evidence": [3]}]}, "3 is not the index"),
        ({"topics": [{"title": "x", "first": -1, "last": 0}]}, "-1 is not the index"),
        ({"actions": ["x"]}, '"text" must be a string'),
        ({"utterances": [{"text": "x", "sent": "today"}]}, "ISO 8601"),
    ],
)
def test_damaged_minutes_are_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        minutes_from_dict(meeting().to_dict() | change)


@pytest.mark.parametrize("format", DOCUMENTS)
def test_shortened_minutes_say_so_and_how_to_get_the_rest(format):
    minutes = meeting()
    assert "left out" not in as_seen(minutes, format)
    minutes.notes_left_out = 1200
    assert "1,200 notes were left out for length. To see every note, summarize with --length full." in as_seen(
        minutes, format
    )


@pytest.mark.parametrize("format", ["text", "docx"])
def test_shortened_minutes_on_paper_cite_a_time_in_place_of_the_lines(format):
    minutes = meeting()
    minutes.notes_left_out = 1
    assert "The van broke down. (0:04)" in as_seen(minutes, format)
    assert "um, broke" not in as_seen(minutes, format)


def test_the_count_of_notes_left_out_is_saved_and_may_be_missing():
    record = meeting().to_dict()
    assert minutes_from_dict(record | {"notes_left_out": 7}).to_dict()["notes_left_out"] == 7
    with pytest.raises(InputError, match="notes_left_out"):
        minutes_from_dict(record | {"notes_left_out": -1})
    del record["notes_left_out"]
    assert minutes_from_dict(record).notes_left_out == 0
