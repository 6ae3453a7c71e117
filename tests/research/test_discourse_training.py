import random
from pathlib import Path

import pytest
import torch
from tiny import tiny_bert

from tellback.conversation import RELATIONS, Conversation, Utterance
from tellback.errors import InputError
from tellback.research.corpora import write_records
from tellback.research.recipe import load_recipe
from tellback.research.tasks.discourse import DiscourseTask, hold_out_games
from tellback.research.tasks.discourse_lessons import lessons
from tellback.research.trainer import train
from tellback.research.weights import load_weights
from tellback.structure.discourse import DiscourseParser
from tellback.structure.discourse_input import SLOTS, WINDOW, prepare

RECIPES = Path(__file__).parents[2] / "recipes" / "discourse"
ANSWER = "question-answer-pair"


def dialogue(number):
    """A question, some asides that follow one another, and an answer that reaches back over them."""
    texts = ["ore?", *["hm"] * (1 + number % 3), "yes"]
    links = [{"source": n - 1, "target": n, "relation": "comment"} for n in range(1, len(texts) - 1)]
    return {
        "id": f"game{number}_1",
        "utterances": [{"speaker": f"p{n}", "text": text} for n, text in enumerate(texts)],
        "links": [*links, {"source": 0, "target": len(texts) - 1, "relation": ANSWER}],
    }


MEETING = {
    "id": "meeting",
    "utterances": [
        {"speaker": "Ann", "text": "It is red.", "act": "inform"},
        {"speaker": "Bo", "text": "Mm.", "act": "backchannel"},
        {"speaker": "Ann", "text": "Is that ok?", "act": "elicit-assessment"},
        {"speaker": "Bo", "text": "Yes.", "act": "assess"},
        {"speaker": "Cy", "text": "Good.", "act": "assess"},
    ],
    "adjacency_pairs": [{"source": 2, "target": 3}, {"source": 3, "target": 4}],
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("discourse")
    tiny_bert(folder / "base")
    dialogues = [dialogue(number) for number in range(12)]
    for corpus, records in {"stac": dialogues, "molweni": dialogues, "ami": [MEETING]}.items():
        (folder / corpus).mkdir()
        for split in ("train", "validation", "test"):
            write_records(records, folder / corpus / f"{split}.jsonl")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TELLBACK_CACHE", str(folder / "cache"))
        yield folder


def tiny_recipe(path, room, *overrides):
    return load_recipe(path, [f"base={room / 'base'}", "network.width=16", "network.rank=2", *overrides])


@pytest.fixture(scope="module")
def untrained(room):
    """A network whose random weights make every part of it matter, and its folder."""
    recipe = tiny_recipe(RECIPES / "stac.toml", room, "training.epochs=0")
    train(recipe, room, room / "untrained")
    task = DiscourseTask(recipe, room).eval()
    load_weights(task.network, room / "untrained")
    return task, room / "untrained"


@pytest.fixture(scope="module")
def parser(untrained):
    return DiscourseParser(untrained[1])


def chatter(count, names):
    chance = random.Random(count)
    texts = ["ok", "is it done?", "{}, can you look", "thanks {}", "the build is red and nobody knows why", ""]
    return [Utterance(chance.choice(names), chance.choice(texts).format(chance.choice(names))) for _ in range(count)]


@pytest.mark.parametrize("path", sorted(RECIPES.glob("*.toml")), ids=lambda path: path.stem)
def test_each_recipe_learns_to_reach_back_to_a_question(path, room):
    settings = ["training.epochs=30", "training.validate_every=30", "training.rate=1e-2", "training.warmup=0"]
    results = train(tiny_recipe(path, room, *settings), room, room / path.name)
    figures = results["test"]["stac/test"]
    assert figures["link"] == figures["relation"] == 100 > figures["attach_to_previous"]["link"]
    last = DiscourseParser(room / path.name).parse(Conversation.from_dict(dialogue(2)))[-1]
    assert (last.source, last.relation) == (0, ANSWER)


def test_the_export_parses_as_pytorch_does(untrained):
    task, folder = untrained
    talks = [chatter(count, [f"user{n}" for n in range(SLOTS + 3)]) for count in (70, 2, 9)]
    with torch.no_grad():
        expected = task.parse([prepare(talk, task.tokenizer, {}) for talk in talks])
    exported = DiscourseParser(folder, precision="float32")
    assert [exported.parse(Conversation("c", talk)) for talk in talks] == expected
    assert len({link.target - link.source for link in expected[0]}) > 3


def test_training_scores_the_tree_that_decoding_builds(untrained):
    task, _ = untrained
    batch = task._collate([prepare(chatter(40, ["Ann", "Bo", "Cy"]), task.tokenizer, {})])
    links, _ = task.network(batch)
    chosen = batch.candidates.gather(-1, links.argmax(-1, keepdim=True))[..., 0]
    assert torch.equal(chosen[:, 1:], task.network.parse(batch).parents[:, 1:])


@pytest.mark.parametrize(
    "utterances",
    [
        [],
        [Utterance("Ann", "hi")],
        [Utterance(None, "")] * 100,
        [Utterance("", "\ud83d?"), Utterance(None, "word " * 200_000), Utterance("Ann", "x" * 100_000)],
        chatter(90, [f"user{n}" for n in range(60)]),
    ],
    ids=["none", "one", "empty", "huge", "crowd"],
)
def test_every_later_utterance_gets_one_parent_in_the_window(parser, utterances):
    links = parser.parse(Conversation("c", utterances))
    assert [link.target for link in links] == list(range(1, len(utterances)))
    assert all(max(0, x.target - WINDOW) <= x.source < x.target and x.relation in RELATIONS for x in links)


def test_a_reply_is_linked_to_its_message_however_far_back(parser):
    utterances = chatter(80, ["Ann", "Bo"])
    replies = {5: 1, 30: 10, 31: 10, 60: 0, 79: 10}
    for target, source in {**replies, 7: 7, 8: 50, 9: -2}.items():
        utterances[target].reply_to = source
    parents = {link.target: link.source for link in parser.parse(Conversation("c", utterances))}
    assert replies.items() <= parents.items()
    assert all(0 <= source < target for target, source in parents.items())


def test_names_do_not_change_the_parse(parser):
    casts = [["Ann", "Bo", "Cy"], ["Oluwaseun Adeyemi", "Will", "José-María"], ["#Person1#", "Speaker 2", "x_99"]]
    first, *others = (parser.parse(Conversation("c", chatter(50, names))) for names in casts)
    assert others == [first, first]


def test_a_meeting_teaches_links_and_only_whether_they_are_answers():
    spoken, tidy = lessons(MEETING, continuations=False)
    assert spoken.gold.keys() == {(2, 3), (3, 4)}
    assert spoken.gold[2, 3] == {ANSWER}
    assert ANSWER not in spoken.gold[3, 4] and len(spoken.gold[3, 4]) > 10
    assert [u.text for u in tidy.utterances] == ["It is red. Is that ok?", "Yes.", "Good."]
    assert tidy.gold.keys() == {(0, 1), (1, 2)}


def test_a_speaker_who_carries_on_is_linked_past_a_backchannel():
    assert next(lessons(MEETING, continuations=True)).gold.keys() == {(0, 2), (2, 3), (3, 4)}


def test_validation_holds_out_whole_games():
    kept, held_out = hold_out_games([{"id": f"game{game}_{n}"} for game in range(20) for n in range(3)])
    assert (len(kept), len(held_out)) == (54, 6)
    assert {r["id"][:-2] for r in kept}.isdisjoint(r["id"][:-2] for r in held_out)


def test_too_few_games_to_validate_on_are_refused():
    with pytest.raises(InputError, match="fewer than ten games"):
        hold_out_games([{"id": f"game{game}_1"} for game in range(9)])


def test_every_validation_split_counts(room):
    write_records([dialogue(0) | {"links": []}], room / "unlinked.jsonl")

    def link_f1(validation):
        torch.manual_seed(0)
        recipe = tiny_recipe(RECIPES / "stac.toml", room, "data.train=stac/train", f"data.validation={validation}")
        return DiscourseTask(recipe, room).eval().validate()["link"]

    linked, unlinked = link_f1("stac/test"), link_f1("unlinked")
    assert link_f1("['stac/test', 'unlinked']") == pytest.approx((linked + unlinked) / 2) != unlinked


@pytest.mark.parametrize("setting", ["data.bacth=8", "network.rnak=2"])
def test_a_mistyped_key_is_named(setting, room):
    with pytest.raises(InputError, match=setting.split(".")[1][:-2]):
        DiscourseTask(tiny_recipe(RECIPES / "stac.toml", room, setting), room)
