import math

import pytest
import torch

from tellback.conversation import Link
from tellback.research.networks.ddams_encoder import GatedGraphLayer
from tellback.structure.meeting_graph import EDGE_TYPES, VERTEX_LABELS, build_meeting_graph

# Utterances 0 to 2, relation vertices 3 and 4, global vertex 5.
LINKS = [Link(0, 1, "question-answer-pair"), Link(0, 2, "contrast")]


def edges(graph):
    found = {}
    for source, target, kind, weight in zip(graph.sources, graph.targets, graph.types, graph.weights, strict=True):
        found.setdefault(EDGE_TYPES[kind], {})[source, target] = pytest.approx(weight)
    return found


def test_meeting_graph_has_six_edge_types_weighted_by_neighbours():
    graph = build_meeting_graph(3, LINKS)
    assert [VERTEX_LABELS[label] for label in graph.labels] == ["question-answer-pair", "contrast", "global"]
    assert edges(graph) == {
        "default-in": {(0, 3): 1, (0, 4): 1},
        "default-out": {(3, 1): 1, (4, 2): 1},
        "reverse-in": {(1, 3): 1, (2, 4): 1},
        "reverse-out": {(3, 0): 0.5, (4, 0): 0.5},
        "global": {(5, vertex): 1 for vertex in range(5)} | {(vertex, 5): 0.2 for vertex in range(5)},
        "self": {(vertex, vertex): 1 for vertex in range(6)},
    }


def test_levi_graph_does_not_tell_into_a_relation_from_out_of_it():
    found = edges(build_meeting_graph(3, LINKS, levi=True))
    assert len(found) == 4
    assert found["default-in"].keys() == {(0, 3), (0, 4), (3, 1), (4, 2)}
    assert found["reverse-in"].keys() == {(1, 3), (2, 4), (3, 0), (4, 0)}


def test_gated_layer_follows_the_equation():
    graph, layer = build_meeting_graph(3, LINKS), GatedGraphLayer(1)
    layer.transform.weight.data = torch.tensor([[1.0], [2.0], [-30.0], [4.0], [5.0], [6.0]])
    # Every gate is a half, but that of a global edge from vertex j, which is 3^h / (1 + 3^h).
    layer.gate.weight.data = torch.tensor([[0.0], [0.0], [0.0], [0.0], [math.log(3)], [0.0]])
    vertices = torch.tensor([[1.0], [0.0], [2.0], [1.0], [2.0], [1.0]])
    found = layer(vertices, *map(torch.from_numpy, (graph.sources, graph.targets, graph.types, graph.weights)))
    from_global = 0.75 * 5
    assert found[:, 0].tolist() == pytest.approx(
        [
            0.5 * 4 * (1 + 2) / 2 + from_global + 0.5 * 6 * 1,
            0.5 * 2 * 1 + from_global + 0,
            0.5 * 2 * 2 + from_global + 0.5 * 6 * 2,
            0.5 * 1 * 1 + 0 + from_global + 0.5 * 6 * 1,
            0,  # 0.5 - 30 + 3.75 + 6, cut off by the ReLU
            5 * (0.75 * 1 + 0 + 0.9 * 2 + 0.75 * 1 + 0.9 * 2) / 5 + 0.5 * 6 * 1,
        ]
    )
