"""Runs the learning figures of the docs: `make reproduce`, or `make reproduce ROWS="xor pacman"`.

Each row keeps a result file. Without names, a row is run again only if its behaviour has changed: its resolved
settings, its rules version, or what a few generations of it compute. A row that is named is always run.
"""

import json
import os
import sys

import jax

import neurogames
from benchmarks import docs, every_task, reproductions
from benchmarks.reproductions import RESULTS
from benchmarks.rows import ROWS
from benchmarks.running import behaviour
from neurogames.errors import unknown

ALL_ROWS = ROWS | every_task.ROWS


def reproduce(name: str, always: bool) -> None:
    row, file = ALL_ROWS[name], RESULTS / f"{name}.json"
    if row.needs and not os.environ.get(row.needs):
        print(f"{name} is left as it is, since it needs {row.needs}=FOLDER", flush=True)
        return
    commit = docs.commit()
    fingerprint, versions = behaviour(row)
    if not always and file.exists() and json.loads(file.read_text("utf-8"))["behaviour"] == fingerprint:
        print(f"{name} is current", flush=True)
    else:
        result = {
            "command": f"make reproduce ROWS={name}" + (f" {row.needs}=FOLDER" if row.needs else ""),
            "runs": [
                f"neurogames train {run}" + f" seed=0..{row.seeds - 1}" * ("seed=" not in run) for run in row.runs
            ],
            "commit": commit,
            "rules_version": versions,
            "behaviour": fingerprint,
            "figures": row.table(row),
        }
        RESULTS.mkdir(exist_ok=True)
        file.write_text(json.dumps(result, indent=1) + "\n", "utf-8")
        print(name, rendered(name), sep="\n", end="\n\n", flush=True)
    docs.publish(name, rendered(name))
    jax.clear_caches()  # Compiled programs take memory maps, and those of all rows are more than a process may have.


def rendered(name: str) -> str:
    """A row's table, then the sentences that came with it and its command."""
    result = json.loads((RESULTS / f"{name}.json").read_text("utf-8"))
    table = [line for line in result["figures"] if len(line) > 1]
    sentences = [line[0] for line in result["figures"] if len(line) == 1]
    return f"{docs.markdown_table(table)}\n\n{' '.join([*sentences, 'Command:'])} `{result['command']}`"


def main(names: list[str]) -> None:
    for name in names:
        if name not in ALL_ROWS:
            sys.exit(str(unknown("row", name, ALL_ROWS)))
    neurogames.configure()
    for name in names or ALL_ROWS:
        reproduce(name, always=bool(names))
    reproductions.publish()
    every_task.publish()


if __name__ == "__main__":
    main(sys.argv[1:])
