"""The speed of the planners. See `benchmarks.speed.cases`, which runs these."""

import time

from benchmarks.speed.timing import Figures, rated

_DECISIONS = 200


def decision(player: str, task: str) -> Figures:
    from neurogames.arena import begin
    from neurogames.experiment.eval_task import task_from
    from neurogames.experiment.players import make_player
    from neurogames.keys import Stream, stream_key

    match, seconds = task_from({"task": task}).training.match, [0.0]
    agent = make_player(player, match.sim, match.open_seat)
    for episode in range(_DECISIONS):
        game = begin(match, agent, stream_key(0, Stream.TRAINING), episode)
        while game.is_running and len(seconds) <= _DECISIONS + 1:
            start = time.perf_counter()
            game.turn()
            seconds.append(time.perf_counter() - start)
    return {"seconds": max(seconds[2:])}  # The first one compiles.


def simulations_ours() -> Figures:
    import jax

    from benchmarks.openspiel import SIMULATIONS
    from neurogames.arena import Match, play
    from neurogames.experiment.players import make_player
    from neurogames.sims.boards import Rules
    from neurogames.sims.boards.othello import Othello
    from neurogames.tasks.contract import levels

    first, second = (make_player(f"uct:simulations={SIMULATIONS}", Othello(), seat) for seat in (0, 1))
    match = Match(Othello(), levels(Rules()), (None, second))

    def games() -> int:
        return SIMULATIONS * int(play(match, first.player, levels(first.params), jax.random.key(0), 2).steps.sum())

    return rated(games, 2)


def simulations_openspiel() -> Figures:
    import pyspiel

    from benchmarks.openspiel import SIMULATIONS, openspiel_bot

    game = pyspiel.load_game("othello")
    state, bot, start = game.new_initial_state(), openspiel_bot(game, 0), time.perf_counter()
    while not state.is_terminal():
        state.apply_action(bot.step(state))
    return {"steps": SIMULATIONS * len(state.history()), "seconds": time.perf_counter() - start}
