"""pubeval over OpenSpiel's backgammon, from Python."""

import random
from typing import Any

import pyspiel

from neurogames.players.scripted.pubeval import WEIGHTS

_POINTS = WEIGHTS["points"].transpose(0, 2, 1).tolist()
_BY_COUNT = [
    [
        [one * (n == 1) + two * (n >= 2) + three * (n == 3) + more * max(n - 3, 0) / 2 for n in range(16)]
        for _, one, two, three, more in phase
    ]
    for phase in _POINTS
]
"""[race][point][checkers], so that a point costs one look-up."""


def position(state: Any, player: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The player's and the other's checkers, on the player's points from 1 to 24."""
    places = range(24) if player else range(23, -1, -1)
    return tuple(state.board(player, place) for place in places), tuple(
        state.board(1 - player, place) for place in places
    )


def _turns(state: Any, player: int) -> list[Any]:
    """OpenSpiel plays doubles as two actions. Turns that repeat a position are dropped at each."""
    ended: dict[Any, Any] = {}
    halfway = [state]
    while halfway:
        children = {position(child, player): child for one in halfway for child in map(one.child, one.legal_actions())}
        halfway = [child for child in children.values() if child.current_player() == player]
        ended |= {key: child for key, child in children.items() if child.current_player() != player}
    return list(ended.items())


def choice(state: Any) -> Any:
    player = state.current_player()
    own, theirs = position(state, player)
    seen = state.observation_tensor(player)
    own_bar, own_off, their_bar = seen[192], seen[193], seen[195]
    rearmost = max((point for point in range(24) if own[point]), default=-1)
    race = int(not (own_bar or their_bar or any(theirs[: rearmost + 1])))
    in_play, their_total = 15 - own_off - own_bar, sum(theirs)

    def score(turn: Any) -> float:
        (own, theirs), after = turn
        if after.is_terminal():
            return float("inf")
        total = sum(weights[count] for weights, count in zip(_BY_COUNT[race], own, strict=True))
        total += sum(weights[0] for weights, count in zip(_POINTS[race], theirs, strict=True) if count == 1)
        # Both terms are counted from the position before, which moves every turn's score alike.
        borne_off, hit = 0 if own_bar else in_play - sum(own), their_total - sum(theirs)
        return total + _HIT[race] * hit + _OFF[race] * borne_off

    return max(_turns(state, player), key=score)[1]


_HIT, _OFF = (WEIGHTS["their_bar"] / 2).tolist(), (WEIGHTS["own_off"] / 15).tolist()


def self_play(games: int) -> int:
    """The turns played."""
    game, rng, turns = pyspiel.load_game("backgammon"), random.Random(0), 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            else:
                state, turns = choice(state), turns + 1
    return turns
