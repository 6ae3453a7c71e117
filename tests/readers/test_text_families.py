"""Further files of each text family, with the quirks that the samples do not show."""

import pytest
from reading_helpers import read_one, read_text, said, utterances

TWO_TURNS = [("Ada Voss", "Is the van booked?"), ("Ben Ito", "Yes, for 9:30.")]


@pytest.mark.parametrize(
    "header",
    [
        "{name}: ",
        "{name}:",
        "{name}:\n",
        "{name} : ",
        "{name}：",
        "{name}\t",
        "- {name}: ",
        ">> {name}: ",
        "[{name}]: ",
        "**{name}:** ",
        "**{name}**\n",
        "- **{name}** ({time}): ",
        "**{name}** [{time}](https://example.org/v?t=4): ",
        "{name} ({time}): ",
        "{name} [{time}]: ",
        "{name} {time}: ",
        "{time} {name}: ",
        "({time}) {name}: ",
        "[{time} - 9:59] {name}: ",
        "[0{time}.000 --> 09:59.000] {name}: ",
        "{time}\t{name}\t",
        "{time}\n{name}: ",
        "{name}  {time}\n",
        "{name} {time}\n",
        "{name} ({time}):\n",
        "{name} - {time}\n",
        "{name} | {time}\n",
        "**{name}**   {time}  \n",
        "### {name} ({time})\n",
        "{time} - {name}\n  ",
        "@{time} - {name}\n",
        "[{time}] {name}\n",
        "{name}\n{time}\n",
        "{time}\n{name}\n",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_ways_to_head_a_turn(header, gap):
    turns = zip(TWO_TURNS, ("0:04", "1:10"), strict=True)
    text = gap.join(header.format(name=name, time=time) + speech for (name, speech), time in turns)
    assert said(text) == TWO_TURNS
    assert [u.start for u in utterances(text)] == ([4, 70] if "{time}" in header else [None, None])


CASES = {
    "one line": ("Ada: Hello", [("Ada", "Hello")]),
    "lower-case names": (
        "ada: van?\nben: booked\nfor nine\ncy: ta",
        [("ada", "van?"), ("ben", "booked for nine"), ("cy", "ta")],
    ),
    "corpus names": ("#Person1#: Hi.\n#Person2#: Hello.", [("#Person1#", "Hi."), ("#Person2#", "Hello.")]),
    "markers stay with whoever typed them": (
        "Ada: Let's settle it.\nACTION: Ben to book the van\n#agreed Friday: noon\nRESOLVED: we go\nBen: Fine.",
        [
            ("Ada", "Let's settle it. ACTION: Ben to book the van #agreed Friday: noon RESOLVED: we go"),
            ("Ben", "Fine."),
        ],
    ),
    "colons in continued speech": (
        "Ada: Two things.\nThe first is this: rain.\nOne option: wait.\nNote: tents\nGroceries:\nmilk\nBen: Fine.",
        [
            ("Ada", "Two things. The first is this: rain. One option: wait. Note: tents Groceries: milk"),
            ("Ben", "Fine."),
        ],
    ),
    "a title block with roles": (
        "Van club\nDate: 4 March 2025\nChair: Ada Voss\nPresent: Ada, Ben\n\nAda: Hello.\nBen: Hi.",
        [("Ada", "Hello."), ("Ben", "Hi.")],
    ),
    "unknown fields in a title block": (
        "Date: 4 March 2025\nRoom: Larch\nMinutes by: Cy\nAttendees: Ada, Ben\n\nAda: Hello.\nBen: Hi.\nAda: Bye.",
        [("Ada", "Hello."), ("Ben", "Hi."), ("Ada", "Bye.")],
    ),
    "a title with a colon": (
        "Project Falcon: Weekly Sync\nDate: 4 March 2025\n\nAda: Hello.\nBen: Hi.",
        [("Ada", "Hello."), ("Ben", "Hi.")],
    ),
    "a role that speaks": ("Chair: Order, please.\nBen: Sorry.", [("Chair", "Order, please."), ("Ben", "Sorry.")]),
    "speech before the first name": (
        "Can you all hear me?\nAda: Yes.\nBen: Yes.",
        [(None, "Can you all hear me?"), ("Ada", "Yes."), ("Ben", "Yes.")],
    ),
    "prose": (
        "We met today. It went well.\n\nRemember: the van is due.\nSo is the rent.",
        [(None, "We met today. It went well. Remember: the van is due. So is the rent.")],
    ),
    "a monologue without punctuation": ("so um we met\nand it went well", [(None, "so um we met and it went well")]),
    "whisper's console output": (
        "[00:00.000 --> 00:02.000]  We met.\n[00:02.000 --> 00:04.000]  It went well.",
        [(None, "We met. It went well.")],
    ),
    "youtube's transcript pane": ("0:00\nso we met\n0:04\nand it went well", [(None, "so we met and it went well")]),
    "gemini's notes above meet's transcript": (
        "📝 Notes\nMar 4, 2025\nVan club\nInvited Ada Ben\nSummary\nAda and Ben met.\nDetails\nVan Hire: Ben booked."
        "\nSuggested next steps\nBen will pay.\n📖 Transcript\nMar 4, 2025\nVan club - Transcript\n00:00:00\n \n"
        "Ada: Booked?\nBen: Yes.\nTranscription ended after 00:00:09",
        [("Ada", "Booked?"), ("Ben", "Yes.")],
    ),
    "meet's older document": (
        "abc-defg-hij (2024-03-04 10:02 GMT) - Transcript\nAttendees\nAda, Ben\nTranscript\nThis editable transcript "
        "was computer generated and might contain errors.\nAda: Booked?\n00:05:00\nBen: Yes.\n"
        "Meeting ended after 00:05:09 👋",
        [("Ada", "Booked?"), ("Ben", "Yes.")],
    ),
    "speech that sounds like a notice": (
        "Ada: Cy left the meeting\nBen: I sent the file - Transcript",
        [("Ada", "Cy left the meeting"), ("Ben", "I sent the file - Transcript")],
    ),
    "otter's keywords": (
        "Van club\nTue, Mar 04, 2025 10:02AM • 12:10\nSUMMARY KEYWORDS\nvan, hire\nSPEAKERS\nAda Voss, Ben Ito\n\n"
        "Ada Voss  00:04\nIs the van booked?\n\nBen Ito  01:10\nYes, for 9:30.",
        TWO_TURNS,
    ),
    "teams speech that looks like labels": (
        "Voss, Ada   0:04\nMenu: soup.\nPudding: pie.\nDrinks: tea.\nSee you at 9:15\nIto, Ben   0:09\nGood.",
        [("Voss, Ada", "Menu: soup. Pudding: pie. Drinks: tea. See you at 9:15"), ("Ito, Ben", "Good.")],
    ),
    "teams with one turn": ("Van club\n\nAda Voss   0:04\nJust me.", [("Ada Voss", "Just me.")]),
    "a room with a colon in zoom's captions": (
        "[Room 2: Larch] 14:02:11\nHello.\n\n[room for ben] 14:02:16\nHi.",
        [("Room 2: Larch", "Hello."), ("room for ben", "Hi.")],
    ),
    "zoom's older chat": (
        "10:01:07\t From  Ada Voss : Is the van booked?\n"
        "10:01:44\t From  Ben Ito  to  Ada Voss(Privately) : Yes, for 9:30.",
        TWO_TURNS,
    ),
    "zoom's dated chat": (
        "2025-03-04 10:01:07 From Ada Voss to Everyone:\n\tIs the van booked?\n\n2025-03-04 10:01:09 From Ben Ito to "
        'Everyone:\n\tRemoved a 👍 reaction from "Is the van"\n\n2025-03-04 10:01:44 From Ben Ito to Everyone:\n\t'
        "Yes, for 9:30.",
        TWO_TURNS,
    ),
    "zoom's odd names": (
        "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nada's iPhone: Hello.\n\n2\n00:00:02.000 --> 00:00:03.000\n"
        "15551234567: 10:30 works.\n\n3\n00:00:03.000 --> 00:00:04.000\nBen from the Mill [EF]: Good: go.\n",
        [("ada's iPhone", "Hello."), ("15551234567", "10:30 works."), ("Ben from the Mill [EF]", "Good: go.")],
    ),
    "two voices in a cue": (
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n00:01.000 --> 00:02.000\n<v.loud Ada &amp; Co>Is 1 &lt; 2?</v>\n"
        "<v Ben>Yes --> always.\n",
        [("Ada & Co", "Is 1 < 2?"), ("Ben", "Yes --> always.")],
    ),
    "subtitles edited by hand": (
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}- ADA: Ready?\n- BEN: <font color=red>Yes,</font>\n\nnearly.\n"
        "2\n00:00:03,000 --> 00:00:04,000\nIt is <5 miles.\n \n\n3\n00:00:05,000 --> 00:00:06,000\nADA: Go.",
        [("ADA", "Ready?"), ("BEN", "Yes, nearly. It is <5 miles."), ("ADA", "Go.")],
    ),
    "nameless subtitles with a colon": (
        "1\n00:00:01,000 --> 00:00:02,000\nWe met.\n\n2\n00:00:03,000 --> 00:00:04,000\nRemember: bring boots.\n\n"
        "3\n00:00:05,000 --> 00:00:06,000\nNo.\n\n4\n00:00:06,000 --> 00:00:07,000\nNo.\n",
        [(None, "We met. Remember: bring boots. No. No.")],
    ),
    "rolling captions saved as srt": (
        "1\n00:00:01,000 --> 00:00:02,000\nthank you\n\n2\n00:00:02,000 --> 00:00:02,010\nthank you\n\n"
        "3\n00:00:02,010 --> 00:00:03,000\nthank you\nthank you\n\n4\n00:00:03,000 --> 00:00:04,000\nthank you\nall\n",
        [(None, "thank you thank you all")],
    ),
    "an old teams document where someone says a number": (
        "0:0:0.0 --> 0:0:2.310\nAda Voss\n42\n0:0:2.900 --> 0:0:3.420\nBen Ito\nOK.",
        [("Ada Voss", "42"), ("Ben Ito", "OK.")],
    ),
    "double-spaced subtitles": (
        "1\n00:00:01,000 --> 00:00:02,000\nWe met.\n\n2\n00:00:03,000 --> 00:00:04,000\nGood.".replace("\n", "\n\n"),
        [(None, "We met. Good.")],
    ),
    "much unpunctuated speech before any name": (
        "so we met\n" * 15 + "Ada: Yes.\nBen: No.",
        [(None, " ".join(["so we met"] * 15)), ("Ada", "Yes."), ("Ben", "No.")],
    ),
    "teams notices and speech like them": (
        "Dr. Cy Orr joined the meeting\nAda Voss   0:04\nI think Cy left the meeting\nDr. Cy Orr left the meeting",
        [("Ada Voss", "I think Cy left the meeting")],
    ),
    "a list inside a turn": (
        "Ada: We need:\n- Milk: two pints\n- Tea: a box\n- Cups: six\nBen: Fine.",
        [("Ada", "We need: - Milk: two pints - Tea: a box - Cups: six"), ("Ben", "Fine.")],
    ),
    "otter speech that ends in a spaced time": (
        "Ada  0:02\nMeet me at  9:15\n\nBen  0:09\n7:45",
        [("Ada", "Meet me at 9:15"), ("Ben", "7:45")],
    ),
    "one zoom caption with a colon": ("[Ada] 14:02:11\nBen: hello", [("Ada", "Ben: hello")]),
    "a dated chat log": ("2025-03-04 10:02:11 Ada: Hi\n2025-03-04 10:03:11 Ben: Yo", [("Ada", "Hi"), ("Ben", "Yo")]),
    "a title that looks like whatsapp": (
        "4/3/2025 10:00 - Sync: vans\n\nAda: Hi\nBen: Yo\nAda: Bye",
        [("Ada", "Hi"), ("Ben", "Yo"), ("Ada", "Bye")],
    ),
    "pasted from telegram": (
        "Ada, [04.03.2025 10:02]\nHi\n\nBen, [04.03.2025 10:03]\nYo",
        [("Ada", "Hi"), ("Ben", "Yo")],
    ),
    "meetbot": (
        "16:00:01 <ada> #startmeeting vans\n16:00:01 <opendevmeet> Meeting started.\n16:00:09 <ada> #action ben book\n"
        "16:00:20 <ben> RESOLVED: Friday\n16:00:25 * cy waves",
        [("ada", "#startmeeting vans #action ben book"), ("ben", "RESOLVED: Friday"), ("cy", "cy waves")],
    ),
    "weechat": (
        "2025-03-04 16:00:01\t-->\tben (~b@h) has joined #vans\n2025-03-04 16:00:02\t@ada\tbooked?\n"
        "2025-03-04 16:00:03\t--\tben is now known as b\n2025-03-04 16:00:04\tb\t\x02yes\x02, \x0304now",
        [("ada", "booked?"), ("b", "yes, now")],
    ),
    "hexchat": (
        "**** BEGIN LOGGING AT Tue Mar  4 15:58:12 2025\n\nMar 04 15:58:12 *\tNow talking on #vans\n"
        "Mar 04 15:58:20 <ada>\tbooked?\nMar 04 15:58:21 *\tben (~b@h) has joined\nMar 04 15:58:30 <ben>\tcy has left",
        [("ada", "booked?"), ("ben", "cy has left")],
    ),
    "irc without times": ("<ada> booked?\n*** ben has joined\n<+ben> yes", [("ada", "booked?"), ("ben", "yes")]),
    "znc": (
        "[16:00:01] *** Joins: ben (~b@h)\n[16:00:02] <ada> booked?\n[16:00:03] *** Quits: cy (bye)",
        [("ada", "booked?")],
    ),
    "a table with titles and semicolons": (
        'Van club;;\n\nNo.;Said By;What was said\n1;Ada Voss;Is the van booked?\n;;\n2;Ben Ito;"Yes, for 9:30."',
        TWO_TURNS,
    ),
    "a table typed by hand": ("name,message\nAda Voss,Is the van booked?\nBen Ito,Yes, for 9:30.", TWO_TURNS),
    "a markdown table": (
        "| Speaker | Text |\n|---|---|\n| Ada Voss | Is the van booked? |\n| Ben Ito | Yes, for 9:30. |",
        TWO_TURNS,
    ),
    "tsv that opens a cell with a quotation mark": (
        'speaker\ttext\nAda\t"Soon" he said\nBen\t"Never',
        [("Ada", '"Soon" he said'), ("Ben", '"Never')],
    ),
    "speech that sounds like column names": (
        "Ada: text, name, date\nBen: Fine.",
        [("Ada", "text, name, date"), ("Ben", "Fine.")],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_quirks(case):
    text, turns = CASES[case]
    assert said(text) == turns


def test_a_summary_above_the_transcript_is_left_out_aloud():
    notices = []
    text = "## Summary\nBen: will book the van.\n\n## Transcript\nAda: Booked?\nBen: Yes."
    assert said(text, on_notice=notices.append) == [("Ada", "Booked?"), ("Ben", "Yes.")]
    assert "will book the van" in notices[0]


@pytest.mark.parametrize(
    ("heading", "day"),
    [
        ("Date: 4 March 2025", "2025-03-04"),
        ("Tuesday, March 4th, 2025", "2025-03-04"),
        ("Date: 2025-03-04", "2025-03-04"),
        ("Date: 04.03.2025", "2025-03-04"),
        ("Date: 14/03/2025", "2025-03-14"),
        ("Date: 04/03/2025", None),
        ("Deadline: 4 March 2025", None),
    ],
)
def test_the_day_is_set_only_where_it_is_certain(heading, day):
    conversation = read_one(f"Van club\n{heading}\n\nAda: Hello.\nBen: Hi.")
    assert (conversation.title, conversation.date) == ("Van club", day)


def test_zoom_names_its_recordings_by_day():
    assert read_one("Ada: Hello.", "GMT20250304-100212_Recording.txt").date == "2025-03-04"


def test_times_of_day_count_from_the_first_across_midnight():
    assert [u.start for u in utterances("[Ada] 23:59:50\nHello.\n\n[Ben] 00:00:05\nHi.")] == [0, 15]


def test_old_teams_times_are_unpadded_milliseconds():
    (utterance,) = utterances("WEBVTT\n\n0:0:3.70 --> 0:1:2.5\n<v Ada>Hello.</v>")
    assert (utterance.start, utterance.end) == (3.07, 62.005)


def test_a_sentence_cut_over_cues_is_one_utterance():
    cues = [
        "00:01.000 --> 00:02.000\nAda: We go",
        "00:02.000 --> 00:03.000\nAda: today.",
        "00:03.000 --> 00:04.000\nAda: OK.",
    ]
    found = utterances("\n\n".join(["WEBVTT", *cues]))
    assert [(u.text, u.start, u.end) for u in found] == [("We go today.", 1, 3), ("OK.", 3, 4)]


def test_zoom_replies_point_to_their_message():
    text = "00:01:00\tAda:\tTwo things are late today\n00:01:05\tCy:\tHi\n"
    text += '00:01:09\tBen:\tReplying to "Two things are late ..."\n\nOh'
    assert [u.reply_to for u in utterances(text)] == [None, None, 0]


@pytest.mark.parametrize(
    ("header", "cells", "start", "sent"),
    [
        ("start", ("0", "3200"), 3.2, None),
        ("Start (s)", ("0,5", "3,2"), 3.2, None),
        ("start_ms", ("0", "40"), 0.04, None),
        ("Start seconds", ("0", "3200"), 3200, None),
        ("Timecode", ("0:00:01", "1:02:03.5"), 3723.5, None),
        ("Timestamp", ("2025-03-04 10:00", "2025-03-04T10:05:00+01:00"), None, "2025-03-04T10:05:00+01:00"),
        ("Date", ("13/3/2025 1:00 PM", "14/3/2025 1:05 PM"), None, "2025-03-14T13:05:00"),
        ("ts", ("1741082400", "1741082700000"), None, "2025-03-04T10:05:00+00:00"),
    ],
)
def test_a_tables_times(header, cells, start, sent):
    last = utterances(f"speaker;{header};text\nAda;{cells[0]};Booked?\nBen;{cells[1]};Yes.")[-1]
    assert (last.start, last.sent) == (start, sent)


def test_a_table_of_several_chats_keeps_them_apart():
    chats = read_text("Channel,Author,Content\nvans,Ada,Booked?\nfood,Cy,Soup\nvans,Ben,Yes.")
    assert [(chat.title, chat.speakers) for chat in chats] == [("vans", ["Ada", "Ben"]), ("food", ["Cy"])]


@pytest.mark.parametrize("header", ["", "Zeitpunkt,Wer,Was\n"])
def test_unnamed_columns_are_told_by_their_content_aloud(header):
    notices = []
    text = f'{header}0:04,Ada Voss,Is the van booked?\n1:10,Ben Ito,"Yes, for 9:30."'
    assert said(text, "talk.csv", on_notice=notices.append) == TWO_TURNS
    assert "column 2" in notices[0]


def test_an_option_names_the_format():
    assert said("name,text\nAda,Hi", format="text") == [(None, "name,text Ada,Hi")]


def test_a_wide_table_whose_first_column_has_no_name():
    others = "".join(f"\tmeasurement {number}" for number in range(40))
    rows = "".join(f"{number}\t{name}\t{text}\n" for number, (name, text) in enumerate(TWO_TURNS))
    assert said(f"\tspeaker\ttext{others}\n{rows}") == TWO_TURNS


def test_the_id_is_the_whole_name_of_the_file():
    assert read_one("Ada: Hello.\nBen: Hi.", "Budget, line items.txt").id == "Budget, line items"
    record = '{"utterances": [{"speaker": "Ada", "text": "Hello."}]}\n'
    assert [each.id for each in read_text(record * 2, "Q1, line 4.jsonl")] == ["Q1, line 4-1", "Q1, line 4-2"]
