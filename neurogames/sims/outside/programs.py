"""Digests of the programs that JAX traces from a sim's methods.

A traced program holds every constant and table that the rules use, and nothing of comments, names or drawing.
"""

import hashlib
import re
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax.extend.core import ClosedJaxpr, Jaxpr, Literal

from neurogames.sims.contract import Sim
from neurogames.types import Rules
from neurogames.user_code.reach import array_digest, reach

_SCHEME = 1
"""Raise it when the same game gets other digests, as after a change to this file or to `SimpleGame`."""
_NO_PART_OF_A_RESULT = frozenset({"name", "inline", "in_shardings", "out_shardings", "ctx_mesh", "devices"})


def basis() -> str:
    """Returns the version of JAX, since each traces in its own way."""
    return f"jax {jax.__version__}, {jax.dtypes.canonicalize_dtype(float)}, scheme {_SCHEME}"


def program_digests(sim: Sim, rules: Rules) -> dict[str, str | None]:
    """Returns a digest of each traced method, by its name."""
    key, seats = jax.random.key(0, impl="threefry2x32"), range(len(sim.seats))
    # Each is a new function, so that JAX traces it again and does not remember an earlier game.
    init, state = jax.make_jaxpr(lambda rules, key: sim.init(rules, key), return_shape=True)(rules, key)
    actions = tuple(seat.idle_action() for seat in sim.seats)
    methods: dict[str, Callable[..., Any]] = {
        "step": lambda rules, state, actions, key: sim.advance(rules, state, actions, key),
        "ending": lambda rules, state, *_: sim.ending(rules, state),
        "to_move": lambda rules, state, *_: sim.to_move(rules, state),
        "observe": lambda rules, state, *_: [sim.observe(rules, state, seat) for seat in seats],
        "legal": lambda rules, state, *_: [sim.legal(rules, state, seat) for seat in seats],
        "metrics": lambda rules, state, *_: sim.facts(rules, state),
        "heuristic": lambda rules, state, *_: [sim.heuristic(rules, state, seat) for seat in seats],
        "determinize": lambda rules, state, _, key: [sim.determinize(rules, state, seat, key) for seat in seats],
    }
    programs = {name: jax.make_jaxpr(method)(rules, state, actions, key) for name, method in methods.items()}
    return {name: tree_digest(program) for name, program in {"init": init, **programs}.items()}


def tree_digest(value: Any) -> str:
    """Returns the digest of a traced program, an array, or a list of such."""
    return hashlib.sha256(_listing(value).encode(errors="replace")).hexdigest()[:16]


def _listing(value: Any) -> str:
    if isinstance(value, ClosedJaxpr | Jaxpr):
        constants = list(getattr(value, "consts", ()))
        return _program_listing(value.jaxpr if isinstance(value, ClosedJaxpr) else value) + _listing(constants)
    if isinstance(value, list | tuple):
        return f"({','.join(map(_listing, value))})"
    if isinstance(value, jax.Array) and jax.dtypes.issubdtype(value.dtype, jax.dtypes.prng_key):
        return _listing(jax.random.key_data(value))
    if hasattr(type(value), "__array__"):
        return array_digest(np.asarray(value))
    if hasattr(value, "callback_func"):  # Python code that the program calls as it runs.
        return ascii(reach(value.callback_func).digests)
    return type(value).__name__ if callable(value) else re.sub(r"0x[0-9a-f]+| at \S+:\d+", "", ascii(value))


def _program_listing(program: Jaxpr) -> str:
    numbers = {variable: number for number, variable in enumerate([*program.constvars, *program.invars])}

    def operands(variables: Any) -> list[str]:
        return [_listing(np.asarray(one.val)) if isinstance(one, Literal) else str(numbers[one]) for one in variables]

    lines = [str([str(variable.aval) for variable in program.invars])]
    for equation in program.eqns:
        params = {name: value for name, value in equation.params.items() if name not in _NO_PART_OF_A_RESULT}
        listed = [f"{name}={_listing(value)}" for name, value in sorted(params.items()) if not _is_derivative(name)]
        lines.append(f"{equation.primitive.name}{listed}{operands(equation.invars)}")
        numbers |= {variable: len(numbers) + place for place, variable in enumerate(equation.outvars)}
    return "\n".join([*lines, str(operands(program.outvars))])


def _is_derivative(param: str) -> bool:
    """Games are never differentiated, and these rules carry the lines at which they were written."""
    return param.startswith(("jvp_", "fwd_", "bwd", "out_trees"))
