"""The test functions of quality diversity and of several objectives, and a loop that runs an optimizer on one."""

from collections.abc import Callable

import numpy as np

from neurogames.encodings.reals import RealSpace
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Archive, Optimizer, Outcome

Results = tuple[np.ndarray, dict[str, np.ndarray]]
"""The fitness and the measures of each point."""

SPHERE_BOUND = 5.12


def sphere(points: np.ndarray) -> Results:
    """The linear projection of the sphere function (Fontaine and others, 2020), scaled from 0 to 100 as in pyribs."""
    best = 0.4 * SPHERE_BOUND
    fitness = 100 * (1 - ((points - best) ** 2).mean(axis=1) / (SPHERE_BOUND + best) ** 2)
    folded = np.divide(SPHERE_BOUND, points, out=points.copy(), where=abs(points) > SPHERE_BOUND)
    first, second = (half.sum(axis=1) for half in np.split(folded, 2, axis=1))
    return fitness, {"first": first, "second": second, "score": fitness}


def zdt1(points: np.ndarray) -> Results:
    """The first problem of Zitzler, Deb and Thiele (2000), on the unit cube. Both objectives are to be small."""
    first, detour = points[:, 0].clip(min=0), 1 + 9 * points[:, 1:].mean(axis=1)
    second = detour * (1 - np.sqrt(first / detour))
    return -second, {"first": first, "second": second, "score": -second}


def optimized(
    optimizer: Optimizer, space: RealSpace, function: Callable[[np.ndarray], Results], generations: int, seed: int = 0
) -> Archive:
    state = optimizer.init(stream_key(seed, Stream.START))
    for generation in range(generations):
        genomes, state = optimizer.ask(state, stream_key(seed, Stream.ASK, generation))
        outcome = Outcome(*function(space.points(genomes).astype(float)))  # type: ignore[arg-type]
        state = optimizer.tell(state, genomes, outcome, stream_key(seed, Stream.TELL, generation))
    archive = optimizer.archive(state)
    assert archive is not None
    return archive
