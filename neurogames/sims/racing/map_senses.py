"""What a driver who knows the circuit is shown: the road's course and its speed limits, well past the range finders."""

import jax.numpy as jnp
import numpy as np
from jax import Array

from neurogames.runtime.fusion import fusion_barrier
from neurogames.sims.racing import road, senses
from neurogames.sims.racing.car import BRAKES, GRIP
from neurogames.sims.racing.state import Rules, State
from neurogames.sims.racing.track import WINDOW

_AIMS = {"near": (6.0, 0.2), "middle": (9.0, 0.45), "far": (14.0, 0.9)}
_BENDS = {"next": (10.0, 0.8), "later": (20.0, 1.5), "last": (30.0, 2.4)}
"""Each lies so many metres down the road, and further by so many seconds at the car's speed."""
_LIMITS = {"centre line": (1, 0.8), "racing line": (7, 0.8), "gentle braking": (3, 0.45)}
"""Each takes the mean curvature of so many gates, and plans with this share of the brakes."""
NAMES = (
    *(f"aim {name}" for name in _AIMS),
    *(f"bend {name}" for name in _BENDS),
    *(f"spare speed, {name}" for name in _LIMITS),
    *("width", "grip in use"),
)
_USUAL_WIDTH, _USUAL_RADIUS, _USUAL_SPARE = 14.0, 30.0, 6.0
_ROOM = 0.3
"""Cutting a bend adds this share of the road's width to its radius."""


def _smoothed(curvature: Array, gates: int) -> Array:
    """Returns each gate's mean with its neighbours. Those past the ends count as the end's own."""
    padded = jnp.pad(curvature, gates // 2, mode="edge")
    return sum((padded[shift : shift + len(curvature)] for shift in range(1, gates)), padded[: len(curvature)]) / gates


def features(rules: Rules, state: State, index: int) -> Array:
    car, spot, spacing = state.cars[index], state.spots[index], senses.gate_spacing(rules, state)
    gates = road.gates_from(rules.tracks, state.track, car.gate, 0, WINDOW)
    curvature = fusion_barrier(road.curvature_ahead(rules.tracks, state.track, car.gate))
    distances, width = (jnp.arange(2 * WINDOW) - (spot.gates - car.gate)) * spacing, spot.to_left + spot.to_right

    def reaches(places: dict[str, tuple[float, float]]) -> Array:
        metres, seconds = np.array(list(places.values()), np.float32).T
        return (metres + seconds * jnp.maximum(car.speed, 0))[:, None]

    shares = jnp.maximum(1 - abs(distances[:WINDOW] - reaches(_AIMS)) / spacing, 0)
    aims = fusion_barrier([(shares * line).sum(axis=1) for line in (gates.centre_x, gates.centre_y)])
    ahead, left = road.seen_from(car, *aims)
    turns = 2 * left / jnp.maximum(ahead**2 + left**2, 1) * (car.speed**2 + 150) / GRIP

    blur = 3 * spacing
    bends = (jnp.maximum(1 - abs(distances - reaches(_BENDS)) / blur, 0) * curvature).sum(axis=1) * spacing / blur

    def spare_speed(span: int, braking: float) -> Array:
        radius = 1 / jnp.maximum(abs(_smoothed(curvature, span)), 1e-6) + _ROOM * width
        allowed = jnp.sqrt(fusion_barrier(GRIP * radius + 2 * braking * BRAKES * jnp.maximum(distances, 0)).min())
        return jnp.clip((allowed - car.speed) / _USUAL_SPARE, -2, 2)

    others = *(spare_speed(*limit) for limit in _LIMITS.values()), width / _USUAL_WIDTH - 1, car.spin * car.speed / GRIP
    return jnp.concatenate([jnp.clip(turns, -2, 2), jnp.tanh(bends * 2 * _USUAL_RADIUS), jnp.stack(others)])
