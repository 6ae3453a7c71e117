"""WhatsApp, Slack, Telegram, Discord and mail beyond the samples."""

import pytest
from reading_helpers import SAMPLES, read_one, read_text, said, utterances, zipped

from tellback.errors import InputError
from tellback.readers import ReadingWarning, is_export_folder, read, read_bytes


@pytest.mark.parametrize(
    "header",
    [
        "14/03/2025, 21:05 - ",
        "3/14/25, 9:05 PM - ",
        "14/3/25, 9:05\u202fpm - ",
        "14/03/2025 à 21:05 - ",
        "14-03-2025 21:05 - ",
        "2025-03-14, 9:05 p.m. - ",
        "2025-03-14 21 h 05 - ",
        "14.3.2025 klo 21.05 - ",
        "14.03.25, 9:05 abends - ",
        "14/03/2025, 9:05 in the evening - ",
        "14/03/25 21.05 - ",
        "2025. 3. 14. 오후 9:05 - ",
        "2025/3/14 晚上9:05 - ",
        "14/3/2568 21:05 - ",
        "\u200f١٤\u200f/٣\u200f/٢٠٢٥، ٩:٠٥ م - ",
        "[14.03.25, 21:05:00] ",
        "[14/3/25, 9:05:00\u202fp.\xa0m.] ",
        "[2025/3/14 下午9:05:00] ",
        "[14.03.2025 г., 21:05:00] ",
        "[9:05 PM, 3/14/2025] ",
        "14/03/2025, 21:05:00: ",
    ],
)
def test_whatsapp_locales(header):
    found = utterances(f"{header}Ada: Meet at 1:30 - ok?\nList: tea\n{header}Ben: Yes")
    assert [(u.speaker, u.text) for u in found] == [("Ada", "Meet at 1:30 - ok?\nList: tea"), ("Ben", "Yes")]
    assert found[0].sent == "2025-03-14T21:05:00"


@pytest.mark.parametrize(
    ("message", "speech"),
    [
        ("Ada: <Médias omis>", None),
        ("Ada: <Без медиафайлов>", None),
        ("Ada: <メディアなし>", None),
        ("Ada: \u200eBild weggelassen", None),
        ("Ada: Ce message a été supprimé", None),
        ("Ada: plan.pdf • \u200e3 pages \u200edocument omitted", None),
        ("Ada: plan.pdf \u200e<attached: 00000012-plan.pdf>", None),
        ("Ada: plan.pdf (file attached)\nplan.pdf", None),
        ('Ada created group "Trip: 2025"', None),
        ('Ada changed the subject from "Trip" to "Trip: Rome"', None),
        ("Ada hat die Gruppe „Reise: Rom“ erstellt.", None),
        ("Ada: IMG-20250314-WA0001.jpg (file attached)\nThe green one", "The green one"),
        ("Ada: The green one \u200eimage omitted", "The green one"),
        ("Ada: The green one \u200eBild weggelassen", "The green one"),
        ("Ada: Morgen <Diese Nachricht wurde bearbeitet.>", "Morgen"),
        ("Ada: \u200e@\u2068Ben\u2069 are you in?", "@Ben are you in?"),
        ("Ada: \u200ePOLL:\nWhich day?", "POLL:\nWhich day?"),
        ("Ada: <big hug>", "<big hug>"),
        ("Ada: <3 you all>", "<3 you all>"),
        ("Ada: I said: this message was deleted", "I said: this message was deleted"),
        ("Ada:\nOn the next line", "On the next line"),
    ],
)
def test_whatsapp_notices(message, speech):
    found = utterances(f"14/03/2025, 21:04 - Ben: Hi\n14/03/2025, 21:05 - {message}")
    assert [u.text for u in found] == (["Hi", speech] if speech else ["Hi"])


def test_ambiguous_dates_are_never_guessed_in_silence():
    chat = b"04/03/2025, 21:05 - Ada: Hi"
    with pytest.warns(ReadingWarning, match="day/month/year.*--date-order"):
        assert next(read_bytes(chat, "chat.txt")).utterances[0].sent.startswith("2025-03-04")
    notices = []
    assert utterances(chat, date_order="mdy", on_notice=notices.append)[0].sent.startswith("2025-04-03")
    assert utterances(chat + b"\n04/13/2025, 21:05 - Ada: Hi", on_notice=notices.append)[0].sent.startswith(
        "2025-04-03"
    )
    assert notices == []


def test_a_whatsapp_zip_is_its_chat_without_the_files_sent_in_it():
    archive = zipped({"WhatsApp Chat with Vans.txt": "14/03/2025, 21:05 - Ada: Hi", "list.txt": "Tea: two"})
    conversation = read_one(archive, "WhatsApp Chat with Vans.zip")
    assert (conversation.title, conversation.speakers) == ("Vans", ["Ada"])


def message(user, minute, text, **fields):
    return {"type": "message", "user": user, "ts": f"{1741132800 + 60 * minute}.000100", "text": text, **fields}


QUESTION = message("U1", 0, "<!here> van in <#C2>? See <https://example.org/v|the list>")
SLACK = zipped(
    {
        "export/users.json": [{"id": "U1", "name": "ada", "tz": "America/New_York", "profile": {"real_name": "Ada"}}],
        "export/channels.json": [{"id": "C1", "name": "vans"}, {"id": "C2", "name": "food"}],
        "export/vans/2025-03-04.json": [
            QUESTION,
            message("U1", 1, "Other news"),
            message("U2", 2, "Booked", thread_ts=QUESTION["ts"], user_profile={"real_name": "Ben"}),
            {"type": "message", "subtype": "message_deleted", "ts": "1741133000.0"},
        ],
        "export/vans/2025-03-06.json": [message("U1", 2880, "Paid")],
        "export/food/2025-03-04.json": [message("U9", 0, "Soup")],
        "__MACOSX/export/food/._2025-03-04.json": b"\0\5",
    }
)


def test_slack_channels_stay_apart_and_threads_together():
    food, vans = read_text(SLACK, "slack.zip")
    assert (food.title, food.speakers) == ("food", ["U9"])
    assert [(u.speaker, u.text, u.reply_to) for u in vans.utterances] == [
        ("Ada", "@here van in #food? See the list (https://example.org/v)", None),
        ("Ben", "Booked", 0),
        ("Ada", "Other news", None),
        ("Ada", "Paid", None),
    ]
    assert vans.utterances[0].sent == "2025-03-04T19:00:00-05:00"


def test_read_asks_which_conversation(tmp_path):
    (tmp_path / "slack.zip").write_bytes(SLACK)
    with pytest.raises(InputError, match="2 conversations: food, vans"):
        read(tmp_path / "slack.zip")
    assert read(tmp_path / "slack.zip", channel="#Food").title == "food"


def test_choosing_days_and_renaming():
    assert said(SLACK, since="2025-03-05", rename={"Ada": "Ada Voss"}) == [("Ada Voss", "Paid")]
    assert len(utterances(SLACK, channel="vans", until="2025-03-04")) == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"channel": "cars"}, "Choose from: food, vans"),
        ({"since": "2026-01-01"}, "runs from 2025-03-04 to 2025-03-06"),
        ({"since": "4/3/25"}, "year-month-day"),
        ({"since": "2025-03-05", "until": "2025-03-04"}, "is after"),
    ],
)
def test_a_choice_that_leaves_nothing_says_what_there_is(options, cause):
    with pytest.raises(InputError, match=cause):
        read_text(SLACK, **options)


def test_options_that_cannot_apply_are_not_ignored():
    with pytest.raises(InputError, match="no dates"):
        read_text("Ada: Hi", since="2025-03-04")
    notices = []
    read_text("Ada: Hi", rename={"Adda": "Ada"}, on_notice=notices.append)
    assert "nobody is called Adda" in notices[0]


def test_only_a_slack_folder_is_one_input():
    assert is_export_folder(SAMPLES / "slack_export_folder")
    assert not is_export_folder(SAMPLES)


def test_a_telegram_account_holds_several_chats():
    def entry(id, sender, text, **fields):
        return {"id": id, "type": "message", "date": "2025-03-04T10:00:00", "from": sender, "text": text, **fields}

    first = [
        entry(1, "Ada", ""),
        entry(2, "Ada", "Van?"),
        entry(3, None, "Yes", from_id="user7", reply_to_message_id=2),
    ]
    chats = [
        {"id": 1, "name": "Vans", "messages": first},
        {"id": 2, "name": "Food", "messages": [entry(1, "Cy", "Soup")]},
    ]
    vans, food = read_text({"about": "", "chats": {"list": chats}})
    assert [(u.speaker, u.reply_to) for u in vans.utterances] == [("Ada", None), ("user7", 0)]
    assert food.title == "Food"


def test_discord_mentions_and_absent_nicknames():
    ada = {"id": "1", "name": "ada"}
    export = {"guild": {}, "messages": [{"type": "Default", "author": ada, "content": "<@!1> <:van:55>"}]}
    assert said(export) == [("ada", "@ada :van:")]


def mail(sender, hour, body, subject="Re: Van", headers=""):
    return (
        f"From x@example.org Tue Mar  4 09:00:00 2025\nFrom: {sender} <x@example.org>\nSubject: {subject}\n"
        f"Date: Tue, 04 Mar 2025 {hour}:00:00 +0000\n{headers}\n{body}\n\n"
    )


ASKED = "Is the van booked?\n\nAnd who has the keys to the yard?"


@pytest.mark.parametrize(
    "reply",
    [
        "Yes. Me.\n\nOn 4 Mar 2025, at 10:00, Ada wrote:\n> Is the van booked?\n>\n> And who has the\n> keys",
        "Am 04.03.25 um 10:00 schrieb Ada:\n> Is the van booked?\n\nYes.\n\n> And who has the keys to the yard?\nMe.",
        f"Yes. Me.\n\n{'_' * 32}\nFrom: Ada\nSent: 04 March 2025 10:00\nTo: Ben\nSubject: Van\n\n{ASKED}",
        f"Yes. Me.\n\nSent from my iPhone\n\nOn Tue, Mar 4, 2025 at 10:00 AM Ada <\nx@example.org> wrote:\n{ASKED}",
        "Yes. Me.\n-- \nBen Ito\nYard manager",
    ],
)
def test_quoted_mail_counts_once(reply):
    thread = mail("Ben", 11, reply) + mail("Ada", 10, ASKED, "Van")
    assert said(thread) == [("Ada", " ".join(ASKED.split())), ("Ben", "Yes. Me.")]


def test_mail_that_only_a_quotation_preserves_is_kept():
    body = (
        "<style>p {}</style><p>Thanks &amp; bye</p><div>On Tue, Mar 4, 2025 at 10:30 AM Ben &lt;b@x.org&gt; wrote:"
        "</div><blockquote>Booked it.<br>On 4 March 2025 9:00, Cy wrote:"
        "<blockquote>We need a van.</blockquote></blockquote>"
    )
    found = utterances(mail("Ada", 11, body, headers="Content-Type: text/html\n"))
    assert [(u.speaker, u.text, u.sent[11:16]) for u in found] == [
        ("Cy", "We need a van.", "09:00"),
        ("Ben", "Booked it.", "10:30"),
        ("Ada", "Thanks & bye", "11:00"),
    ]


def test_mail_threads_stay_apart():
    box = (
        mail("Ada", 10, ">From today: vans.\nFrom: Leeds\nTo: York", "Van", "Message-ID: <1@x>\n")
        + mail("Cy", 11, "Soup?", "Lunch")
        + mail('"Ito, Ben"', 12, "Good.", "Changed subject", "In-Reply-To: <1@x>\n")
    )
    van, lunch = read_text(box)
    assert [(u.speaker, u.text, u.reply_to) for u in van.utterances] == [
        ("Ada", "From today: vans.\nFrom: Leeds\nTo: York", None),
        ("Ito, Ben", "Good.", 0),
    ]
    assert lunch.title == "Lunch"
