"""The figures of the planners and of the game tuners."""

import itertools
import tempfile
from typing import Any

import numpy as np

import neurogames
from benchmarks.running import Row, Table, scored, trained
from neurogames.arena import Match, begin
from neurogames.cli.league import cross_table
from neurogames.experiment.eval_task import task_from
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.optimizers.tuners import TUNERS
from neurogames.players import Agent
from neurogames.players.scripted.constant import ConstantPlayer
from neurogames.records import statistics
from neurogames.registry import TASKS
from neurogames.sims.boards import Rules
from neurogames.sims.boards.othello import Othello
from neurogames.tasks.contract import levels

SHIPS = "rhca:calls=500", "rhga:calls=500", "olmcts:calls=500"
OPENSPIEL_GAMES, SIMULATIONS = 400, 2000
_PUBLISHED_TAILS = {"random": (0.935, 0.925, 0.91), "rotate_and_shoot": (1, 1, 1)}


def _league(task: str, *players: str) -> Table:
    result = neurogames.league(*players, task=task, episodes=100)
    assert result is not None
    header, *lines = cross_table(result)
    return [header, *([place, f"`{name}`", *rest] for place, name, *rest in lines)]


def ship_league(row: Row) -> Table:
    return _league("space_battle", *SHIPS, "champion", "one_step", "rotate_and_shoot", "random")


def tactics_league(row: Row) -> Table:
    return _league("tactics", "online_evolution", "greedy_turn", "uct", "greedy_action")


def tails(row: Row) -> Table:
    task = {"name": "space_battle", "weapons": False, "top_speed": 3, "max_ticks": 2000}
    lines = [["Against", *(f"`{ship}`" for ship in SHIPS)]]
    for opponent, published in _PUBLISHED_TAILS.items():
        scores = (neurogames.evaluate(ship, task=task, opponent=opponent, episodes=100)["score"] for ship in SHIPS)
        cells = (f"{ours:.3f} ({paper:.3f})" for ours, paper in zip(scores, published, strict=True))
        lines.append([f"`{opponent}`", *cells])
    return lines


def boards(row: Row) -> Table:
    lines = [["Player", "Task", "Against", "Score (95% interval)", "Won / drawn / lost"]]
    for player, task, opponent in (("uct", "tictactoe", "perfect"), ("hughes", "checkers", "random")):
        result = neurogames.evaluate(player, task=task, opponent=opponent, episodes=200)
        counts = " / ".join(str(round(200 * result["metrics"][key])) for key in ("wins", "draws", "losses"))
        lines.append([f"`{player}`", f"`{task}`", f"`{opponent}`", scored(result), counts])
    return lines


def openspiel_bot(game: Any, seed: int) -> Any:
    """Its usual exploration, one random roll-out a simulation, and no solver."""
    import pyspiel

    return pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, SIMULATIONS, 1000, False, seed, False)


def _against_openspiel(episode: int) -> float:
    """OpenSpiel keeps the score. Its actions have our numbers."""
    import pyspiel

    sim, game = Othello(), pyspiel.load_game("othello")
    colours = levels(Rules(np.int32(0)), Rules(np.int32(1)))
    match = Match(sim, colours, (None, Agent(ConstantPlayer(sim, 1), np.int32(0))))
    ours = begin(match, make_player(f"uct:simulations={SIMULATIONS}", sim, 0), stream_key(0, Stream.TEST), episode)
    state, bot = game.new_initial_state(), openspiel_bot(game, episode)
    while not state.is_terminal():
        mover = int(ours.to_move[1])
        ours.turn({1: np.int32(bot.step(state))} if mover else None)
        action = int(ours.position.actions[mover])
        assert action in state.legal_actions()
        state.apply_action(action)
    assert not ours.is_running
    return (state.returns()[episode % 2] + 1) / 2


def openspiel(row: Row) -> Table:
    scores = np.array([_against_openspiel(episode) for episode in range(OPENSPIEL_GAMES)])
    result = {"score": scores.mean(), "ci95": statistics.mean_interval(scores)}
    counts = " / ".join(str((scores == points).sum()) for points in (1, 0.5, 0))
    return [
        ["Simulations a move", "Score (95% interval)", "Won / drawn / lost"],
        [f"{SIMULATIONS:,}", scored(result), counts],
    ]


def control(row: Row) -> Table:
    """The row's runs are of one task."""
    task = row.runs[0].split()[0].removeprefix("task=")
    success = {"pendulum": "held", "double_integrator": "last_distance", "lunar_lander": "landed"}[task]
    lines = [["Player", "Total reward (95% interval)", success.replace("_", " ").capitalize()]]

    def add(name: str, player: Any) -> None:
        result = neurogames.evaluate(player, task=task, episodes=100 if name != "t_holop" else 20)
        lines.append([f"`{name}`", scored(result, 2), f"{result['metrics'][success]:.3f}"])

    for name in (*task_from({"task": task}).baselines, "evo_p", "t_holop"):
        add(name, name)
    for settings in row.runs:
        run = trained(settings)
        add(settings.partition(" ")[2], run)
    return [*lines, ["On the first 100 test episodes, and `t_holop` on 20; networks are from seed 0."]]


def solos(row: Row) -> Table:
    lines = [["Task", "`rhea`", "`random`"]]
    for task in (name for name in TASKS.names() if len(task_from({"task": name}).sim.seats) == 1):
        results = (neurogames.evaluate(player, task=task, episodes=10) for player in ("rhea", "random"))
        lines.append([f"`{task}`", *(f"{result['score']:.2f}" for result in results)])
    return [*lines, ["Mean scores on ten test episodes."]]


def tuners(row: Row) -> Table:
    def final(tuner: str, seed: int) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as out:
            task = {"name": "space_battle_evolved", "max_ticks": 500}
            summary = neurogames.tune(task=task, tuner=tuner, seed=seed, out=out)
        assert summary is not None
        return summary

    finals = {tuner: [final(tuner, seed) for seed in range(row.seeds)] for tuner in TUNERS}
    depths = {tuner: np.array([one["depth"] for one in some]) for tuner, some in finals.items()}
    lines = [["Tuner", "Evaluations", "Skill depth, IQM (95% interval)", "Mean", "Games above zero"]]
    for tuner, own in depths.items():
        middle = scored({"score": statistics.iqm(own), "ci95": statistics.iqm_interval(own)}, 0)
        spent = finals[tuner][0]["evaluations"]
        lines.append([f"`{tuner}`", str(spent), middle, f"{own.mean():.0f}", f"{(own > 0).sum()} of {len(own)}"])
    pairs = list(itertools.combinations(depths, 2))
    p_values = statistics.holm([statistics.permutation_p(depths[one], depths[other]) for one, other in pairs])
    tests = (f"p = {p:.2g} for `{one}` and `{other}`" for (one, other), p in zip(pairs, p_values, strict=True))
    return [*lines, [f"By permutation tests on the means, with Holm's correction, {', '.join(tests)}."]]


_PLANNERS = "players/planning/*.py", "players/genes.py"
_SHIPS = *_PLANNERS, "sims/space_battle/*.py", "players/scripted/space_battle.py"
ROWS = {
    "ship_league": Row(ship_league, sources=(*_SHIPS, "champions/space_battle/*.npz")),
    "tactics_league": Row(tactics_league, sources=(*_PLANNERS, "players/search/greedy.py", "sims/tactics/*.py")),
    "tails": Row(tails, sources=_SHIPS),
    "board_planners": Row(boards, sources=_PLANNERS),
    "openspiel": Row(openspiel, sources=_PLANNERS),
    "solos": Row(solos, sources=(*_PLANNERS, "sims/**/*.py")),
    "tuners": Row(tuners, seeds=10, sources=(*_SHIPS, "optimizers/tuners.py", "training/game_tuning.py")),
    **{
        task: Row(control, (f"task={task} encoding=mlp", f"task={task} encoding=neat"), seeds=1, sources=_PLANNERS)
        for task in ("pendulum", "double_integrator", "lunar_lander")
    },
}
