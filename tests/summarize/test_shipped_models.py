"""The real models. The first run downloads their bases."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import tellback
from tellback import Conversation, Utterance

ROOT = Path(__file__).parents[2]


def chat(*turns):
    return Conversation("chat", [Utterance(*turn) for turn in turns])


@pytest.fixture(scope="module")
def summarizer():
    return tellback.Summarizer()


@pytest.fixture(scope="module")
def chat_model():
    return tellback.Summarizer("chat")


def test_the_readme_program_finds_the_examples_decisions_and_tasks_without_pytorch():
    program = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    program += "import sys; assert 'torch' not in sys.modules; print(minutes.decisions)"
    printed = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, check=True, capture_output=True, text=True
    ).stdout
    assert re.search(r"Tunde Bello.*Gwen.*this morning", printed)
    assert re.search(r"Marta Kowalczyk.*roadmap page", printed)
    assert "31st of March" in printed


def test_a_short_chat_gets_its_task_under_the_files_name(summarizer):
    turns = (
        ("Sam Patel", "The invoice is overdue. Bex, can you send it to Acme?"),
        ("Halloran, Bex", "Sure, by Friday."),
    )
    [task] = summarizer.summarize(chat(*turns)).actions
    assert (task.owner, task.due) == ("Halloran, Bex", "by Friday")


def test_a_monologue_names_nobody(summarizer):
    said = (
        "so the boiler in the east wing failed on sunday and the engineer says the pump is beyond repair a new one "
        "costs four thousand pounds and takes three weeks to arrive in the meantime the east wing classes move to "
        "the main hall i will order the pump tomorrow and write to the parents about the move the other thing is "
        "the car park which floods whenever it rains because the drain by the gate is blocked with leaves"
    )
    minutes = summarizer.summarize(chat((None, said)))
    assert "pump" in minutes.summary
    assert not any(re.search("Speaker|Casey", item.text) for item in minutes.items())
    assert all(task.owner is None for task in minutes.actions)


def test_a_withdrawn_task_is_not_shown(summarizer):
    minutes = summarizer.summarize(
        chat(
            ("Ann", "Bo, can you print the name badges for the conference?"),
            ("Bo", "Yes, I'll print the name badges on Monday."),
            ("Ann", "Good. The keynote speaker has confirmed, and she needs a hotel for two nights."),
            ("Cy", "I'll book the hotel today."),
            ("Ann", "Oh, the venue has just written. Bo, no need to print the name badges, they supply their own."),
            ("Bo", "Great, I won't bother then."),
        )
    )
    assert [task.owner for task in minutes.actions] == ["Cy"]


def dinner(host, guest):
    return chat((host, f"Hi {guest}, dinner at mine on Friday?"), (guest, f"Thanks {host}! I'll bring my apple pie."))


def test_renaming_the_speakers_changes_only_the_names(chat_model):
    first, second = (m.summary for m in chat_model.summarize_all([dinner("Anna", "Tom"), dinner("Olga", "Rafael")]))
    assert "pie" in first
    assert first.replace("Anna", "Olga").replace("Tom", "Rafael") == second


def test_a_summary_does_not_depend_on_its_batch(chat_model):
    other = chat(
        ("Jo", "The 8:15 is cancelled again, so I'll be an hour late."), ("Li", "OK, we'll start without you.")
    )
    batch = list(chat_model.summarize_all([other, dinner("Anna", "Tom"), other]))
    assert batch[1].summary == chat_model.summarize(dinner("Anna", "Tom")).summary


def test_the_chat_model_refuses_another_language(chat_model):
    with pytest.raises(tellback.TellbackError, match="English"):
        chat_model.summarize(chat(("Jo", "Wir treffen uns morgen um acht, und ich bringe den Kuchen mit.")))
