"""A game with the champion's network lit beside it."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from neurogames.shapes import Circle, Scene
from neurogames.viz.colours import PAPER
from neurogames.viz.drawn import DrawnNetwork
from neurogames.viz.render import to_gif, to_image

_GAME_SIDE = 520
_NETWORK_WIDTH = 720
_LEAST_HEIGHT = 320
_LEGIBLE = 0.6
"""A picture in which nothing lights up is left out, if it would have to shrink below this scale."""


@dataclass(frozen=True)
class Replay:
    scenes: list[Scene]
    network: DrawnNetwork
    activity: np.ndarray  # [frames, nodes]
    frames_per_second: float
    caption: str


def replay_gif(replay: Replay) -> bytes:
    first, network = replay.scenes[0], replay.network.scene
    game_scale = _GAME_SIDE / max(first.width, first.height)
    height = max(round(first.height * game_scale), _LEAST_HEIGHT)
    scale = min(height / network.height, _NETWORK_WIDTH / network.width, 1.2)

    def game_alone(index: int) -> Image.Image:
        return to_image(replay.scenes[index], game_scale)

    if not replay.network.lamps and scale < _LEGIBLE:
        return to_gif(game_alone, len(replay.scenes), replay.frames_per_second)
    still = to_image(network, scale)
    left, top = round(first.width * game_scale), (height - still.height) // 2
    backdrop = Image.new("RGB", (left + still.width, height), PAPER)
    backdrop.paste(still, (left, top))

    def with_network(index: int) -> Image.Image:
        frame, game = backdrop.copy(), game_alone(index)
        frame.paste(game, (0, (height - game.height) // 2))
        pen = ImageDraw.Draw(frame)
        for lamp in replay.network.lit(replay.activity[index]):
            _light(pen, lamp, left, top, scale)
        return frame

    return to_gif(with_network, len(replay.scenes), replay.frames_per_second)


def _light(pen: ImageDraw.ImageDraw, lamp: Circle, left: int, top: int, scale: float) -> None:
    x, y, radius = left + lamp.x * scale, top + lamp.y * scale, max(lamp.radius * scale, 1)
    # Pillow's box includes its last row and column.
    pen.ellipse((round(x - radius), round(y - radius), round(x + radius) - 1, round(y + radius) - 1), lamp.colour)
