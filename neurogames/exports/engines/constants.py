"""The values of the constants of `program.py`, for one champion."""

import itertools
from collections.abc import Sequence
from typing import TypeAlias

from neurogames.encodings.circuit import Circuit
from neurogames.encodings.scalar_functions import AGGREGATIONS
from neurogames.records.interface import Interface

Constant: TypeAlias = bool | float | Sequence[float]


def activations_of(circuit: Circuit) -> list[str]:
    """Returns the activations that it uses, but for the identity, which is what any further kind does."""
    return sorted({unit.activation for unit in circuit.units} - {"identity"})


def of_network(circuit: Circuit) -> dict[str, Constant]:
    units, activations = circuit.units, [*activations_of(circuit), "identity"]
    links = [link for unit in units for link in unit.links]
    is_recurrent = any(link.delayed for link in links)
    return {
        "INPUTS": circuit.inputs,
        "OUTPUTS": circuit.outputs,
        "UNITS": len(units),
        "SIZE": circuit.size,
        "STORED_VALUES": circuit.size * (1 + is_recurrent),
        "LIMIT": circuit.limit or 0.0,
        **{name.upper(): number for number, name in enumerate(AGGREGATIONS)},
        "NUMBERS": [unit.number for unit in units],
        "INITIAL_VALUES": [unit.initial for unit in units],
        "ACTIVATIONS": [activations.index(unit.activation) for unit in units],
        "AGGREGATIONS": [list(AGGREGATIONS).index(unit.aggregation) for unit in units],
        "BIASES": [unit.bias for unit in units],
        "RESPONSES": [unit.response for unit in units],
        "FIRST_LINKS": list(itertools.accumulate((len(unit.links) for unit in units), initial=0)),
        "SOURCES": [link.source + link.delayed * circuit.size for link in links] or [0],  # C has no empty arrays.
        "WEIGHTS": [link.weight for link in links] or [0.0],
        "IS_RECURRENT": is_recurrent,
        "HAS_INITIAL_VALUES": any(unit.initial for unit in units),
        "HAS_ACTIVATIONS": len(activations) > 1,
        "HAS_LIMIT": circuit.limit is not None,
        "ONLY_SUMS": all(unit.aggregation == "sum" for unit in units),
    }


def of_interface(interface: Interface) -> dict[str, Constant]:
    lows, highs = zip(*interface.ranges, strict=True)
    has_open_ends, is_whole = None in (*lows, *highs), not interface.dtype.startswith("float")
    parts = {"discrete": 1, "multi_discrete": len(interface.options)}.get(interface.kind, len(interface.actions))
    return {
        "PARTS": parts,
        "FIRST_ACTION": interface.first_action,
        "DELAY": interface.delay,
        "QUEUE": interface.delay * parts,
        "SLIPS": interface.slips,
        "GREATEST_PREFERENCE": interface.greatest_preference or 0.0,
        "MIDDLE": interface.middle,
        "GAIN": interface.gain,
        "MARGIN": 0.5 if is_whole else 0.0,  # Then the whole numbers at the ends get as wide a share as the others.
        "SCALES": interface.scales,
        "LOWS": [end or 0.0 for end in lows],
        "HIGHS": [end or 0.0 for end in highs],
        "HAS_LOW": [int(end is not None) for end in lows],
        "HAS_HIGH": [int(end is not None) for end in highs],
        "FIRST_OPTIONS": list(itertools.accumulate(map(len, interface.options), initial=0)),
        "OPTIONS": [value for values in interface.options for value in values],
        "IS_SCALED": any(scale != 1 for scale in interface.scales),
        "SATURATES": interface.greatest_preference is not None,
        "HAS_DELAY": interface.delay > 0,
        "HAS_SLIPS": interface.slips > 0,
        "HAS_OPEN_ENDS": has_open_ends,
        "IS_EASED": has_open_ends and not interface.has_bounded_outputs,
        "IS_WHOLE": is_whole,
    }
