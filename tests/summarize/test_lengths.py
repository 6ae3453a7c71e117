"""Whole meetings at each length, with the model and the checker scripted and the shipped worth."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest
from tiny import tiny_bart
from tokenizers import Tokenizer

from tellback import Conversation, Summarizer, Utterance
from tellback.conversation import Structure
from tellback.errors import InputError
from tellback.minutes import Item, Minutes, Topic
from tellback.runtime.beam import Hypothesis
from tellback.runtime.store import Model
from tellback.summarize.checker import Verdict
from tellback.summarize.drafts import Draft
from tellback.summarize.jobs import run_jobs
from tellback.summarize.lead import lead
from tellback.summarize.lengths import word_budget
from tellback.summarize.meeting import MinutesWriter
from tellback.summarize.merging import merge_repeats
from tellback.summarize.salience import Salience
from tellback.summarize.sections import Section
from tellback.summarize.sources import SourceBuilder
from tellback.summarize.titles import topic_titles
from tellback.summarize.wording import Entry, Wordsmith
from tellback.writers import render

NOUNS = (
    "boiler roof van printer ledger garden kiosk ferry piano ladder canteen tractor museum harbour bakery tunnel "
    "orchard library stadium furnace vineyard pharmacy balcony chimney glacier lantern meadow quarry saddle turbine "
    "violin wagon anchor barrel cellar dagger engine fountain granary hammock island jetty kettle lagoon mural"
).split()


class Copier:
    """Makes a note of each line that opens with "The" or "It", and a task of each promise. Passes every claim."""

    def __init__(self, tokenizer):
        self.tokenizer, self.claims, self.thresholds = tokenizer, Counter(), Model("checker").settings["thresholds"]

    def generate(self, sources, on_step):
        for source in sources:
            text = self.tokenizer.decode(source["tokens"].tolist())
            notes = re.findall(r" (\d+) (\w+): (The|It) ([^.]+\.)", text)
            tasks = re.findall(r" (\d+) (\w+): I will ([^.]+)\.", text)
            rows = [f"Note {line}: {who} said {first.lower()} {rest}" for line, who, first, rest in notes]
            rows += [f"Action {line}: {who} | {task.capitalize()} | -" for line, who, task in tasks]
            yield Hypothesis(tuple(self.tokenizer.encode("\n".join(["Repairs", *rows])).ids), 0, True)

    def verdict(self, premise, claim):
        self.claims[claim] += claim.split()[1] == "said"
        return Verdict(1)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    tokenizer = Tokenizer.from_file(f"{tiny_bart(tmp_path_factory.mktemp('bart'))}/tokenizer.json")

    def write(turns, length, progress=None):
        model = Copier(tokenizer)
        writer = MinutesWriter(lambda _: Structure(), SourceBuilder(tokenizer), Wordsmith("checked", model))
        job = writer.job(Conversation("Repairs", [Utterance(*turn) for turn in turns]), length)
        [minutes] = run_jobs([job], model, progress)
        return minutes, +model.claims

    return write


def meeting(points, *ending):
    """About ninety words for each point, of which one line is worth a note."""
    chance, turns = random.Random(0), []
    for point in range(points):
        near, far, other = chance.sample(NOUNS, 3)
        turns.append(("Ann", f"The {near} by the {far} and the {other} will cost {point + 100} pounds to repair."))
        turns += [("Bo", "Yes, well, we have been over all of that a good few times now, have we not?")] * 4
    return [*turns, *ending]


def notes(minutes):
    return [note.text for topic in minutes.topics for note in topic.notes]


@pytest.fixture(scope="module")
def hour(write):
    drafts = []
    turns = meeting(110, ("Bo", "I will ring the surveyor."), ("Ann", "#agreed We sell the field."))
    return *write(turns, "standard", lambda progress: drafts.append(progress.minutes())), drafts


def test_an_hour_fits_its_budget_and_counts_what_it_left_out(hour):
    minutes, _, _ = hour
    assert 750 <= len(render(minutes, "text").split()) <= 950
    assert len(notes(minutes)) + minutes.notes_left_out == 110
    assert [item.text for item in (*minutes.actions, *minutes.decisions)] == ["Ring the surveyor", "We sell the field."]


def test_an_hour_has_a_few_topics_each_with_notes_and_a_title_of_its_own(hour):
    topics = hour[0].topics
    assert 5 <= len(topics) == len({topic.title for topic in topics}) <= 9
    assert all(topic.notes for topic in topics)


def test_only_shown_notes_are_checked_and_only_once_however_often_drafts_are_asked_for(hour):
    minutes, claims, drafts = hour
    assert len(notes(minutes)) <= claims.total() <= len(notes(minutes)) + 3
    assert 0 < len(notes(drafts[len(drafts) // 2])) < len(notes(minutes))


def test_lengths_are_in_order_and_full_has_everything(write):
    short, standard, full = (write(meeting(45), length)[0] for length in ("short", "standard", "full"))
    assert 0 < len(notes(short)) < len(notes(standard)) < len(notes(full)) == 45
    assert full.notes_left_out == 0


def test_a_short_conversation_loses_nothing(write):
    turns = [turn for turn in meeting(60) if turn[0] == "Ann"]
    minutes, _ = write(turns, "standard")
    assert (len(notes(minutes)), minutes.notes_left_out) == (60, 0)


def test_tasks_are_never_dropped_for_length(write):
    promises = [("Bo", f"I will paint the {noun}.") for noun in NOUNS]
    minutes, _ = write(meeting(3, *promises), "short")
    assert len(minutes.actions) == len(NOUNS)
    assert notes(minutes)


def test_a_paraphrase_and_a_note_that_repeats_a_task_give_way(write):
    said = [
        ("Ann", "The landlord wants a rent rise of 900 pounds, which our budget cannot bear."),
        ("Bo", "The budget cannot bear the rise of 900 pounds in rent that the landlord has asked for."),
        ("Ann", "The surveyor must be paid the deposit of 300 pounds."),
        ("Bo", "I will pay the surveyor the deposit of 300 pounds."),
    ]
    shown = " ".join(notes(write(meeting(15, *said), "standard")[0]))
    assert (shown.count("landlord"), shown.count("surveyor")) == (1, 0)


def test_the_budget_grows_less_than_the_meeting():
    assert word_budget("standard", 9500) == 850
    assert word_budget("short", 9500) < 425
    assert 850 < word_budget("standard", 95_000) < 4 * 850


@pytest.mark.parametrize(
    "trifle",
    ["It is kind of like that one, I guess.", "Can you all hear me and see my slides?", "They will move on now."],
)
def test_a_result_is_worth_more_than_vagueness_or_procedure(trifle):
    assert Salience([]).of("Sales fell by 12 percent because the factory was shut.") > Salience([]).of(trifle) + 0.3


def test_the_lead_names_the_topics_and_tells_of_what_mattered():
    points = {
        "Rent": ["The landlord wants a rent rise of 900 pounds, which the budget cannot bear.", "It is over there."],
        "Roof": ["That one is a bit like this.", "The roof repair failed, so the hall must close until June."],
        "Sales": ["Ticket sales fell by 12 percent because of the strike.", "They can all hear it."],
    }
    conversation = Conversation("", [Utterance("Ann", said[n]) for n in (0, 1) * 4 for said in points.values()])
    topics = [Topic(title, n, n, [Item(text, [n]) for text in said]) for n, (title, said) in enumerate(points.items())]
    minutes = Minutes(conversation, topics=topics, decisions=[Item("They move to the annexe.", [2])])
    assert lead(minutes, Salience(conversation.utterances)) == (
        f"Main topics: Rent; Roof; Sales. {points['Rent'][0]} {points['Roof'][1]} They move to the annexe. "
        f"{points['Sales'][0]}"
    )


def test_an_unknown_length_is_refused_with_the_choices():
    with pytest.raises(InputError, match="short, standard, full"):
        Summarizer(length="long")


def test_the_lead_prefers_the_later_of_two_decisions_on_one_subject():
    decided = ["The calendar goes to all the clinics in June.", "The calendar goes to the beta clinics in June."]
    minutes = Minutes(Conversation("", [Utterance("Ann", text) for text in decided]))
    minutes.decisions = [Item(text, [n]) for n, text in enumerate(decided)]
    assert lead(minutes, Salience(minutes.conversation.utterances), most_words=10) == decided[1]


def entry(text, kind="notes", owner=None, line=0):
    return Entry(kind, text, (line,), False, Draft(kind, text, (line,)), owner)


def titles(*topics):
    groups = [[Section(range(1), title, [entry(note)]) for title, note in topic] for topic in topics]
    return list(topic_titles(groups, Salience([])))


def test_a_title_keeps_the_subjects_that_its_notes_tell_of():
    roof, van = "The roof leaks over the stage.", "The van hire costs more."
    assert titles(
        [("Knee appointment and the roof repair", roof), ("van hire", van)],
        [("Terms and conditions", "The conditions are unfair.")],
        [("Grants for HE and FE colleges", "The grants end in May.")],
    ) == ["Roof repair; Van hire", "Terms and conditions", "Grants for HE and FE colleges"]


def test_no_title_is_used_twice():
    roof = ("Roof repair", "The roof leaks.")
    assert titles([roof], [roof, ("Slate prices", "Roof slate is dear.")], [roof]) == [
        "Roof repair",
        "Slate prices",
        "Roof repair, part 2",
    ]


@pytest.mark.parametrize(
    ("again", "owner", "count"),
    [
        ("Do the grant application", "Bo", 1),
        ("Finish the garden grant application", "Bo", 1),
        ("Do the grant application", None, 1),
        ("Do the grant application", "Ann", 2),
        ("Check the grant application", "Bo", 2),
        ("Write the roof grant application", "Bo", 2),
    ],
)
def test_a_task_gone_over_again_in_other_words_is_told_once(again, owner, count):
    first = entry("Write the grant application for the garden", "actions", "Bo")
    assert len(merge_repeats([first, entry(again, "actions", owner, 90)])) == count


@pytest.mark.parametrize(
    ("text", "kind", "count"),
    [
        ("Bo picks up the grant application instead of Ann.", "decisions", 1),
        ("The grant application is for the garden.", "decisions", 2),
        ("Ring the council", "actions", 1),
        ("Ring the builder", "actions", 2),
    ],
)
def test_what_a_task_on_the_same_line_says_is_not_told_again(text, kind, count):
    task = entry("Write the grant application", "actions", "Bo")
    quoted = replace(task, text="Bo: I'll write the grant application, and ring the council.", quoted=True)
    merged = merge_repeats([entry(text, kind, "Bo" if kind == "actions" else None), quoted])
    assert len(merged) == count
    assert quoted in merged
