"""neat-python's network format, version 1.0. What that has no place for is in `metadata` and in further keys."""

import json
from datetime import UTC, datetime
from typing import Any

from neurogames.encodings.circuit import Circuit, Link, Unit
from neurogames.encodings.graph_functions import ACTIVATIONS, AGGREGATIONS
from neurogames.exports.synchronous import relay, synchronous
from neurogames.records.interface import Interface


def _without_parallel_links(circuit: Circuit) -> list[Unit]:
    """Readers key a link by its ends, so the second link of x * x goes through a node of its own."""
    units, spare = [], circuit.inputs + len(circuit.units)
    for unit in circuit.units:
        links: dict[int, Link] = {}
        for link in unit.links:
            if link.source in links:
                units.append(relay(spare, link))
                link, spare = Link(spare, link.weight, False), spare + 1
            links[link.source] = link
        units.append(unit._replace(links=list(links.values())))
    return units


def _for_neat_python(circuit: Circuit) -> tuple[str, list[Unit], int]:
    """Returns the type of network, its units, and how often neat-python must activate it for each observation."""
    units = _without_parallel_links(circuit)
    if not any(link.delayed for unit in units for link in unit.links if link.source >= circuit.inputs):
        return "feedforward", units, 1
    return "recurrent", *synchronous(units, circuit.inputs, circuit.outputs)


def json_file(circuit: Circuit, interface: Interface, fitness: float, generation: int) -> str:
    def key(number: int) -> int:
        return -1 - number if number < circuit.inputs else number - circuit.inputs

    def node(unit: Unit, role: str) -> dict[str, Any]:
        return {
            "id": key(unit.number),
            "type": role,
            "activation": {"name": unit.activation, "custom": unit.activation not in ACTIVATIONS},
            "aggregation": {"name": unit.aggregation, "custom": unit.aggregation not in (*AGGREGATIONS, "none")},
            "bias": unit.bias,
            "response": unit.response,
        }

    network_type, units, activations = _for_neat_python(circuit)
    inputs = [Unit(number, "identity", "none", 0.0, 1.0, 0.0, []) for number in range(circuit.inputs)]
    document = {
        "format_version": "1.0",
        "network_type": network_type,
        "metadata": {
            "created_timestamp": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "fitness": fitness,
            "generation": generation,
            "activations_per_step": activations,
            "limit": circuit.limit,
            **interface._asdict(),
        },
        "topology": {
            "num_inputs": circuit.inputs,
            "num_outputs": circuit.outputs,
            "input_keys": [key(unit.number) for unit in inputs],
            "output_keys": list(range(circuit.outputs)),
        },
        "nodes": [
            *(node(unit, "input") for unit in inputs),
            *(node(unit, "output" if key(unit.number) < circuit.outputs else "hidden") for unit in units),
        ],
        "connections": [
            {"from": key(source), "to": key(unit.number), "weight": weight, "enabled": True, "delayed": delayed}
            for unit in units
            for source, weight, delayed in unit.links
        ],
    }
    return json.dumps(document, indent=1, allow_nan=False) + "\n"
