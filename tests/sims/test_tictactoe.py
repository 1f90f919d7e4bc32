import collections

import jax
import numpy as np
import pyspiel
import pytest

from neurogames.errors import UserError
from neurogames.sims.boards.perft import perft
from neurogames.sims.boards.tictactoe import SQUARES, TicTacToe

GAME = TicTacToe()


def test_there_are_255168_games():
    assert [perft(GAME, GAME.start(), depth) for depth in (0, 1, 2, 5, 9)] == [1, 9, 72, 15_120, 255_168]


def test_every_position_agrees_with_openspiel():
    states, pending = {}, [pyspiel.load_game("tic_tac_toe").new_initial_state()]
    while pending:
        state = pending.pop()
        if states.setdefault(str(state), state) is state:
            pending += map(state.child, state.legal_actions())
    assert len(states) == 5478
    boards = [GAME.parse(text) for text in states]
    stacked = jax.tree.map(lambda *leaves: np.stack(leaves), *boards)
    verdicts = jax.vmap(GAME.verdict)(stacked).tolist()
    children = jax.device_get(jax.vmap(jax.vmap(GAME.after, (None, 0)), (0, None))(stacked, np.arange(9)))
    actions = jax.device_get(jax.vmap(jax.vmap(GAME.action, (None, 0)), (0, None))(stacked, np.arange(9)))
    for index, (state, board) in enumerate(zip(states.values(), boards, strict=True)):
        assert GAME.move_names(board) == [SQUARES[action] for action in state.legal_actions()]
        assert actions[index, : len(state.legal_actions())].tolist() == state.legal_actions()
        assert verdicts[index] == (0 if not state.is_terminal() else 1 if any(state.returns()) else 2)
        for action in state.legal_actions():
            assert tuple(leaf[index, action] for leaf in children) == GAME.parse(str(state.child(action)))
    assert collections.Counter(verdicts) == {0: 4520, 1: 942, 2: 16}


def test_features_are_from_either_side():
    board = GAME.parse("xo-/-x-/--- o")
    assert GAME.format(board) == "XO--X----"
    assert GAME.features(board, 0).tolist() == [1, -1, 0, 0, 1, 0, 0, 0, 0]
    assert GAME.features(board, 1).tolist() == [-1, 1, 0, 0, -1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("XO", "not nine"),
        ("XO-Z-----", "not nine"),
        ("XX-------", "X starts"),
        ("O--------", "X starts"),
        ("X-------- X", "O's move"),
        ("XXXOO-O--", "after X had won"),
        ("OOOXX-XX-", "after O had won"),
    ],
)
def test_bad_positions_are_refused(text, reason):
    with pytest.raises(UserError, match=reason):
        GAME.parse(text)
