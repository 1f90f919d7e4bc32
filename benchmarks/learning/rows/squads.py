"""The figures of the systems that evolve while the game is played: rtNEAT, adaptive ghosts and the portfolios."""

import itertools
import time
from typing import Any

import numpy as np
from scipy import stats

import neurogames
from benchmarks import docs
from benchmarks.learning.row import Figures, Row
from benchmarks.learning.running import pick
from benchmarks.learning.tables import Table, scored
from neurogames.arena import play
from neurogames.arena.series import play_series
from neurogames.config.resolve import resolve
from neurogames.experiment.build import Experiment
from neurogames.experiment.eval_task import task_from
from neurogames.experiment.players import make_player
from neurogames.experiment.run import Run
from neurogames.keys import Stream, stream_key
from neurogames.players.scripted.adaptive import RULES, AdaptiveGhosts
from neurogames.players.scripted.skirmish import SCRIPTS
from neurogames.records.files import write_atomically
from neurogames.sims.nero import senses
from neurogames.sims.nero.state import SLIDERS, TICKS_PER_SECOND
from neurogames.tasks.contract import levels
from neurogames.training.learners.rtneat import RealTimeNeat
from neurogames.viz import charts
from neurogames.viz.colours import MUTED, SERIES

SKIRMISH_GAMES = {16: 100, 32: 40}
DRILL_SECONDS, LOOK_SECONDS = 180, 30
BOTS, GAMES_A_BOT, GAMES_A_LOOK, FRESH_GAMES = ("cost_based", "advanced"), 100, 25, 1000
RIVAL_TEAMS = "untrained", "hunter"


def _interval(values: np.ndarray) -> np.ndarray:
    """Student's, at 95%, for the mean over seeds."""
    reach = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return np.array([values.mean(axis=0) - reach, values.mean(axis=0) + reach])


def _mean(values: np.ndarray) -> Figures:
    return {"score": values.mean(), "ci95": _interval(values), "by_seed": values}


def _band(axes: Any, x: np.ndarray, curves: np.ndarray, colour: str, label: str) -> None:
    """The mean of curves [seeds, x], with its 95% interval."""
    axes.plot(x, curves.mean(axis=0), color=colour, label=label)
    axes.fill_between(x, *_interval(curves), color=colour, alpha=0.18, linewidth=0)


def _change(axes: Any, x: float, before: str, after: str) -> None:
    axes.axvline(x, color=MUTED, linewidth=0.9, linestyle=":")
    for text, side in ((f"{before}  ", "right"), (f"  {after}", "left")):
        axes.text(x, 0.97, text, transform=axes.get_xaxis_transform(), ha=side, va="top", fontsize=9, color=MUTED)


def _publish(name: str, sheet: Any) -> None:
    write_atomically(docs.ROOT / "docs" / "images" / f"{name}.png", charts.png(sheet))


def portfolios(row: Row) -> Figures:
    figures: Figures = {"pgs": {}, "poe": {}, "uct": {}}
    for player, opponent in [*(("pgs", script) for script in SCRIPTS), ("poe", "pgs"), ("uct", "pgs")]:
        by_size = figures[player][opponent] = {}
        for units, games in SKIRMISH_GAMES.items():
            task = {"name": "skirmish", "units": units}
            result = neurogames.evaluate(player, task=task, opponent=opponent, episodes=games)
            by_size[f"units_{units}"] = pick(result, "score", "ci95")
    return figures


def portfolios_table(figures: Figures) -> Table:
    lines = [["Player", "Against", *(f"{units} a side, {games} games" for units, games in SKIRMISH_GAMES.items())]]
    for player, by_opponent in figures.items():
        for opponent, by_size in by_opponent.items():
            lines.append([f"`{player}`", f"`{opponent}`", *(scored(result, 2) for result in by_size.values())])
    return lines


def _drilled(settings: dict[str, Any]) -> tuple[np.ndarray, float]:
    """The robots' mean distance from the turret in each second, and the ticks played in a second of ours."""
    learner = Experiment(resolve(settings)).learner
    assert isinstance(learner, RealTimeNeat)
    learner.rehearse(muster := learner.init(None))
    distances, seconds = [], 0.0
    for sign in (1, -1):
        learner.sliders[SLIDERS.index("approach_enemy")] = sign
        for _ in range(DRILL_SECONDS):
            start = time.perf_counter()
            learner.run_steps(muster, TICKS_PER_SECOND, {})
            seconds += time.perf_counter() - start
            distances.append(float(senses.to_nearest(*muster.position.state.teams).mean()))
    return np.array(distances), muster.steps / seconds


def drills(row: Row) -> Figures:
    settings = {"task": "nero", "task.hit_target": 0, "task.turrets_fire": False}
    runs, speeds = zip(*(_drilled(settings | {"seed": seed}) for seed in range(row.seeds)), strict=True)
    sheet, (axes,) = charts.figure(width=7.5)
    curves = np.reshape(runs, (row.seeds, -1, 10)).mean(axis=-1)
    _band(axes, 10 * np.arange(curves.shape[1]) + 5, curves, SERIES[0], "")
    _change(axes, DRILL_SECONDS, "approach_enemy = 1", "approach_enemy = -1")
    charts.style(
        axes, f"Mean of {row.seeds} seeds, with its 95% interval", "seconds of game time", "distance from the turret"
    )
    _publish("nero_drill", sheet)
    looks = {}
    for end in (LOOK_SECONDS, DRILL_SECONDS, 2 * DRILL_SECONDS):
        distances = np.array(runs)[:, end - LOOK_SECONDS : end].mean(axis=1)
        moment = {"start": end - LOOK_SECONDS, "end": end, "approach_enemy": 1 if end <= DRILL_SECONDS else -1}
        looks[f"until_{end}"] = moment | {"least": distances.min(), "most": distances.max()} | _mean(distances)
    return {"seeds": row.seeds, "ticks_a_second": np.median(speeds), "distances": looks}


def drills_table(figures: Figures) -> Table:
    lines = [["Seconds of game time", "`approach_enemy`", "Distance from the turret (95% interval)", "Range of seeds"]]
    for look in figures["distances"].values():
        seconds, spread = "{start} to {end}".format_map(look), "{least:.0f} to {most:.0f}".format_map(look)
        lines.append([seconds, str(look["approach_enemy"]), scored(look, 0), spread])
    ticks = figures["ticks_a_second"]
    speed = f"{ticks:,.0f} ticks a second, {ticks / TICKS_PER_SECOND:.0f} times real time"
    return [*lines, [f"Seeds 0 to {figures['seeds'] - 1}. With its genetics, one core plays {speed}."]]


def battles(row: Row) -> Figures:
    def against_rivals(team: Run | str) -> Figures:
        return {
            rival: pick(neurogames.evaluate(team, task="nero_battle", opponent=rival, episodes=100), "wins", "lead")
            for rival in RIVAL_TEAMS
        }

    scripts = {name: against_rivals(name) for name in ("untrained", "random", "hunter")}
    return {"scripts": scripts, "runs": row.by_run(against_rivals)}


def battles_table(figures: Figures) -> Table:
    def cells(team: Figures) -> list[str]:
        return [f"{100 * team[rival]['wins']:.0f} ({team[rival]['lead']:+.2f})" for rival in RIVAL_TEAMS]

    lines = [["Team", "Seed", *(f"Against `{rival}`: wins of 100 (lead)" for rival in RIVAL_TEAMS)]]
    lines += [[f"`{name}`", "", *cells(team)] for name, team in figures["scripts"].items()]
    for settings, teams in figures["runs"].items():
        lines += [[f"`{settings}`", str(seed), *cells(team)] for seed, team in enumerate(teams)]
    return lines


def _interests(rule: str, seed: int) -> np.ndarray:
    """[bots, looks, adaptive and control]. At a look the ghosts are frozen, and play fresh games."""
    interests, agent = [], None
    for number, bot in enumerate(BOTS):
        task = task_from({"task": "pacman_ghosts", "task.opponent": bot, "task.objective": "interest"})
        control = make_player("champion", task.sim, task.seat_index)
        agent = agent or make_player(f"adaptive:rule={rule}", task.sim, task.seat_index)
        for played in range(0, GAMES_A_BOT + 1, GAMES_A_LOOK):
            if played:
                episodes = range(played - GAMES_A_LOOK, played)
                _, agent = play_series(task.test.match, agent, stream_key(seed, Stream.TRAINING, number), episodes)
            assert isinstance(agent.player, AdaptiveGhosts)
            for player, params in (agent.player.frozen(agent.params), control):
                games = play(task.test.match, player, levels(params), stream_key(seed, Stream.TEST), FRESH_GAMES)
                interests.append(task.fitness(games)[0])
    return np.reshape(interests, (len(BOTS), -1, 2))


def adaptive_ghosts(row: Row) -> Figures:
    by_rule = {rule: np.array([_interests(rule, seed) for seed in range(row.seeds)]) for rule in RULES}
    control, looks = by_rule["interest"][..., 1], np.arange(0, GAMES_A_BOT + 1, GAMES_A_LOOK)
    curves = {f"rule={rule}": both[..., 0] for rule, both in by_rule.items()} | {"control": control}
    sheet, (axes,) = charts.figure(width=7.5)
    for (name, interests), colour in zip(curves.items(), (*SERIES[: len(RULES)], MUTED), strict=True):
        for number in range(len(BOTS)):
            _band(axes, number * GAMES_A_BOT + looks, interests[:, number], colour, "" if number else name)
    _change(axes, GAMES_A_BOT, *(f"against {bot}" for bot in BOTS))
    charts.style(axes, f"Mean of {row.seeds} seeds, with its 95% interval", "games played", "interest on fresh games")
    charts.legend(axes)
    _publish("adaptive_ghosts", sheet)
    figures: Figures = {bot: {} for bot in BOTS}
    for (number, bot), look in list(itertools.product(enumerate(BOTS), (0, -1)))[1:]:
        figures[bot]["last" if look else "first"] = {
            "games": number * GAMES_A_BOT + looks[look],
            "control": control[:, number, look].mean(),
            "gains": {rule: _mean((both[..., 0] - both[..., 1])[:, number, look]) for rule, both in by_rule.items()},
        }
    return figures


def adaptive_ghosts_table(figures: Figures) -> Table:
    lines = [["Games", "Against", "Control", *(f"`rule={rule}`: gain (95% interval)" for rule in RULES)]]
    for bot, looks in figures.items():
        for look in looks.values():
            gains = (scored(look["gains"][rule]) for rule in RULES)
            lines.append([str(look["games"]), f"`{bot}`", f"{look['control']:.3f}", *gains])
    return lines


ROWS = {
    "portfolios": Row(portfolios, portfolios_table, tasks=("skirmish",)),
    "nero_drill": Row(drills, drills_table, seeds=10, tasks=("nero",)),
    "nero_battles": Row(
        battles,
        battles_table,
        ("task=nero", "task=nero task.turrets=12 task.turret_speed=1"),
        seeds=5,
        tasks=("nero_battle",),
    ),
    "adaptive_ghosts": Row(adaptive_ghosts, adaptive_ghosts_table, seeds=20, tasks=("pacman_ghosts",)),
}
