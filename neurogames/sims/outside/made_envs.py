"""What Gymnasium's and PettingZoo's games share: how an environment is made, known again and drawn."""

import inspect
import io
import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from PIL import Image

from neurogames.errors import Notice, UserError, quote
from neurogames.shapes import Bitmap, Scene
from neurogames.sims.contract import Seat
from neurogames.sims.outside import spaces
from neurogames.sims.outside.gymnasium_spaces import Codec
from neurogames.sims.python_env import SteppedEnv, global_generators_kept, seed_global_generators
from neurogames.user_code.errors import is_users_file, wrap_errors
from neurogames.user_code.fingerprints import Fingerprint
from neurogames.user_code.reach import BASIS, reach

_WORDS = {"true": True, "false": False, "none": None, "null": None}
_USUAL_PACE = 25.0
_LONGEST_SIDE = 600
"""Pixels. A report holds a few hundred pictures."""


@dataclass(frozen=True)
class Maker:
    """Makes the instances of one environment. `options` are arguments of `make`, each as `name=value`."""

    name: str
    make: Callable[..., Any] = field(compare=False)
    options: tuple[str, ...] = ()
    is_in_memory: bool = False  # as for a `PythonEnv`

    def __call__(self, **more: Any) -> Any:
        """The global generators are seeded alike each time, so that all instances are the same game."""
        arguments = more | dict(map(option, self.options))
        with wrap_errors(f"making {self.name}"), global_generators_kept():
            seed_global_generators(0)
            return self.make(**arguments)

    @contextmanager
    def sample(self) -> Iterator[Any]:
        """Yields an instance, and closes it afterwards."""
        env = self()
        try:
            yield env
        finally:
            with wrap_errors(f"closing {self.name}"):
                close(env)

    def takes_render_mode(self, env: Any) -> bool:
        """Returns whether `make` can be asked for an environment that draws arrays, given one that it has made."""
        parameters = inspect.signature(self.make).parameters
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
        modes = _metadata(env).get("render_modes")
        return ("render_mode" in parameters and not modes) or (
            (takes_any or "render_mode" in parameters) and "rgb_array" in (modes or ())
        )


def close(env: Any) -> None:
    """Closes an environment, if its class has a way to."""
    if hasattr(env, "close"):
        env.close()


def _metadata(env: Any) -> dict[str, Any]:
    return getattr(env, "metadata", None) or {}


@dataclass(frozen=True)
class Description:
    """What one instance shows of its kind."""

    codec: Codec = field(compare=False)
    seat: Seat
    own_code: list[Any] = field(compare=False)  # what the user wrote of it; empty for a library's
    takes_render_mode: bool
    steps_per_second: float

    @classmethod
    def of(cls, env: Any, maker: Maker, codec: Codec, own_code: list[Any]) -> "Description":
        pace = float(_metadata(env).get("render_fps") or _USUAL_PACE)
        return cls(codec, codec.seat, own_code, maker.takes_render_mode(env), pace)


def own_classes(env: Any) -> list[type]:
    """Returns the classes that the user wrote, of an environment and its wrappers."""
    layers = [env]
    while hasattr(inner := vars(layers[-1]).get("env"), "step") and hasattr(layers[-1], "unwrapped"):
        layers.append(inner)
    files = {type(layer): getattr(inspect.getmodule(type(layer)), "__file__", None) for layer in layers}
    return [kind for kind, file in files.items() if file is None or is_users_file(file)]


@dataclass(frozen=True)
class MadeEnv(SteppedEnv):
    maker: Maker
    description: Description
    max_steps: int

    version: ClassVar[int] = 1
    endings: ClassVar[tuple[str, ...]] = spaces.ENDINGS

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.maker.name

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return self.description.steps_per_second

    @property
    def is_in_memory(self) -> bool:
        return self.maker.is_in_memory

    def fingerprint(self) -> Fingerprint:
        own_code = self.description.own_code
        return {BASIS: reach(own_code, self.members_used).digests} if own_code else {}

    @property
    def members_used(self) -> tuple[str, ...]:
        """The attributes of the user's classes that are used from outside, besides those that override a library's."""
        return ()

    def instance(self, draws: bool) -> Any:
        return self.maker(render_mode="rgb_array") if draws and self.description.takes_render_mode else self.maker()


class Camera:
    """Takes an environment's pictures. One that fails to give a picture is not asked again."""

    def __init__(self, env: Any, name: str) -> None:
        self._env, self._name, self._works = env, name, hasattr(env, "render")

    def picture(self) -> Scene | None:
        scene = self._rendered() if self._works else None
        self._works = scene is not None
        return scene

    def _rendered(self) -> Scene | None:
        try:
            with wrap_errors(f"drawing {self._name}"), warnings.catch_warnings(action="ignore"):
                frame = self._env.render()
                return _scene_of(frame) if isinstance(frame, np.ndarray) else None
        except UserError as error:
            if not isinstance(error.__cause__, NotImplementedError):
                warnings.warn(f"{error} Its features are drawn instead.", Notice, stacklevel=2)
            return None


def _scene_of(frame: np.ndarray) -> Scene:
    """Returns a picture of pixels [rows, columns, 3], from 0 to 255."""
    image, png = Image.fromarray(frame.astype(np.uint8)).convert("RGB"), io.BytesIO()
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(png, "PNG", compress_level=3)
    return Scene(*image.size, "#000000", (Bitmap(0, 0, *image.size, png.getvalue()),))


def option(text: str) -> tuple[str, Any]:
    """Returns an argument for making an environment, from `name=value`."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and name.isidentifier()):
        raise UserError(f"task.options holds {quote(text)}, which is not name=value.")
    if name == "max_episode_steps":
        raise UserError(f"the time limit is a setting of its own: write task.max_steps={value}, not {name}.")
    if value.lower() in _WORDS:
        return name, _WORDS[value.lower()]
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
