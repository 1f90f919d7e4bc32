import json
from datetime import datetime

import neat
import numpy as np
import pytest
from neat.export.json_format import validate_json

import neurogames
from neurogames.encodings.circuit import Circuit, Link, Unit
from neurogames.errors import UserError
from neurogames.experiment.pretrained import HOME
from neurogames.exports import standalone
from neurogames.exports.json_file import json_file
from neurogames.records.interface import Interface

OWN_FORMATS = {"campaign": "xml", "space_invaders": "yaml", "othello": "player"}
NETWORKS = sorted({folder.name for folder in HOME.iterdir()} - set(OWN_FORMATS))


def nodes_of(document):
    """Each node that computes, with its functions and its incoming connections."""
    incoming = {node["id"]: [] for node in document["nodes"]}
    for link in document["connections"]:
        incoming[link["to"]].append(link)
    for node in document["nodes"]:
        if node["type"] != "input":
            activation = standalone.ACTIVATIONS[node["activation"]["name"]]
            aggregation = standalone.AGGREGATIONS[node["aggregation"]["name"]]
            yield node["id"], activation, aggregation, node["bias"], node["response"], incoming[node["id"]]


def by_neat_python(document, rows):
    nodes = [(*node, [(link["from"], link["weight"]) for link in links]) for *node, links in nodes_of(document)]
    kind = {"feedforward": neat.nn.FeedForwardNetwork, "recurrent": neat.nn.RecurrentNetwork}[document["network_type"]]
    network = kind(document["topology"]["input_keys"], document["topology"]["output_keys"], nodes)
    return [[network.activate(row) for _ in range(document["metadata"]["activations_per_step"])][-1] for row in rows]


def by_delayed_flags(document, rows):
    values, outputs = {node["id"]: 0.0 for node in document["nodes"]}, []
    for row in rows:
        before = dict(values)
        values |= zip(document["topology"]["input_keys"], row, strict=True)
        for key, activation, aggregation, bias, response, links in nodes_of(document):
            terms = [link["weight"] * (before if link["delayed"] else values)[link["from"]] for link in links]
            values[key] = activation(bias + response * aggregation(terms))
        outputs.append([values[key] for key in document["topology"]["output_keys"]])
    return outputs


@pytest.mark.parametrize("task", NETWORKS)
def test_every_shipped_network_is_valid_for_neat_python(task):
    run = neurogames.load("champion", task)
    document = json.loads(neurogames.export(run, format="json").read_text())
    assert validate_json(document)
    metadata = document["metadata"]
    assert datetime.fromisoformat(metadata["created_timestamp"]).tzinfo
    assert metadata["fitness"] == run.stored_champion["validation"]
    assert metadata["generation"] == run.stored_champion["generation"]
    if document["network_type"] == "recurrent":
        rows = np.random.default_rng(0).normal(size=(10, len(metadata["features"])))
        wanted = [run.outputs(row) for row in rows]
        np.testing.assert_allclose(by_neat_python(document, (rows * metadata["scales"]).tolist()), wanted, atol=1e-3)


@pytest.mark.parametrize("seed", range(30))
def test_any_mixture_of_instant_and_delayed_links_runs_the_same_in_neat_python(seed):
    rng = np.random.default_rng(seed)
    order, units = (2 + rng.permutation(6)).tolist(), []
    for place, number in enumerate(order):
        instant = [Link(int(source), rng.normal(), False) for source in rng.choice([0, 1, *order[:place]], 2)]
        delayed = [Link(int(source), rng.normal(), True) for source in rng.choice(order, rng.integers(3))]
        initial = float(rng.choice([0, 0, 0.5]))
        units.append(Unit(number, "tanh", str(rng.choice(["sum", "max"])), 0.1, 0.3, initial, instant + delayed))
    rows = rng.normal(size=(8, 2)).tolist()
    values, wanted = {unit.number: unit.initial for unit in units}, []
    for row in rows:
        before = dict(values)
        values |= enumerate(row)
        for unit in units:
            terms = [weight * (before if delayed else values)[source] for source, weight, delayed in unit.links]
            values[unit.number] = np.tanh(2.5 * (0.1 + 0.3 * {"sum": sum, "max": max}[unit.aggregation](terms)))
        wanted.append([values[2], values[3]])

    interface = Interface(
        ["a", "b"], [1.0, 1.0], ["c", "d"], "outputs", [[-1, 1]] * 2, (-1, 1), 0, [2], "float32", True
    )
    document = json.loads(json_file(Circuit(2, 2, [[unit] for unit in units], None), interface, 0.0, 1))
    assert validate_json(document)
    np.testing.assert_allclose(by_neat_python(document, rows), wanted, atol=1e-9)
    np.testing.assert_allclose(by_delayed_flags(document, rows), wanted, atol=1e-9)


@pytest.mark.parametrize(
    ("task", "offered"),
    [
        ("xor", "format=onnx, format=json, format=python, format=javascript, format=c, format=csharp, format=gdscript"),
        *((task, f"format={to}") for task, to in OWN_FORMATS.items()),
    ],
)
def test_an_unknown_ending_is_offered_the_champions_own_formats(task, offered):
    with pytest.raises(UserError, match=f"name a format: {offered}.$"):
        neurogames.export("champion", task=task, out="brain.bin")
