import gzip
import json
import random
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import tiny_bert

from tellback.conversation import Structure, Triple
from tellback.errors import InputError
from tellback.research.evaluation import actions
from tellback.research.evaluation.carb import Extraction, carb_scores, measure_carb
from tellback.research.evaluation.pronouns import measure_pronouns
from tellback.research.evaluation.trees import measure_parser
from tellback.research.recipe import load_recipe
from tellback.research.tasks.syntax import SyntaxTask
from tellback.research.tasks.syntax_augment import roughen
from tellback.research.trainer import train
from tellback.research.treebanks import read_treebank, unparsed
from tellback.research.weights import load_weights
from tellback.runtime.store import Model
from tellback.structure.syntax import SyntaxParser, best_tree
from tellback.structure.tree import annotate

RECIPE = Path(__file__).parents[2] / "recipes" / "syntax.toml"
TREEBANK = """# newdoc id = one
1 Kim _ PROPN NNP _ 2 nsubj _ Entity=(1-person)
2 met _ VERB VBD _ 0 root _ _
3 a _ DET DT _ 4 det _ Entity=(2-person
4 girl _ NOUN NN _ 2 obj _ Entity=2)
5 . _ PUNCT . _ 2 punct _ _

1-2 He'll _ _ _ _ _ _ _ _
1 He _ PRON PRP _ 3 nsubj _ Entity=(1-person)
2 'll _ AUX MD _ 3 aux _ _
3 call _ VERB VB _ 0 root _ _
4 her _ PRON PRP _ 3 obj _ Entity=(3-person)

"""


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()))


@pytest.fixture
def corpora(tmp_path):
    table = "\n".join(line if line.startswith("#") else line.replace(" ", "\t") for line in TREEBANK.split("\n"))
    for split in ("train", "dev", "test"):
        write(tmp_path / "ud-english-ewt" / f"en_ewt-ud-{split}.conllu.gz", table * 8)
    write(tmp_path / "ud-english-gum" / "en_gum-ud-test.conllu.gz", table)
    return tmp_path


@pytest.fixture
def trees(corpora):
    return read_treebank(corpora, "ud-english-gum/en_gum-ud-test")[0]


def as_in(tree, sentence):
    annotate(sentence, *zip(*((row.tag, row.head, row.relation) for row in tree), strict=True))
    return sentence


@pytest.fixture
def gold_parse(trees):
    def parse(sentences):
        for sentence in sentences:
            as_in(next(tree for tree in trees if tree[0].text == sentence[0].text), sentence)

    return parse


def is_tree(sentence):
    roots = [word for word in sentence if word.head is None]
    return len(roots) == 1 and roots[0].subtree() == sentence


def test_the_recipe_learns_and_its_export_equals_pytorch(corpora, monkeypatch):
    monkeypatch.setenv("TELLBACK_CACHE", str(corpora / "cache"))
    sizes = ["network.layers=1", "network.rank=4", "network.arc=16", "network.label=8", "network.dropout=0.0"]
    schedule = ["training.epochs=80", "training.warmup=1", "training.rate=0.01", "training.validate_every=80"]
    recipe = load_recipe(RECIPE, [f"base={tiny_bert(corpora / 'base')}", *sizes, *schedule])
    folder = corpora / "model"
    assert train(recipe, corpora, folder)["test"]["las"] == 100
    assert measure_parser(corpora, SyntaxParser(folder).parse)["las"] == 100

    network = SyntaxTask(recipe, corpora).network.eval()
    load_weights(network, folder)
    tokens = torch.randint(5, 100, (3, 11), generator=torch.Generator().manual_seed(0))
    exported = Model(folder, precision="float32").session("parser").run(None, {"tokens": tokens.numpy()})
    with torch.no_grad():
        for ours, theirs in zip(network(tokens), exported, strict=True):
            np.testing.assert_allclose(ours.numpy(), theirs, atol=1e-3)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(1, 30), st.integers(0, 1000))
def test_any_scores_decode_to_a_tree(words, seed):
    heads = best_tree(np.random.default_rng(seed).normal(size=(words + 1, words + 1)))
    assert heads.count(0) == 1
    reached = {0}
    for _ in heads:
        reached |= {word for word, head in enumerate(heads, 1) if head in reached}
    assert len(reached) == words + 1


def test_roughened_sentences_are_still_trees_of_the_same_words(trees):
    rough = roughen(trees * 100, random.Random(0))
    assert all(is_tree(as_in(tree, unparsed(tree))) for tree in rough)
    relations = [row.relation for tree in rough for row in tree]
    assert relations.count("obj") == 200
    assert {"vocative", "discourse", "parataxis"} <= set(relations)


def test_a_missing_treebank_is_named(tmp_path):
    with pytest.raises(InputError, match="tellback data"):
        read_treebank(tmp_path, "ud-english-ewt/en_ewt-ud-test")


def test_pronouns_are_scored_against_gold_chains(corpora, gold_parse):
    figures = measure_pronouns(corpora, gold_parse)["he, she"]
    assert figures == {"pronouns": 2, "resolved": 100, "right_of_resolved": 50, "right_of_all": 50}


def test_carb_keeps_pronouns_and_ignores_context(corpora, gold_parse):
    write(corpora / "carb" / "test.tsv.gz", "He 'll call her\twill call\tHe\ther\tC: Kim said\n")
    assert measure_carb(corpora, gold_parse)["f1"] == 100


def test_carb_pairs_off_predictions_for_precision_only():
    gold = [Extraction("met", "Kim", "a girl"), Extraction("met", "Kim", "a boy")]
    assert carb_scores([(gold, gold[:1])]) == {"precision": 100, "recall": 87.5, "f1": 93.3}
    assert carb_scores([(gold[:1], gold[:1] * 2)])["precision"] == 50
    assert carb_scores([(gold, [Extraction("saw", "Kim", "a girl")])])["f1"] == 0


def test_an_unjudged_triple_counts_as_wrong(corpora):
    triples = [Triple(who, "left", "", False, None, 0) for who in ("Kim", "Sam")]
    records = [{"id": name, "utterances": []} for name in "ab"]
    write(corpora / "samsum" / "test.jsonl.gz", "\n".join(map(json.dumps, records)))
    label = {"split": "samsum/test", "id": "a", "utterance": 0, "right": {actions.triple_key(triples[0]): True}}
    (corpora / "labels.jsonl").write_text(json.dumps(label))

    def analyse(conversation):
        return Structure(triples=triples if conversation.id == "a" else [])

    figures = actions.measure_who(corpora, analyse, corpora / "labels.jsonl")["all"]
    assert (figures["accuracy"], figures["unjudged"]) == (50, 1)
    assert actions.measure_coverage(corpora, analyse)["with_a_triple"] == 50
