"""Runs the learning figures of the docs: `make reproduce`, or `make reproduce ROWS="xor pacman"`.

A row that is named is always run. Without names, only the rows that have no result for today's rules are run.
"""

import os
import sys

import jax

import neurogames
from benchmarks import docs
from benchmarks.learning import every_task, reproductions, strength, tables
from benchmarks.learning.row import is_current, measure_and_store, stored
from benchmarks.learning.rows import ROWS
from neurogames.errors import unknown

ALL_ROWS = ROWS | every_task.ROWS | strength.ROWS


def reproduce(name: str) -> None:
    row = ALL_ROWS[name]
    if row.needs and not os.environ.get(row.needs):
        print(f"{name} is left as it is, since it needs {row.needs}=FOLDER", flush=True)
        return
    measure_and_store(name, row)
    print(name, rendered(name), sep="\n", end="\n\n", flush=True)
    docs.publish(name, rendered(name))
    jax.clear_caches()  # Compiled programs take memory maps, and those of all rows are more than a process may have.


def rendered(name: str) -> str:
    if not is_current(name, ALL_ROWS[name]):
        return f"Not measured with today's defaults. Command: `make reproduce ROWS={name}`"
    result = stored(name)
    return tables.markdown(ALL_ROWS[name].table(result["figures"]), result["command"])


def main(names: list[str]) -> None:
    for name in names:
        if name not in ALL_ROWS:
            sys.exit(str(unknown("row", name, ALL_ROWS)))
    neurogames.configure()
    for name in names or ALL_ROWS:
        if names or not is_current(name, ALL_ROWS[name]):
            reproduce(name)
        else:
            print(f"{name} has a result for today's rules", flush=True)
            docs.publish(name, rendered(name))
    reproductions.publish()
    every_task.publish()
    strength.publish()


if __name__ == "__main__":
    main(sys.argv[1:])
