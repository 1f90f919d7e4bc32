"""How smoothly the play page runs in headless Chromium: `python -m benchmarks.speed.frames` prints a table as JSON."""

import json

import neurogames
from neurogames.api.play.command import serving
from neurogames.experiment.eval_task import task_from
from tests.browser import opened

TASKS = ("pacman_ghosts", "platformer", "racing", "space_battle_evolved")
_COUNT = """async () => {
  const step = () => Number(frame.position.split(".")[1]);
  const [usual, first, start] = [show, step(), performance.now()];
  let pictures = 0;
  show = (...given) => (pictures++, usual(...given));
  while (!frame.isOver && performance.now() < start + 5000) await new Promise((wake) => setTimeout(wake, 10));
  const seconds = (performance.now() - start) / 1000;
  return [pictures / seconds, (step() - first) / seconds];
}"""


def line(task: str) -> list[str]:
    with serving("champion", task=task, seat="watch", browser=False) as (server, _), opened(server.url) as page:
        page.wait_for_function("() => frame && Number(frame.position.split('.')[1]) > 5")
        pictures, steps = page.evaluate(_COUNT)
    return [f"`{task}`", f"{pictures:.1f}", f"{steps:.1f}", f"{task_from({'task': task}).sim.steps_per_second:g}"]


if __name__ == "__main__":
    neurogames.configure()
    print(json.dumps([["Task", "Frames a second", "Steps a second", "The game's own pace"], *map(line, TASKS)]))
