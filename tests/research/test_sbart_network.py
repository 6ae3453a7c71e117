import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from tellback.conversation import Link, Structure, Triple
from tellback.research.calibration import calibrate
from tellback.research.networks.graph_attention import GraphHead
from tellback.research.networks.sbart import SBart, Shape
from tellback.research.networks.shortlist import common_tokens
from tellback.research.sbart_decoding import TorchGenerator, collate
from tellback.research.sbart_export import export_sbart
from tellback.research.weights import load_weights, save_weights
from tellback.runtime.generator import OnnxGenerator
from tellback.runtime.store import FOLDER_VERSION, Model
from tellback.summarize.sources import END, SourceBuilder, search_of

pytestmark = pytest.mark.usefixtures("temporary_cache")
NARROW = Shape(graph_width=16, fusion_norm=False, gate=0.5, node_layers=0, rank=2, relation_embeddings=True)
SHAPES = {"paper": (Shape(rank=2), 3), "narrow": (NARROW, 4), "plain": (Shape(fusions=(), rank=2), 1)}
WORDS = ["ring", "the venue", "Friday", "no", "budget?", "ok!", "42", "Zoë"]
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def sources(bart_base):
    """Of many sizes. Twice over, they are more than there are slots."""
    builder, random = SourceBuilder(Tokenizer.from_file(f"{bart_base}/tokenizer.json")), np.random.default_rng(0)

    def source(count):
        lines = [" ".join(random.choice(WORDS, 2)) for _ in range(count)]
        links = [Link(int(random.integers(line)), line, "comment") for line in range(1, count)]
        triples = [Triple(*random.choice(WORDS, 3), False, None, line) for line in range(count - 1)]
        return builder.build(lines, Structure(links, triples))

    return [source(count) for count in (3, 1, 5, 2, 4, 1, 6, 2, 3, 5, 2, 4, 1)]


@pytest.fixture(scope="module", params=SHAPES)
def exported(request, bart_base, sources, tmp_path_factory):
    (shape, beams), folder = SHAPES[request.param], tmp_path_factory.mktemp(request.param)
    torch.manual_seed(0)
    network = SBart(bart_base, shape).eval()
    for name, parameter in network.named_parameters():
        if name.endswith(("lora_B", "embed_relations")):
            torch.nn.init.normal_(parameter, std=0.3)
    write_model(network, sources, beams, folder)
    return network, folder, varied_search(beams)


def write_model(network, sources, beams, folder, **options):
    save_weights(network, folder / "weights.safetensors")
    load_weights(network, folder)
    targets = np.random.default_rng(0).integers(250, size=(len(sources), 12))
    calibration = calibrate(network, lambda: log_probabilities(network, sources, targets))
    settings = {"memories": export_sbart(network, sources[0], beams, folder, calibration, **options)}
    manifest = {"version": FOLDER_VERSION, "task": "summary", "base": network.base_name, "base_prefix": ""}
    (folder / "model.json").write_text(json.dumps(manifest | {"settings": settings}))


def varied_search(beams):
    """Left alone, a random network repeats one token, and a mixed-up history would go unseen."""
    return replace(search_of({"beams": beams, "max_length": 10}), forbid=lambda tokens, token: token in tokens[-3:])


@torch.no_grad()
def log_probabilities(network, sources, targets):
    return network.logits(network(collate(sources, CPU), torch.tensor(targets))).log_softmax(dim=-1)


def score_in_training(network, source, hypothesis):
    target = [*hypothesis.tokens, *[END] * hypothesis.ended]
    total = log_probabilities(network, [source], [target])[0, range(len(target)), target].sum()
    return float(total) / (len(hypothesis.tokens) + 1)


@pytest.mark.parametrize("margin", [None, 0.3])
def test_the_export_equals_pytorch(exported, sources, margin):
    network, folder, search = exported
    assert_same_results(network, folder, replace(search, margin=margin), sources)


def test_a_folder_of_version_1_still_runs(bart_base, sources, tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "folder-version-1", tmp_path / "old")
    manifest = json.loads((folder / "model.json").read_bytes())
    (folder / "model.json").write_text(json.dumps(manifest | {"base": bart_base}))
    network = SBart(bart_base, replace(NARROW, relation_embeddings=False)).eval()
    load_weights(network, folder)
    assert_same_results(network, folder, varied_search(manifest["settings"]["decoding"]["beams"]), sources)


def assert_same_results(network, folder, search, sources):
    """Even a float32 build keeps its caches in int8, so a near tie may fall the other way."""
    ours = list(OnnxGenerator(Model(folder, precision="float32"), search).generate(sources))
    theirs = list(TorchGenerator(network, search).generate(sources))
    for source, exported_best, best in zip(sources, ours, theirs, strict=True):
        assert best.score == pytest.approx(score_in_training(network, source, best), abs=1e-4)
        assert exported_best.score == pytest.approx(score_in_training(network, source, exported_best), abs=0.01)
    assert sum(a.tokens == b.tokens for a, b in zip(ours, theirs, strict=True)) >= len(sources) - 1
    assert len({best.tokens for best in theirs}) > 1


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_result_is_the_same_alone_and_in_any_batch(exported, sources, threads, monkeypatch):
    monkeypatch.setenv("TELLBACK_THREADS", threads)
    _, folder, search = exported
    # A random network seldom ends, so a veto ends each search at a time of its own, and slots change hands.
    repeats = search.forbid
    search = replace(search, forbid=lambda row, token: repeats(row, token) or len(row) > 4 + sum(row[:5]) % 6)
    generator = OnnxGenerator(Model(folder), search)
    alone = [best for source in sources for best in generator.generate([source])]
    assert len({len(best.tokens) for best in alone}) > 1
    assert list(generator.generate(sources)) == alone
    assert list(generator.generate(sources[::-1] * 2)) == alone[::-1] * 2
    assert list(generator.generate([])) == []


@pytest.mark.parametrize("beams", [1, 3])
def test_a_shortlist_scores_the_common_tokens_and_the_sources_own(bart_base, sources, beams, tmp_path):
    torch.manual_seed(0)
    network, common = SBart(bart_base, NARROW).eval(), [*range(30), 200, 201]
    write_model(network, sources, beams, tmp_path, common=common)
    listed = [source | {"rare_tokens": np.arange(190, 190 + 5 * n)} for n, source in enumerate(sources)]
    generator = OnnxGenerator(Model(tmp_path, precision="float32"), varied_search(beams))
    found = list(generator.generate(listed))
    for source, best in zip(listed, found, strict=True):
        allowed, target = sorted({*common, *source["rare_tokens"]}), [*best.tokens, *[END] * best.ended]
        among_allowed = log_probabilities(network, [source], [target])[0, :, allowed].log_softmax(dim=-1)
        total = among_allowed[range(len(target)), list(map(allowed.index, target))].sum()
        assert best.score == pytest.approx(float(total) / (len(best.tokens) + 1), abs=0.01)
    assert any(token not in common for best in found for token in best.tokens)
    assert [best for source in listed for best in generator.generate([source])] == found


def test_common_tokens_are_the_first_and_those_that_could_not_be_copied():
    assert common_tokens([([7, 8], [8, 9]), ([9], [6, 9])], 3) == [0, 1, 2, 6, 9]


def test_an_error_in_a_lane_reaches_the_caller(exported, sources):
    _, folder, search = exported
    with pytest.raises(ZeroDivisionError):
        list(OnnxGenerator(Model(folder), replace(search, forbid=lambda *_: 1 / 0)).generate(sources))


@pytest.mark.parametrize("fusions", [[["action", "discourse"]], [["discourse"], ["action"]]])
def test_a_zero_gate_is_exactly_plain_bart(bart_base, sources, fusions):
    def outputs(shape):
        return log_probabilities(SBart(bart_base, shape).eval(), sources[:3], [[9, 8, 7]] * 3)

    plain = outputs(Shape(fusions=()))
    assert torch.equal(outputs(replace(NARROW, fusions=fusions, gate=0.0)), plain)
    assert not torch.allclose(outputs(replace(NARROW, fusions=fusions)), plain, atol=1e-3)


@pytest.mark.parametrize("edges", ["discourse_edges", "action_edges"])
def test_each_graph_reaches_the_output(bart_base, sources, edges):
    network, source = SBart(bart_base, Shape()).eval(), sources[2]
    unlinked = source | {edges: np.diag(np.diag(source[edges]))}
    with_links, without = log_probabilities(network, [source, unlinked], [[9, 8]] * 2)
    assert not torch.allclose(with_links, without, atol=1e-4)


@torch.no_grad()
def test_a_graph_head_follows_the_equation():
    torch.manual_seed(0)
    head, nodes = GraphHead(5, 4, edge_kinds=3).eval(), torch.randn(3, 5)
    edges = torch.tensor([[2, 1, 0], [1, 2, 1], [0, 0, 2]])
    a = torch.cat([*head.node_scores.weight, head.edge_scores.weight[:, 0]])
    wv, one_hot = nodes @ head.project.weight.T, torch.eye(3)
    for i, found in enumerate(head(nodes[None], edges[None])[0]):
        near = [j for j in range(3) if edges[i, j]]
        scores = torch.stack([a @ torch.cat([wv[i], wv[j], one_hot[edges[i, j]]]) for j in near])
        alpha = functional.leaky_relu(scores, 0.2).softmax(dim=0)
        assert torch.allclose(found, functional.gelu(functional.layer_norm(alpha @ wv[near], [4])), atol=1e-5)
