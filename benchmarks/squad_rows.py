"""The figures of the systems that evolve while the game is played: rtNEAT, adaptive ghosts and the portfolios."""

import itertools
import time
from typing import Any

import numpy as np
from scipy import stats

import neurogames
from benchmarks import docs
from benchmarks.running import SHORT_PROBE, Row, Table, scored, trained
from neurogames.arena import play
from neurogames.arena.series import play_series
from neurogames.config.resolve import resolve
from neurogames.experiment.build import Experiment
from neurogames.experiment.eval_task import task_from
from neurogames.experiment.players import make_player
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


def _interval(values: np.ndarray) -> np.ndarray:
    """Student's, at 95%, for the mean over seeds."""
    reach = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return np.array([values.mean(axis=0) - reach, values.mean(axis=0) + reach])


def _mean(values: np.ndarray, digits: int = 3) -> str:
    return scored({"score": values.mean(), "ci95": _interval(values)}, digits)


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


def portfolios(row: Row) -> Table:
    pairs = [*(("pgs", script) for script in SCRIPTS), ("poe", "pgs"), ("uct", "pgs")]
    lines = [["Player", "Against", *(f"{units} a side, {games} games" for units, games in SKIRMISH_GAMES.items())]]
    for player, opponent in pairs:
        results = (
            neurogames.evaluate(player, task={"name": "skirmish", "units": units}, opponent=opponent, episodes=games)
            for units, games in SKIRMISH_GAMES.items()
        )
        lines.append([f"`{player}`", f"`{opponent}`", *(scored(result, 2) for result in results)])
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


def drills(row: Row) -> Table:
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
    lines = [["Seconds of game time", "`approach_enemy`", "Distance from the turret (95% interval)", "Range of seeds"]]
    for end in (LOOK_SECONDS, DRILL_SECONDS, 2 * DRILL_SECONDS):
        means = np.array(runs)[:, end - LOOK_SECONDS : end].mean(axis=1)
        slider, spread = "1" if end <= DRILL_SECONDS else "-1", f"{means.min():.0f} to {means.max():.0f}"
        lines.append([f"{end - LOOK_SECONDS} to {end}", slider, _mean(means, 0), spread])
    speed = f"{np.median(speeds):,.0f} ticks a second, {np.median(speeds) / TICKS_PER_SECOND:.0f} times real time"
    return [*lines, [f"Seeds 0 to {row.seeds - 1}. With its genetics, one core plays {speed}."]]


def battles(row: Row) -> Table:
    rivals = "untrained", "hunter"
    lines = [["Team", "Seed", *(f"Against `{rival}`: wins of 100 (lead)" for rival in rivals)]]

    def add(name: str, seed: str, player: Any) -> None:
        results = (neurogames.evaluate(player, task="nero_battle", opponent=one, episodes=100) for one in rivals)
        cells = (f"{100 * result['metrics']['wins']:.0f} ({result['metrics']['lead']:+.2f})" for result in results)
        lines.append([f"`{name}`", seed, *cells])

    for name in ("untrained", "random", "hunter"):
        add(name, "", name)
    for settings, seed in itertools.product(row.runs, range(row.seeds)):
        run = trained(settings, seed=seed)
        add(settings, str(seed), run)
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


def adaptive_ghosts(row: Row) -> Table:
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
    lines = [["Games", "Against", "Control", *(f"`rule={rule}`: gain (95% interval)" for rule in RULES)]]
    for (number, bot), look in list(itertools.product(enumerate(BOTS), (0, -1)))[1:]:
        gains = (_mean((both[..., 0] - both[..., 1])[:, number, look]) for both in by_rule.values())
        games = number * GAMES_A_BOT + looks[look]
        lines.append([str(games), f"`{bot}`", f"{control[:, number, look].mean():.3f}", *gains])
    return lines


_NERO = "sims/nero/*.py", "training/learners/rtneat.py", "optimizers/neat/steady.py", "arena/drill.py"
_GHOSTS = (
    "players/scripted/adaptive.py",
    "players/scripted/likeness.py",
    "sims/pacman/*.py",
    "champions/pacman_ghosts/*.npz",
)
ROWS = {
    "portfolios": Row(
        portfolios, sources=("players/planning/portfolio*.py", "players/scripted/skirmish.py", "sims/skirmish/*.py")
    ),
    "nero_drill": Row(drills, seeds=10, sources=_NERO),
    "nero_battles": Row(
        battles,
        ("task=nero", "task=nero task.turrets=12 task.turret_speed=1"),
        5,
        SHORT_PROBE,
        ("players/scripted/nero.py",),
    ),
    "adaptive_ghosts": Row(adaptive_ghosts, seeds=20, sources=_GHOSTS),
}
