"""Selection by single-elimination tournaments, all of a generation's played side by side."""

from collections.abc import Callable

import numpy as np

Duel = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Given two arrays of candidates, whether each of the first beats the one opposite."""


def finalists(population: int, size: int, duel: Duel, rng: np.random.Generator) -> np.ndarray:
    """Returns the winner and the runner-up of enough tournaments of `size` to parent a generation, [pairs, 2]."""
    entrants = np.array([rng.choice(population, size, replace=False) for _ in range(-(-population // 2))])
    while True:
        games = entrants.shape[1] // 2
        first, second, byes = np.split(entrants, [games, 2 * games], axis=1)
        first_wins = duel(first.ravel(), second.ravel()).reshape(first.shape)
        winners, losers = np.where(first_wins, first, second), np.where(first_wins, second, first)
        if entrants.shape[1] == 2:
            return np.hstack([winners, losers])
        entrants = np.hstack([byes, winners])  # Whoever has rested plays next.


def winner(population: int, duel: Duel, rng: np.random.Generator) -> int:
    """Returns the index of the winner of one tournament of the whole population."""
    entrants = rng.permutation(population)
    while len(entrants) > 1:
        games = len(entrants) // 2
        first, second, byes = np.split(entrants, [games, 2 * games])
        entrants = np.hstack([byes, np.where(duel(first, second), first, second)])
    return int(entrants[0])
