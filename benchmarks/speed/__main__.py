"""Every speed figure beside its peer, in one run on a quiet machine: `make bench`. Rewrites docs/performance.md."""

import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import metadata
from pathlib import Path

from benchmarks import docs
from benchmarks.learning.study import STUDY
from benchmarks.speed import headline
from benchmarks.speed.memory import long_run
from benchmarks.speed.phases import PHASES
from benchmarks.speed.timing import Figures
from neurogames.errors import unknown

Table = list[list[str]]
ROUNDS = 2
_PATIENCE = 300
_PEER_HEADINGS = ["Work", "Ours", "Peer", "Peer's", "Ratio", "Compiling, ours / peer", "Peak memory, ours / peer"]
TRAIN = ("neurogames.train", "task=pacman_ghosts")
_ONE_OPPONENT = "task=pacman_ghosts task.opponent=cost_based"


def measure(*arguments: str, until: Callable[[], bool] | None = None, **environment: str) -> tuple[str, Figures]:
    """Runs `python -m ARGUMENTS`, to its end or until something holds. Gives its output, time and memory."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        command = [sys.executable, "-m", *arguments]
        process = subprocess.Popen(command, cwd=docs.ROOT, env=os.environ | environment, stdout=output, stderr=errors)
        while until and not until() and time.perf_counter() - start < _PATIENCE:
            time.sleep(0.05)
        if until:
            process.kill()
            if not until():
                raise RuntimeError(f"{' '.join(arguments)} did not get far enough in {_PATIENCE} seconds.")
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode == 1:
            raise RuntimeError(errors.read())
        return output.read(), {
            "wall": seconds,
            "peak": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        }


def case(*arguments: object, **environment: str) -> Figures:
    output, figures = measure("benchmarks.speed.cases", *map(str, arguments), until=None, **environment)
    return json.loads(output) | figures


def _rate(figures: Figures) -> float:
    return (figures.get("steps") or 1) / figures["seconds"]


def best_of(*cases: Callable[[], Figures]) -> list[Figures]:
    """Each case's best round. The cases take turns, so that a busy spell of the machine hits them alike."""
    rounds = [[one() for one in cases] for _ in range(ROUNDS)]
    return [max(results, key=_rate) for results in zip(*rounds, strict=True)]


def _has_validated(run: Path, score: float) -> bool:
    file = run / "metrics.jsonl"
    whole_lines = file.read_text("utf-8").split("\n")[:-1] if file.exists() else []
    return bool(whole_lines) and json.loads(whole_lines[-1])["champion"] >= score


def commands(scratch: Path) -> Table:
    rows = [["Command", "Seconds", "Peak memory"]]
    for encoding in ("neat", "mlp"):
        cache = str(scratch / f"cache-{encoding}")
        train = *TRAIN, f"encoding={encoding}"
        _, cold = measure(*train, f"out={scratch / encoding}", XDG_CACHE_HOME=cache)
        name = f"`train task=pacman_ghosts encoding={encoding}`"
        rows.append(
            [f"{name}, empty cache, test and pictures included", f"{cold['wall']:.0f}", f"{cold['peak']:.0f} MB"]
        )
        for goal, score in {"to the end of its first generation": 0, "until it catches 90% in validation": 0.9}.items():
            again = scratch / f"{encoding}-to-{score}"
            _, warm = measure(*train, f"out={again}", until=partial(_has_validated, again, score), XDG_CACHE_HOME=cache)
            rows.append([f"The same again, {goal}", f"{warm['wall']:.1f}", ""])
    _, typo = measure("neurogames.train", "task=pacmn")
    return [*rows, ["`train task=pacmn`, to its error message", f"{typo['wall']:.2f}", ""]]


def phases(scratch: Path) -> Table:
    rows = [["Task", *(phase.capitalize() for phase in PHASES)]]
    for task in STUDY:
        settings = f"task={task}", f"out={scratch / task}"
        output, _ = measure("benchmarks.speed.phases", *settings, XDG_CACHE_HOME=str(scratch / f"cache-{task}"))
        rows.append([f"`{task}`", *(f"{seconds:.0f}" for seconds in json.loads(output).values())])
    return rows


def _row(work: str, peer_name: str, ours: Figures, peer: Figures) -> list[str]:
    def shown(figures: Figures) -> str:
        return f"{_rate(figures):,.0f} steps/s" if "steps" in figures else f"{figures['seconds'] * 1000:,.0f} ms"

    ratio = _rate(ours) / _rate(peer)
    costs = f"{ours['compile']:.1f} / {peer['compile']:.1f} s", f"{ours['peak']:.0f} / {peer['peak']:.0f} MB"
    return [work, shown(ours), peer_name, shown(peer), f"**{ratio:.{0 if ratio > 10 else 1}f}x**", *costs]


def peers(scratch: Path) -> Table:
    rows, default, classic = [_PEER_HEADINGS], scratch / "neat", scratch / "classic"
    measure(*TRAIN, "encoding=neat", "optimizer=neat", "plots=false", f"out={classic}")
    populations = {
        "the default run's last generation": (default, "last"),
        "classic NEAT's first generation": (classic, "first"),
        "classic NEAT's last generation": (classic, "last"),
    }
    for name, population in populations.items():
        sides = (partial(case, f"pacman_{side}", *population) for side in ("ours", "plain", "numba"))
        ours, plain, numba = best_of(*sides)
        work = f"Pac-Man rollouts, {name} ({ours['hidden']:.1f} hidden nodes)"
        rows += [_row(work, "plain Python and neat-python", ours, plain), _row(work, "Numba", ours, numba)]
    for shape in ((12, 4), (53, 5)):
        ours, stock = (case("genetics", name, *shape, 1000) for name in ("neat", "neat_stock"))
        rows.append(
            _row("NEAT genetics and decoding, 1,000 genomes, {} x {}".format(*shape), "neat-python", ours, stock)
        )
    methods = {"`mlp` 4-16-2": ("mlp", "open_es"), "`neat`": ("neat", "cma_neat"), "classic NEAT": ("neat", "neat")}
    *each, tuned, plain = best_of(
        *(partial(case, "cartpole_ours", *one) for one in methods.values()), *_evosax("cartpole")
    )
    for name, ours in zip(methods, each, strict=True):
        work = f"CartPole generation, 1,000 x 500 steps, {name}"
        rows.append(_row(work, "evosax and gymnax, 4-16-2", ours, max(tuned, plain, key=_rate)))
    wide, *peer = best_of(partial(case, "wide_ours"), *_evosax("breakout"))
    work = "MinAtar Breakout generation, 256 x `mlp` 400-64-3"
    return [*rows, _row(work, "evosax and gymnax", wide, max(peer, key=_rate))]


def _evosax(game: str) -> list[Callable[[], Figures]]:
    """The peer with our XLA options, and without."""
    return [partial(case, "evosax_peer", game), partial(case, "evosax_peer", game, PLAIN_XLA="1")]


def python_games() -> Table:
    rows = [_PEER_HEADINGS]
    ours = [("eval_genomes", "neat"), ("eval_genomes", "mlp"), ("fitness", "neat"), ("fitness", "neat", 2)]
    stock, stock_alone, shared, by_es, alone, on_two = best_of(
        *(partial(case, "flappy_stock", function) for function in ("eval_genomes", "fitness")),
        *(partial(case, "flappy_ours", *arguments) for arguments in ours),
    )
    on_two["steps"] = alone["steps"]  # It is the same run, whose frames the workers have counted.
    for work, figures, peer in (
        ("`eval_genomes` unchanged, `neat`", shared, stock),
        ("`eval_genomes` unchanged, `mlp` 3-8-1", by_es, stock),
        ("`fitness(network)`, `neat`", alone, stock_alone),
    ):
        rows.append(_row(f"Flappy Bird in plain Python: {work}", "neat-python", figures, peer))
    return [*rows, _row("The last on two cores", "ours on one", on_two, alone)]


def boards() -> Table:
    rows = [_PEER_HEADINGS]
    games = {"chess": ("pgx", "OpenSpiel"), "checkers": ("OpenSpiel",), "tictactoe": ("pgx",), "othello": ("pgx",)}
    for game, names in games.items():
        ours, *others = best_of(*(partial(case, f"random_{name.lower()}", game) for name in ("ours", *names)))
        for name, peer in zip(names, others, strict=True):
            if name == "pgx":
                plain = case("random_pgx", game, PLAIN_XLA="1")
                peer = max(peer, plain, key=_rate)
            rows.append(_row(f"`{game}`, random play", name, ours, peer))
    return rows


def turns() -> Table:
    ours, peer = best_of(partial(case, "pubeval_ours"), partial(case, "pubeval_openspiel"))
    return [_PEER_HEADINGS, _row("`backgammon`, `pubeval` against itself", "OpenSpiel", ours, peer)]


def twins() -> Table:
    rows = [_PEER_HEADINGS]
    for task in ("platformer", "racing", "space_battle", "space_battle_evolved"):
        ours, plain = best_of(partial(case, "action", "ours", task), partial(case, "action", "plain", task))
        rows.append(_row(f"`{task}` with `mlp` networks", "plain Python and NumPy", ours, plain))
    return rows


def searches() -> Table:
    rows = [["On all cores", "Seconds", "Positions searched a second"]]
    works = {
        ("checkers", 3): "a generation, 150 games at depth 4",
        ("chess", 1, "task.peers=1"): "a fifth of a generation, 20 games at depth 4 and 2 plies of captures",
    }
    for (game, *arguments), work in works.items():
        figures = case("paper_generations", game, *arguments)
        rate = figures["nodes"] / figures["seconds"]
        rows.append([f"`task={game} preset=paper`: {work}", f"{figures['seconds']:.1f}", f"{rate:,.0f}"])
    return rows


def scaling() -> Table:
    rows = [["Genomes, 12 x 4", "Genetics and decoding", "Memory allocated in a generation"]]
    for population in (1000, 3000, 10_000):
        figures = case("genetics", "neat", 12, 4, population)
        rows.append([f"{population:,}", f"{figures['seconds'] * 1000:.0f} ms", f"{figures['allocated']:.0f} MB"])
    return rows


def decisions() -> Table:
    games = {
        "space_battle": ("rhea", "rhga", "rhca", "olmcts", "monte_carlo"),
        "othello": ("uct",),
        "checkers": ("hughes",),
        "pendulum": ("evo_p", "t_holop"),
    }
    rows = [["Player", "Task", "Milliseconds"]]
    for task, players in games.items():
        rows += [[f"`{one}`", f"`{task}`", f"{1000 * case('decision', one, task)['seconds']:.1f}"] for one in players]
    return rows


def simulations() -> Table:
    ours, peer = _rate(case("simulations_ours")), _rate(case("simulations_openspiel"))
    return [
        ["Simulations a second", "OpenSpiel's", "Ratio"],
        [f"{ours:,.0f}", f"{peer:,.0f}", f"**{ours / peer:.0f}x**"],
    ]


def crowds() -> Table:
    sizes = 1000, 10_000, 100_000
    rows = [["Steps a second on one core", *(f"{games:,} games" for games in sizes), "Peak memory"]]
    for task in ("pacman_ghosts", "cartpole"):
        rates = case("crowd", task, *sizes)
        rows.append([f"`{task}`", *(f"{rates[str(games)]:,.0f}" for games in sizes), f"{rates['peak']:.0f} MB"])
    return rows


def cores(scratch: Path) -> Table:
    def sweep(workers: int, steps: str = "8e7") -> float:
        settings = f"{_ONE_OPPONENT} encoding=mlp seeds=2 random_search=false {steps=!s} {workers=}"
        out = f"out={tempfile.mkdtemp(dir=scratch)}"
        with _on_cores(workers):
            return measure("neurogames", "compare", *settings.split(), out)[1]["wall"]

    def gain(rate: Callable[[int], float]) -> tuple[float, float, str]:
        turns = [(rate(1), rate(2)) for _ in range(3)]
        one, two = map(statistics.harmonic_mean, zip(*turns, strict=True))
        ratios = [paired / alone for alone, paired in turns]
        return one, two, f"{two / one:.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"

    one, two, ratio = gain(lambda count: _rate(case("large_generation", count)))
    generation = ["A generation of 2,000 NEAT ghosts", f"{one:,.0f} steps/s", f"{two:,.0f} steps/s", ratio]
    sweep(2, "1e6")  # It fills the compilation cache.
    one, two, ratio = gain(lambda count: 1 / sweep(count))
    comparison = ["`compare`, two `mlp` runs of 80M steps", f"{1 / one:.0f} s", f"{1 / two:.0f} s", ratio]
    return [["Work", "One core", "Two cores", "Ratio (least to most)"], generation, comparison]


@contextmanager
def _on_cores(count: int) -> Iterator[None]:
    every = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(every)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, every)


def frames() -> Table:
    return json.loads(measure("benchmarks.speed.frames")[0])


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    packages = "jax", "neat-python", "evosax", "gymnax", "pgx", "open-spiel", "numba"
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in packages)
    return (
        f"Measured at commit {docs.commit()} on {model[1] if model else platform.processor()} with "
        f"{os.cpu_count()} cores and no GPU in use; Python {platform.python_version()}, {versions}."
    )


def main(names: list[str]) -> None:
    os.environ["JAX_PLATFORMS"] = "cpu"
    with tempfile.TemporaryDirectory() as scratch:
        groups: dict[str, dict[str, Callable[[], Table]]] = {
            "general": {
                "commands": lambda: commands(Path(scratch)),
                "peers": lambda: peers(Path(scratch)),
                "scaling": scaling,
            },
            "python": {"python_games": python_games},
            "phases": {"phases": lambda: phases(Path(scratch))},
            "board": {"boards": boards, "searches": searches},
            "backgammon": {"turns": turns},
            "action": {"twins": twins},
            "planning": {"decisions": decisions, "simulations": simulations},
            "scale": {"crowds": crowds, "cores": lambda: cores(Path(scratch))},
            "memory": {"long_run": long_run},
            "play": {"frames": frames},
        }
        for group in names or groups:
            if group not in groups:
                sys.exit(str(unknown("group", group, groups)))
            blocks = {f"{group}_machine": machine()}
            for name, table in groups[group].items():
                blocks[name] = docs.markdown_table(table())
                print(blocks[name], end="\n\n", flush=True)
            for name, markdown in blocks.items():
                docs.publish(name, markdown)
            headline.publish()


if __name__ == "__main__":
    main(sys.argv[1:])
