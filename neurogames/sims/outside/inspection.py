"""Traces a user's game before anything compiles, to name its mistakes and to take its fingerprint."""

from typing import Any

import jax
from jax import Array

from neurogames.errors import UserError
from neurogames.sims.contract import Sim
from neurogames.sims.outside.luck import refusing_draws
from neurogames.sims.outside.programs import basis, program_digests
from neurogames.sims.outside.spaces import check_size
from neurogames.types import Rules
from neurogames.user_code.errors import wrap_errors
from neurogames.user_code.fingerprints import Fingerprint, differences, in_words
from neurogames.user_code.reach import reach

_TRACED_MEMBERS = ("actions", "init", "step", "observe", "legal", "metrics", "to_move")
_last_seen: dict[object, Any] = {}


def inspect_game(sim: Sim, rules: Rules, owner: Any) -> Fingerprint:
    """Checks a user's game for frozen randomness, and returns its fingerprint.

    `owner` is the user's object, which must be left as it was.
    """
    code = reach(owner, _TRACED_MEMBERS)
    _forget_programs_if_changed(type(owner), code.digests)
    for function in code.foreign:  # What the user has jitted may have been traced before, with its draws.
        if isinstance(function, jax.stages.Wrapped) and not function.__module__.startswith("jax"):
            function.clear_cache()  # type: ignore[attr-defined]
    try:
        fingerprint = _traced(sim, rules, code.foreign)
        for name, value in getattr(owner, "__dict__", {}).items():
            if any(isinstance(leaf, jax.core.Tracer) for leaf in jax.tree.leaves(value)):
                raise UserError(
                    f"{sim.name} keeps part of a game in self.{name}. All that changes belongs in the state."
                )
        if unsteady := differences([fingerprint, _traced(sim, rules, code.foreign)]):
            raise UserError(
                f"{sim.name} gives another {in_words(unsteady)} each time that it is called, as a clock, a counter or "
                "a random generator would. Its functions are compiled after one call, so keep what changes in the "
                "state, and draw luck from jax.random with the key that they are given."
            )
    except UserError:
        _last_seen[type(owner)] = None  # So that the next try does not pass on what JAX remembers of this one.
        raise
    if owner is sim:
        with wrap_errors(f"hashing {sim.name}, which must be a frozen dataclass without lists or arrays,"):
            _forget_programs_if_changed(sim, fingerprint)
    return fingerprint


def _traced(sim: Sim, rules: Rules, held: list[Any]) -> Fingerprint:
    def one_step(rules: Rules, key: Array) -> None:
        sim.step(rules, sim.init(rules, key), tuple(seat.idle_action() for seat in sim.seats), key)

    with refusing_draws(sim.name, held), wrap_errors(sim.name):
        for seat in sim.seats:
            check_size(seat)
        digests = program_digests(sim, rules)
        jax.eval_shape(one_step, rules, jax.random.key(0))
    return {basis(): digests}


def _forget_programs_if_changed(game: object, content: Any) -> None:
    """Clears JAX's caches if the game has changed.

    JAX knows a function or a sim by its identity, and would go on playing it as it was before a global changed.
    """
    if _last_seen.setdefault(game, content) != content:
        _last_seen[game] = content
        jax.clear_caches()
