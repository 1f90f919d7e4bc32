"""neurogames play [PLAYER] [PLAYER] [task=TASK] [seat=SIDE] [task.FIELD=VALUE ...]

Opens a page on this machine where you play any seat against the PLAYER, or watch two. The PLAYER `champion` is the
one that comes with the task. With no arguments, it opens a gallery of the games. Ctrl-C ends it.

neurogames play rtneat [init=RUN] [out=DIR] trains nero's robots while you move the sliders. It takes the settings of
`train`, and Ctrl-C keeps the team as a run."""

from pathlib import Path
from typing import Any

from neurogames.api.play.command import DRILL, PlaySettings, drill, play
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, Result, again, say, terminated_as_by_ctrl_c
from neurogames.cli.display import beside_observer
from neurogames.errors import unknown
from neurogames.experiment.observer import Observer


def usage() -> str:
    return tables.with_settings(__doc__, PlaySettings())


@terminated_as_by_ctrl_c()
def run(arguments: Arguments) -> Result:
    settings: dict[str, Any] = arguments.settings
    if "announce" in settings:
        raise unknown("setting", "announce", ("task", *vars(PlaySettings())))
    if [word.lower() for word in arguments.words] == [DRILL]:
        return _drill(arguments)
    tally = play(*arguments.words, announce=lambda url: say(f"Play at {url} (Ctrl-C ends it)"), **settings)
    if tally is None:
        return Result("", None)
    wins = ", ".join(f"{side} {count}" for side, count in zip(tally["sides"], tally["wins"], strict=True))
    return Result(f"Wins: {wins}. Draws: {tally['draws']}.", tally)


def _drill(arguments: Arguments) -> Result:
    class Reassuring(Observer):
        def started(self, path: Path) -> None:
            say(f"The team is saved in {path}, and is now tested. If that is cut short:")
            say(f"  neurogames train {again(path, arguments)}")

    def announce(url: str) -> None:
        say(f"Train at {url} (Ctrl-C tests the team and keeps it)")

    kept = drill(announce=announce, observer=Reassuring(), **beside_observer(arguments.settings))
    return Result(f"The team is in {kept.path}", kept.summary) if kept else Result("Nothing was trained.", None)
