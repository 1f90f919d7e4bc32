"""The page of all games, from which any shipped champion can be played or watched."""

import base64
from collections.abc import Callable
from importlib import resources
from typing import Any

from neurogames.api.play.session import PlaySession
from neurogames.experiment import pretrained
from neurogames.registry import TASKS
from neurogames.types import Json
from neurogames.viz.server import Refused

TITLE = "Pick a game"


def _card(task: str) -> Json:
    picture = (resources.files("neurogames.viz") / "assets" / "games" / f"{task}.webp").read_bytes()
    about = (TASKS.load(task).__doc__ or "").partition("\n")[0]
    return {"task": task, "about": about, "picture": f"data:image/webp;base64,{base64.b64encode(picture).decode()}"}


class Gallery:
    """While a game is open, it passes everything on to that. `open_game(task, watch)` seats the task's champion."""

    def __init__(self, open_game: Callable[[str, bool], PlaySession]) -> None:
        self._open_game = open_game
        self._tasks = [task for task in TASKS.names() if (pretrained.HOME / task).is_dir()]
        self._session: PlaySession | None = None
        self._title = TITLE

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session, self._title = None, TITLE

    def tally(self) -> Json | None:
        return self._session.tally() if self._session else None

    def receive(self, message: Any) -> None:
        match message:
            case {"type": "open", "task": str(task), "watch": bool(watch)} if task in self._tasks:
                self.close()
                self._session, self._title = self._open_game(task, watch), f"{task}: {pretrained.NAME}"
            case {"type": "gallery"}:
                self.close()
            case _ if self._session:
                self._session.receive(message)
            case _:
                raise Refused("That message means nothing here.")

    def setup(self) -> Json:
        if self._session:
            return self._session.setup() | {"title": self._title, "hasGallery": True}
        return {"title": self._title, "gallery": list(map(_card, self._tasks))}

    def frame(self) -> Json | None:
        return self._session.frame() if self._session else None

    def seconds_to_step(self) -> float | None:
        return self._session.seconds_to_step() if self._session else None

    def step(self) -> None:
        if self._session:
            self._session.step()

    def leave(self) -> None:
        if self._session:
            self._session.leave()
