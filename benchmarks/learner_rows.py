"""The figures of backgammon and roshambo, and of the learners that evolution is measured against."""

from functools import partial
from typing import Any

import neurogames
from benchmarks.board_rows import baselines_line, headings, matches, run_line
from benchmarks.docs import ROOT
from benchmarks.running import Row, Table, comparison, trained
from neurogames.encodings.matchboxes import BeadTable
from neurogames.viz.beads import draw_beads
from neurogames.viz.render import to_png

_PROBE = "generations=1 population=4 task.validation_episodes=2 task.test_episodes=2"
_EQUAL_STEPS = "task=backgammon steps=1e7"
_MENACE = "task=tictactoe optimizer=menace task.test_opponent=perfect"
_SCHEMES = (
    "preset=paper",
    "optimizer.rewards=michie",
    "optimizer.rewards=michie task.opponent=perfect",
    "preset=default",
)
_OTHELLO = "task=othello optimizer=alphazero task.test_opponent=uct:simulations=100"
_GO = "task=pgx:go_9x9 optimizer=alphazero preset=quick population=16 steps=4e4"


def _interval(result: dict[str, Any]) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(result["score"], *result["ci95"])


def stakes(row: Row) -> Table:
    lines = [headings("Points a game", "Steps")]
    for settings in row.runs:
        for summary in row.summaries(settings):
            lines.append(
                run_line(settings, summary, f"{summary['metrics']['points']:+.2f}", f"{summary['steps'] / 1e6:.0f}M")
            )
    return [*lines, baselines_line(summary)]


def lookahead(row: Row) -> Table:
    lines = [["Player", "Games", "Score against `pubeval` (95% interval)"]]
    players = {
        "champion": 4000,
        "expectiminimax": 1000,
        "rollouts:games=30": 200,
    }
    for player, games in players.items():
        result = neurogames.evaluate(player, task="backgammon", episodes=games)
        lines.append([f"`{player}`", f"{games:,}", _interval(result)])
    return lines


def beads(row: Row) -> Table:
    """The last run also gives the docs their picture."""
    lines = [["Settings", "Training games", "Lost of 1,000 to `perfect`, seeds 0 to 2"]]
    for settings in row.runs:
        lost = []
        for seed in range(row.seeds):
            run = trained(settings, seed=seed)
            assert run.summary is not None and isinstance(run.encoding, BeadTable)
            lost.append(str(round(1000 * run.summary["metrics"]["losses"])))
            games, picture = run.summary["evaluations"], draw_beads(run.encoding, run.champion, "MENACE")
        lines.append([f"`{settings.removeprefix(_MENACE).strip()}`", f"{games:,}", ", ".join(lost)])
    (ROOT / "docs" / "images" / "beads.png").write_bytes(to_png(picture, 1))
    return lines


def guides(row: Row) -> Table:
    lines = [["Task", *headings("Against", "Won / drawn / lost")]]
    for settings in row.runs:
        for summary in row.summaries(settings):
            counts = (round(summary["metrics"][key] * summary["episodes"]) for key in ("wins", "draws", "losses"))
            shown = " ".join(word for word in settings.split() if not word.startswith(("optimizer=", "task.test_opp")))
            cells = f"`{summary['test_opponents'][0]}`", " / ".join(map(str, counts))
            lines.append([f"`{summary['task']}`", *run_line(shown, summary, *cells)])
    return lines


def exploitation(row: Row) -> Table:
    opponents = (
        "cycle",
        "cycle:pattern=rrpsp",
        "copycat",
        "copycat:shift=1",
        "biased",
        "opponent_model:levels=1",
        "random",
    )
    players = "random", "champion", "opponent_model:levels=1", "opponent_model"
    lines = [["Rounds won / lost against", *(f"`{player}`" for player in players)]]
    for opponent in opponents:
        shares = (neurogames.evaluate(player, task="roshambo", opponent=opponent)["metrics"] for player in players)
        lines.append([f"`{opponent}`", *("{won:.1%} / {lost:.1%}".format(**one) for one in shares)])
    return lines


def _backgammon(*settings: str) -> Row:
    return Row(stakes, tuple(f"task=backgammon {one}" for one in settings), 1, _PROBE)


ROWS = {
    "backgammon_es": _backgammon("preset=default", "preset=best"),
    "backgammon_td": _backgammon("optimizer=td preset=default", "optimizer=td preset=best"),
    "backgammon_paper": _backgammon("preset=paper", "preset=paper optimizer.bar=adaptive"),
    "backgammon_search": Row(
        lookahead,
        sources=("players/search/expectiminimax.py", "players/planning/rollouts.py", "champions/backgammon/*"),
    ),
    "es_neat_td": Row(
        partial(
            comparison,
            "es_neat_td",
            f"{_EQUAL_STEPS} methods=mlp/sep_cma_es,neat,mlp/td target=0.56 random_search=false",
        ),
        tuple(f"{_EQUAL_STEPS} {method}" for method in ("encoding=mlp", "encoding=neat", "optimizer=td")),
        5,
        _PROBE.replace("population=4", "population=16"),
    ),
    "td_leaf": Row(
        matches,
        ("task=chess optimizer=td_leaf generations=1 optimizer.rate=1e-9", "task=chess optimizer=td_leaf"),
        1,
        f"{_PROBE} optimizer.updates=1",
    ),
    "menace": Row(
        beads,
        tuple(f"{_MENACE} {one}" for one in _SCHEMES),
        probe=_PROBE,
    ),
    "alphazero": Row(
        guides,
        (
            "task=tictactoe optimizer=alphazero preset=default task.test_opponent=perfect",
            f"{_OTHELLO} preset=best",
            _GO,
        ),
        1,
        _PROBE,
    ),
    "roshambo": Row(
        exploitation,
        sources=("players/scripted/roshambo.py", "players/scripted/opponent_model.py", "champions/roshambo/*"),
    ),
}
