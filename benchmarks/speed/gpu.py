"""Checks a GPU's games against the CPU's, and times them: `make gpu`, or `make gpu ROWS="cartpole_mlp chess"`.

Each row compiles in a process of its own, all at once. Then they are timed one after another. With `--rehearse` a few
games are played on whatever device there is, and nothing is stored.
"""

import json
import multiprocessing
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import neurogames
from benchmarks import docs
from benchmarks.speed.gpu_rows import ROWS, Row, against_the_cpu
from benchmarks.speed.timing import rated
from neurogames.errors import unknown
from neurogames.runtime.xla import device_name

RESULT = Path(__file__).with_suffix(".json")
SIZES, REHEARSAL_SIZES = (1000, 10_000, 100_000, 1_000_000), (20, 40)
COMMAND = "task=pacman_ghosts", "encoding=neat"
_COMMAND_SECONDS, _COMPILING_SECONDS, _ROWS_SECONDS = 90, 220, 380
"""The first and the last add up to under 8 minutes."""
_SECONDS_FOR_A_ROW = 4
"""A row that has been timed for so long leaves out its larger sizes."""
_MOST_DRIFT = 0.05
"""Rounding sends some games another way, but should not change their mean length by this share."""


def _measure(name: str, sizes: tuple[int, ...], all_compiled: Any, turn: Any, results: Any) -> None:
    import jax

    from neurogames.arena import AcceleratorExecutor, using

    neurogames.configure(devices=1)
    row, deadline = ROWS[name], time.monotonic() + _COMPILING_SECONDS
    figures: dict[str, Any] = {"rates": [], "device": device_name(), "jax": jax.__version__}
    works, on_one_core = [], None
    with using(AcceleratorExecutor()):
        try:
            if row.games:
                figures["check"], on_one_core = against_the_cpu(row.games(sizes[0]))
            for games in sizes:
                if time.monotonic() < deadline:
                    work = row.work(games)
                    print(f"{name}: {games:,} games have {work():,} steps", flush=True)
                    works.append(work)
        finally:
            with suppress(threading.BrokenBarrierError):
                all_compiled.wait(max(deadline - time.monotonic(), 0))
            with turn:
                figures["cpu_rate"], start = on_one_core and _rate(on_one_core), time.monotonic()
                for work in works:
                    if time.monotonic() - start < _SECONDS_FOR_A_ROW:
                        figures["rates"].append(_rate(work))
                results.put((name, figures))


def _rate(work: Any) -> int:
    figures = rated(work, 1)
    return round(figures["steps"] / figures["seconds"])


def measured(names: list[str], sizes: tuple[int, ...]) -> dict[str, Any]:
    context, deadline = multiprocessing.get_context("spawn"), time.monotonic() + _ROWS_SECONDS
    results = context.SimpleQueue()
    shared = context.Barrier(len(names)), context.Lock(), results
    processes = [context.Process(target=_measure, args=(name, sizes, *shared)) for name in names]
    for process in processes:
        process.start()
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
    rows = {}
    while not results.empty():
        name, figures = results.get()
        rows[name] = figures
    return rows


def command_seconds(*more: str) -> float | None:
    """Times the README's first command, with its test and its pictures. None if it fails or takes too long."""
    with tempfile.TemporaryDirectory() as folder:
        command, start = [sys.executable, "-m", "neurogames.train", *COMMAND, *more, f"out={folder}"], time.monotonic()
        try:
            subprocess.run(command, cwd=docs.ROOT, timeout=_COMMAND_SECONDS, check=True)
        except subprocess.SubprocessError as error:
            print(error, flush=True)
            return None
        return time.monotonic() - start


def _millions(rate: int | None) -> str:
    return "" if rate is None else f"{rate / 1e6:,.{0 if rate >= 1e7 else 2}f}"


def _line(row: Row, figures: dict[str, Any], sizes: tuple[int, ...]) -> list[str]:
    rates = [*map(_millions, figures["rates"]), *["not timed"] * (len(sizes) - len(figures["rates"]))]
    alike = f"{figures['check']['alike']:.1%}" if "check" in figures else ""
    return [row.title, _millions(figures["cpu_rate"]), *rates, alike]


def rendered(stored: dict[str, Any], sizes: tuple[int, ...]) -> str:
    rows = stored["rows"]
    lines = [["Millions of steps a second", "One CPU core", *(f"{games:,} games" for games in sizes), "As on the CPU"]]
    lines += [_line(ROWS[name], rows[name], sizes) for name in ROWS if name in rows]
    machines = " and ".join(sorted({f"{row['device']} with jax {row['jax']}" for row in rows.values()}))
    seconds = stored.get("command_seconds")
    command = f" `train {' '.join(COMMAND)}` took {seconds:.0f} s." if seconds else ""
    return f"{docs.markdown_table(lines)}\n\nMeasured on {machines}.{command} Command: `make gpu`"


def faults(names: list[str], rows: dict[str, Any]) -> list[str]:
    found = [f"{name} was not timed" for name in names if not rows.get(name, {}).get("rates")]
    drifts = {name: figures["check"]["drift"] for name, figures in rows.items() if "check" in figures}
    return found + [
        f"{name} differs from the CPU by {drift:.0%}" for name, drift in drifts.items() if drift > _MOST_DRIFT
    ]


def main(words: list[str]) -> None:
    import jax

    is_rehearsal, names = "--rehearse" in words, [word for word in words if word != "--rehearse"]
    for name in set(names) - ROWS.keys():
        sys.exit(str(unknown("row", name, ROWS)))
    neurogames.configure()
    if jax.default_backend() == "cpu" and not is_rehearsal:
        sys.exit("JAX sees no GPU. To try the benchmark without one: make gpu ROWS=--rehearse")
    sizes = REHEARSAL_SIZES if is_rehearsal else SIZES
    is_an_update = names and RESULT.exists() and not is_rehearsal
    stored = json.loads(RESULT.read_text("utf-8")) if is_an_update else {"rows": {}}
    if not names:
        stored["command_seconds"] = command_seconds(*(["preset=quick"] if is_rehearsal else []))
    rows = measured(names or list(ROWS), sizes)
    stored["rows"] |= rows
    print(rendered(stored, sizes))
    if rows and not is_rehearsal:
        RESULT.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
        docs.publish("gpu", rendered(stored, sizes))
    found = faults(names or list(ROWS), rows)
    if not names and stored["command_seconds"] is None:
        found.append("the README's command did not finish")
    if found:
        sys.exit("; ".join(found))


if __name__ == "__main__":
    main(sys.argv[1:])
