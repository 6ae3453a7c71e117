import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from tellback.conversation import Conversation, Link, Utterance
from tellback.errors import InputError
from tellback.research.corpora import load_split, read_records
from tellback.research.tasks.ddams import DdamsTask
from tellback.research.tasks.ddams_augment import pseudo_corpus
from tellback.research.tasks.ddams_data import Example
from tellback.research.tasks.ddams_vectors import vectors_from_file
from tellback.research.trainer import train
from tellback.research.weights import load_weights
from tellback.runtime.store import Model
from tellback.summarize.ddams import MAX_WORDS, DdamsSummarizer, DecoderRun
from tellback.summarize.ddams_inputs import START

NAMES = sorted(path.stem for path in (Path(__file__).parents[2] / "recipes" / "ddams").glob("*.toml"))


def stepwise_losses(task, pair):
    memory, state = task.network.encode(task.tensors([pair.meeting]))
    losses = []
    for last, wanted in zip([START, *pair.summary], pair.summary, strict=False):
        scores, state, _ = task.network.step(torch.tensor([last]), state, memory)
        losses.append(-scores[0, wanted].item())
    return losses


@pytest.mark.parametrize("name", [name for name in NAMES if not name.endswith("-pretrain")])
def test_every_recipe_trains_and_its_export_equals_pytorch(name, tiny_recipe, corpora, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recipe = tiny_recipe(name)
    if start := recipe.training.start:
        pretraining = train(tiny_recipe(Path(start).name), corpora, Path(start))
        assert pretraining["test"]["trained_on"]["summary_tokens"] == 7
    assert math.isfinite(train(recipe, corpora, tmp_path / "model")["validation"]["token_loss"])

    task = DdamsTask(recipe, corpora).eval()
    load_weights(task.network, tmp_path / "model")
    summarizer = DdamsSummarizer(Model(tmp_path / "model", precision="float32"))
    meeting = task.pairs[2].meeting
    memory, state = task.network.encode(task.tensors([meeting]))
    run = DecoderRun(summarizer._decoder, summarizer._memory(meeting))
    for tokens, parents in ([[START] * 3, [0, 0, 0]], [[6, 7, len(task.vocabulary.words)], [2, 0, 0]]):
        scores, state, _ = task.network.step(torch.tensor(tokens), state[:, parents], memory)
        found, ids = run.step(np.array(tokens), np.array(parents))
        np.testing.assert_allclose(found, scores.gather(1, torch.from_numpy(ids)).detach(), atol=1e-4)


def test_a_pretraining_recipe_exists_only_for_a_recipe_that_starts_from_it(tiny_recipe):
    starts = {Path(start).name for name in NAMES if (start := tiny_recipe(name).training.start)}
    assert starts == {name for name in NAMES if name.endswith("-pretrain")}


@pytest.mark.parametrize("name", ["ami-no-pretraining", "ami-hred", "ami-pointer-generator"])
def test_sweeps_over_a_batch_reach_the_stepwise_loss_of_each_meeting(name, tiny_recipe, corpora):
    task = DdamsTask(tiny_recipe(name), corpora).eval()
    for parameter in task.parameters():
        parameter.data *= 5
    summaries = task.padded([pair.summary for pair in task.pairs])
    batch = task.tensors([pair.meeting for pair in task.pairs])
    exact = torch.tensor([stepwise_losses(task, pair) for pair in task.pairs])
    assert torch.allclose(task.network(batch, summaries, sweeps=summaries.shape[1]), exact, atol=1e-4)
    once = task.network(batch, summaries, sweeps=1)
    assert torch.allclose(once[:, 0], exact[:, 0], atol=1e-4)
    assert not torch.allclose(once, exact, atol=1e-2)


def test_a_trained_model_copies_from_the_meeting_and_refuses_what_it_cannot_read(tiny_recipe, corpora, tmp_path):
    longer = ["training.epochs=150", "training.validate_every=150", "training.rate=0.01", "network.dropout=0.1"]
    longer += ["network.word_size=24", "network.hidden_size=48"]
    train(tiny_recipe("ami-no-pretraining", *longer), corpora, tmp_path)
    summarizer = DdamsSummarizer(Model(tmp_path))
    conversations = map(Conversation.from_dict, load_split(corpora, "ami/test"))
    summaries = [summarizer.summarize(conversation).summary for conversation in conversations]
    assert summaries == [f"The team met. The case will be {colour}." for colour in ("green", "teal")]
    assert "teal" not in summarizer.vocabulary.words
    assert summaries == [record["summary"] for record in read_records(tmp_path / "test-outputs.jsonl")]
    summarizer.decoding = replace(summarizer.decoding, samples=4, words=9)
    assert summarizer.summarize(Conversation.from_dict(load_split(corpora, "ami/test")[1])).summary == summaries[1]
    assert summarizer.summarize(Conversation("one", [Utterance(None, "Nobody knows these words")])).summary
    with pytest.raises(InputError, match="nothing to read"):
        summarizer.summarize(Conversation("fillers", [Utterance("Ann", "Um, okay.")]))
    with pytest.raises(InputError, match="at most 100,000"):
        summarizer.summarize(Conversation("long", [Utterance("Ann", "word " * (MAX_WORDS + 1))]))


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("data.layout=tree", "Choose from meeting"),
        ("data.dropped_relations=['qa']", "question-answer-pair"),
        ("data.validation=ami/train", "disjoint"),
        ("data.bach=2", "bach"),
        ("network.layers=2", "layers"),
        ("data.vectors=absent.txt", "no such vectors file"),
    ],
)
def test_a_faulty_recipe_is_refused_by_name(override, message, tiny_recipe, corpora):
    with pytest.raises(InputError, match=message):
        DdamsTask(tiny_recipe("ami-no-pretraining", override), corpora)


def test_a_vectors_file_starts_the_words_that_it_has(tiny_recipe, corpora, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("the 1 2\n. . . 5 6\ncase 3 4\n")
    task = DdamsTask(tiny_recipe("ami-no-pretraining", f"data.vectors={path}", "network.word_size=2"), corpora)
    rows = [task.vocabulary.ids[word] for word in ("The", "the", "case")]
    assert task.network.words.weight[rows].tolist() == [[1, 2], [1, 2], [3, 4]]
    with pytest.raises(InputError, match="word_size"):
        vectors_from_file(path, ["the"], 300)


@pytest.mark.parametrize(("method", "questions"), [("ddada", [0, 3]), ("rbda", [0, 2])])
def test_pseudo_corpus_pairs_a_question_with_what_follows(method, questions):
    texts = ["which colour ?", "is it ?", "what's the colour", "name the colour", "blue", "that colour ?"]
    links = [Link(source, source + 1, "question-answer-pair") for source in (0, 1, 3)] + [Link(2, 3, "result")]
    example = Example(Conversation("m", [Utterance("Ann", text) for text in texts]), links, [])

    def tag(texts):
        return [["NOUN"] if "colour" in text else ["PRON"] for text in texts]

    pairs = pseudo_corpus([example], method=method, span=2, tag=tag)
    assert [pair.summaries for pair in pairs] == [[texts[index]] for index in questions]
    assert [u.text for u in pairs[0].meeting.utterances] == texts[1:3]
    assert pairs[0].links == [Link(0, 1, "question-answer-pair")]
