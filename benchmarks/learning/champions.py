"""Makes the champions that come with the package: `python -m benchmarks.learning.champions [TASK | RUN ...]`.

A task is trained anew. A run folder is shipped as it is. Either way the docs' table is measured again.
"""

import shutil
import sys

import neurogames
from benchmarks.learning.reproduce import reproduce
from benchmarks.learning.running import train
from neurogames.experiment.pretrained import HOME
from neurogames.experiment.run import Run
from neurogames.registry import TASKS

BEST = (
    *("pacman_ghosts", "pacman", "tictactoe", "othello", "backgammon", "platformer", "racing", "racing_overtake"),
    *("space_battle", "space_battle_evolved", "tactics", "skirmish", "nero_battle", "checkers", "chess"),
)
"""The others are default runs."""


def train_and_ship(task: str) -> None:
    more = {"task.driver": "champion"} if "overtake" in task else {}
    more |= {"optimizer": "td"} if task in ("backgammon", "othello") else {}
    ship(train(f"task={task}", preset="best" if task in BEST else "default", **more))


def ship(run: Run) -> None:
    folder = HOME / run.config.task.name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in (run.folder.config, run.folder.champion):
        shutil.copyfile(file, folder / file.name)
    if (run.path / "opponents").exists():
        shutil.copytree(run.path / "opponents", folder / "opponents")


def main(names: list[str]) -> None:
    neurogames.configure()
    for name in names:
        if name in TASKS:
            train_and_ship(name)
        else:
            ship(neurogames.load(name))
    reproduce("champions")


if __name__ == "__main__":
    main(sys.argv[1:])
