"""Draws the gallery's picture of each game: `python -m benchmarks.learning.gallery [TASK ...]`."""

import sys
from contextlib import closing

import neurogames
from benchmarks.docs import ROOT
from neurogames.arena import begin
from neurogames.experiment import eval_task, pretrained
from neurogames.experiment.players import make_contestant
from neurogames.keys import Stream, stream_key
from neurogames.viz.render import to_image

FOLDER = ROOT / "neurogames" / "viz" / "assets" / "games"
_WIDTH, _HEIGHT = 440, 260
_MOST_STEPS = 120


def draw(name: str) -> None:
    """Shows the shipped champion's first test game, half way through the steps that are played here."""
    task = eval_task.task_from(eval_task.with_own_task({"task": name}, [pretrained.NAME]))
    agent = make_contestant(str(pretrained.HOME / name), task.sim, task.seat_index, task.test.search)
    with closing(begin(task.test.match, agent, stream_key(0, Stream.TEST), 0)) as game:
        scenes = [game.scene()]
        while game.is_running and len(scenes) < _MOST_STEPS:
            game.turn()
            scenes.append(game.scene())
    scene = scenes[len(scenes) // 2]
    to_image(scene, min(_WIDTH / scene.width, _HEIGHT / scene.height)).save(FOLDER / f"{name}.webp", quality=80)


if __name__ == "__main__":
    neurogames.configure()
    FOLDER.mkdir(exist_ok=True)
    for task_name in sys.argv[1:] or sorted(folder.name for folder in pretrained.HOME.iterdir()):
        draw(task_name)
