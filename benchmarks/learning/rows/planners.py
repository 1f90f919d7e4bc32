"""The figures of the planners and of the game tuners."""

import itertools
import tempfile
from functools import partial
from typing import Any

import numpy as np

import neurogames
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import as_settings, outcomes, pick, train
from benchmarks.learning.tables import Table, scored, without_task, won_drawn_lost
from benchmarks.openspiel import SIMULATIONS, openspiel_bot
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
OPENSPIEL_GAMES = 400
_PUBLISHED_TAILS = {"random": (0.935, 0.925, 0.91), "rotate_and_shoot": (1, 1, 1)}
_CONTROL_TASKS = {"pendulum": "held", "double_integrator": "last_distance", "lunar_lander": "landed"}
"""Each control task, and the metric that shows whether it was solved."""
_SOLO_TASKS = tuple(name for name in TASKS.names() if len(task_from({"task": name}).sim.seats) == 1)


def league(players: tuple[str, ...], row: Row) -> Figures:
    result = neurogames.league(*players, task=row.tasks[0], episodes=100)
    assert result is not None
    return {
        "players": {player["name"]: pick(player, "rating", "ci95") for player in result["players"]},
        "pairs": [pick(pair, "player", "opponent", "score", "opponent_score") for pair in result["pairs"]],
    }


def league_table(figures: Figures) -> Table:
    players = [{"name": name, **rating} for name, rating in figures["players"].items()]
    header, *lines = cross_table({"players": players, "pairs": figures["pairs"]})
    return [header, *([place, f"`{name}`", *rest] for place, name, *rest in lines)]


def tails(row: Row) -> Figures:
    task = {"name": "space_battle", "weapons": False, "top_speed": 3, "max_ticks": 2000}
    return {
        rival: {ship: neurogames.evaluate(ship, task=task, opponent=rival, episodes=100)["score"] for ship in SHIPS}
        for rival in _PUBLISHED_TAILS
    }


def tails_table(figures: Figures) -> Table:
    lines = [["Against", *(f"`{ship}`" for ship in SHIPS)]]
    for rival, published in _PUBLISHED_TAILS.items():
        cells = (f"{figures[rival][ship]:.3f} ({paper:.3f})" for ship, paper in zip(SHIPS, published, strict=True))
        lines.append([f"`{rival}`", *cells])
    return lines


def boards(row: Row) -> Figures:
    figures = {}
    for player, task, opponent in (("uct", "tictactoe", "perfect"), ("hughes", "checkers", "random")):
        result = neurogames.evaluate(player, task=task, opponent=opponent, episodes=200)
        figures[player] = {"task": task, "opponent": opponent} | pick(result, "score", "ci95") | outcomes(result)
    return figures


def boards_table(figures: Figures) -> Table:
    lines = [["Player", "Task", "Against", "Score (95% interval)", "Won / drawn / lost"]]
    for player, result in figures.items():
        names = (f"`{name}`" for name in (player, result["task"], result["opponent"]))
        lines.append([*names, scored(result), won_drawn_lost(result)])
    return lines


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


def openspiel(row: Row) -> Figures:
    scores = np.array([_against_openspiel(episode) for episode in range(OPENSPIEL_GAMES)])
    counts = {name: (scores == points).sum() for name, points in (("wins", 1), ("draws", 0.5), ("losses", 0))}
    return {"simulations": SIMULATIONS, "score": scores.mean(), "ci95": statistics.mean_interval(scores), **counts}


def openspiel_table(figures: Figures) -> Table:
    return [
        ["Simulations a move", "Score (95% interval)", "Won / drawn / lost"],
        [f"{figures['simulations']:,}", scored(figures), won_drawn_lost(figures)],
    ]


def control(success: str, row: Row) -> Figures:
    task = as_settings(row.runs[0])["task"]
    players: dict[str, Any] = {name: name for name in (*task_from({"task": task}).baselines, "evo_p", "t_holop")}
    players |= {settings: train(settings) for settings in row.runs}
    figures = {}
    for name, player in players.items():
        result = neurogames.evaluate(player, task=task, episodes=20 if name == "t_holop" else 100)
        figures[name] = pick(result, "score", "ci95", success)
    return figures


def control_table(success: str, figures: Figures) -> Table:
    lines = [["Player", "Total reward (95% interval)", success.replace("_", " ").capitalize()]]
    for player, result in figures.items():
        lines.append([without_task(player), scored(result, 2), f"{result[success]:.3f}"])
    return [*lines, ["On the first 100 test episodes, and `t_holop` on 20; networks are from seed 0."]]


def solos(row: Row) -> Figures:
    return {
        task: {player: neurogames.evaluate(player, task=task, episodes=10)["score"] for player in ("rhea", "random")}
        for task in row.tasks
    }


def solos_table(figures: Figures) -> Table:
    lines = [[f"`{task}`", f"{scores['rhea']:.2f}", f"{scores['random']:.2f}"] for task, scores in figures.items()]
    return [["Task", "`rhea`", "`random`"], *lines, ["Mean scores on ten test episodes."]]


def _tuned(tuner: str, seed: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        task = {"name": "space_battle_evolved", "max_ticks": 500}
        result = neurogames.tune(task=task, tuner=tuner, seed=seed, out=out)
    assert result is not None
    return result


def tuners(row: Row) -> Figures:
    by_tuner = {}
    for tuner in TUNERS:
        results = [_tuned(tuner, seed) for seed in range(row.seeds)]
        depths = np.array([result["depth"] for result in results])
        by_tuner[tuner] = {
            "evaluations": results[0]["evaluations"],
            "iqm": statistics.iqm(depths),
            "ci95": statistics.iqm_interval(depths),
            "mean": depths.mean(),
            "above_zero": (depths > 0).sum(),
            "by_seed": depths,
        }
    pairs = list(itertools.combinations(by_tuner, 2))
    unadjusted = [
        statistics.permutation_p(by_tuner[one]["by_seed"], by_tuner[other]["by_seed"]) for one, other in pairs
    ]
    tests = [{"tuners": pair, "p": p} for pair, p in zip(pairs, statistics.holm(unadjusted), strict=True)]
    return {"seeds": row.seeds, "tuners": by_tuner, "tests": tests}


def tuners_table(figures: Figures) -> Table:
    lines = [["Tuner", "Evaluations", "Skill depth, IQM (95% interval)", "Mean", "Games above zero"]]
    for tuner, result in figures["tuners"].items():
        depth = scored({"score": result["iqm"], "ci95": result["ci95"]}, 0)
        above_zero = f"{result['above_zero']} of {figures['seeds']}"
        lines.append([f"`{tuner}`", str(result["evaluations"]), depth, f"{result['mean']:.0f}", above_zero])
    tests = ("p = {p:.2g} for `{tuners[0]}` and `{tuners[1]}`".format_map(test) for test in figures["tests"])
    return [*lines, [f"By permutation tests on the means, with Holm's correction, {', '.join(tests)}."]]


_PILOTS = *SHIPS, "champion", "one_step", "rotate_and_shoot", "random"
_COMMANDERS = "online_evolution", "greedy_turn", "uct", "greedy_action"
ROWS = {
    "ship_league": Row(partial(league, _PILOTS), league_table, tasks=("space_battle",)),
    "tactics_league": Row(partial(league, _COMMANDERS), league_table, tasks=("tactics",)),
    "tails": Row(tails, tails_table, tasks=("space_battle",)),
    "board_planners": Row(boards, boards_table, tasks=("tictactoe", "checkers")),
    "openspiel": Row(openspiel, openspiel_table, tasks=("othello",)),
    "solos": Row(solos, solos_table, tasks=_SOLO_TASKS),
    "tuners": Row(tuners, tuners_table, seeds=10, tasks=("space_battle_evolved",)),
    **{
        task: Row(
            partial(control, success),
            partial(control_table, success),
            (f"task={task} encoding=mlp", f"task={task} encoding=neat"),
        )
        for task, success in _CONTROL_TASKS.items()
    },
}
