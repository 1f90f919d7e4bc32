"""Steps a second on a GPU: `python -m benchmarks.speed.gpu [ROW ...]`, with the `cuda` and `bench` extras.

Each row compiles in a process of its own, all at once. Then they are timed one after another.
"""

import json
import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import neurogames
from benchmarks import docs
from benchmarks.speed import crowds
from benchmarks.speed.timing import rated
from neurogames.runtime.xla import device_name

RESULT = Path(__file__).with_suffix(".json")
SIZES = 1000, 10_000, 100_000
_PGX_STEPS = {"chess": 20, "othello": 120, "tictactoe": 200}
ROWS: dict[str, tuple[str, Callable[[int], crowds.Work]]] = {
    **{
        task: (f"`{task}`, networks", partial(crowds.networks, task))
        for task in ("pacman_ghosts", "cartpole", "platformer", "racing", "space_battle")
    },
    **{
        game: (f"`{game}`, random play", partial(crowds.random_play, game))
        for game in ("tictactoe", "checkers", "chess", "othello")
    },
    **{
        f"pgx_{game}": (f"pgx's `{game}`, random play", partial(crowds.pgx_random_play, game, steps=steps))
        for game, steps in _PGX_STEPS.items()
    },
}


def _measure(name: str, all_compiled: Any, turn: Any, results: Any) -> None:
    import jax

    neurogames.configure()
    works: list[crowds.Work] = []
    try:
        if jax.default_backend() == "cpu":
            sys.exit("JAX sees no GPU.")
        for games in SIZES:
            work, start = ROWS[name][1](games), time.perf_counter()
            steps = work()
            print(f"{name}, {games:,} games: {steps:,} steps, {time.perf_counter() - start:.0f} s at first", flush=True)
            works.append(work)
    finally:
        all_compiled.wait()
        with turn:
            rates = [round(one["steps"] / one["seconds"]) for one in (rated(work, 2) for work in works)]
            print(name, rates, flush=True)
            results.put((name, {"rates": rates, "device": device_name(), "jax": jax.__version__}))


def measured(names: list[str]) -> dict[str, Any]:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    context = multiprocessing.get_context("spawn")
    shared = context.Barrier(len(names)), context.Lock(), context.Queue()
    processes = [context.Process(target=_measure, args=(name, *shared)) for name in names]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return {name: row for name, row in (shared[2].get() for _ in range(shared[2].qsize())) if row["rates"]}


def rendered() -> str:
    stored = json.loads(RESULT.read_text("utf-8"))
    lines = [["Millions of steps a second", *(f"{games:,} games" for games in SIZES)]]
    for name in filter(stored.__contains__, ROWS):
        rates = [f"{rate / 1e6:,.{0 if rate >= 1e7 else 1}f}" for rate in stored[name]["rates"]]
        lines.append([ROWS[name][0], *rates, *["failed"] * (len(SIZES) - len(rates))])
    machines = " and ".join(sorted({f"one {row['device']} with jax {row['jax']}" for row in stored.values()}))
    return f"{docs.markdown_table(lines)}\n\nMeasured on {machines}. Command: `python -m benchmarks.speed.gpu`"


def main(names: list[str]) -> None:
    stored = json.loads(RESULT.read_text("utf-8")) if names and RESULT.exists() else {}
    if not (rows := measured(names or list(ROWS))):
        sys.exit("Nothing was measured.")
    RESULT.write_text(json.dumps(stored | rows, indent=1) + "\n", "utf-8")
    docs.publish("gpu", rendered())
    print(rendered())


if __name__ == "__main__":
    main(sys.argv[1:])
