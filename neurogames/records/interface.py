"""What lies between a game's own numbers and a champion's network."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from neurogames.encodings import Encoding
from neurogames.sims.action_ranges import ActionScale
from neurogames.sims.multi_discrete import options_of

_LIBRARIES_WITH_SPACES = ("gymnasium:", "gymnax:", "pettingzoo:")


class Interface(NamedTuple):
    """An action's `kind` is "discrete", "multi_discrete", "buttons", "continuous", a "value" or "outputs"."""

    features: list[str]
    scales: list[float]  # an observation times these is the network's input
    actions: list[str]
    kind: str
    ranges: list[list[float | None]]  # the low and the high end of each continuous action; None if it is open
    output_range: tuple[float, float]  # the outputs that stand for those ends
    first_action: int  # the number of the first discrete action
    shape: Sequence[int]  # of buttons or continuous actions, as the game takes them
    dtype: str  # of continuous actions
    has_bounded_outputs: bool  # if not, outputs for actions with an open end are eased into their range
    options: Sequence[Sequence[int]] = ()  # the values that each part of a multi-discrete action can take
    greatest_preference: float | None = None  # in a choice, outputs beyond plus or minus this are equal
    search: str = ""  # in words, the search that it needs to choose a move
    slips: float = 0.0  # This and the next are a PLAYER's handicap.
    delay: int = 0

    @classmethod
    def of(cls, stored: dict[str, Any], encoding: Encoding) -> "Interface":
        """Reads the interface from a champion's file."""
        features, actions = stored["features"], stored["actions"]
        scales, ranges = stored.get("scales") or [1.0] * len(features), stored.get("ranges") or [[-1, 1]] * len(actions)
        kind = "value" if stored.get("judge") else "outputs" if stored.get("guide") else stored.get("kind") or "outputs"
        first_action, shape = 0, [len(actions)]
        if stored["sim"].startswith(_LIBRARIES_WITH_SPACES):  # Actions are named like "5", or like "action[1,2]".
            if kind == "discrete":
                first_action = int(actions[0])
            else:
                shape = [int(last) + 1 for last in re.findall(r"\d+", actions[-1].partition("=")[0])]
        dtype = stored.get("dtype") or "float32"
        output_range, is_bounded = encoding.output_range, encoding.has_bounded_outputs
        options = options_of(actions) if kind == "multi_discrete" else []
        greatest = encoding.greatest_preference if is_bounded else None
        layout = first_action, shape, dtype, is_bounded, options, greatest
        return cls(features, scales, actions, kind, ranges, output_range, *layout)

    def advice(self) -> list[str]:
        """Returns what someone who puts the champion into a game must know, in paragraphs."""
        paragraphs = [self.search] if self.search else []
        if self.delay:
            paragraphs.append(f"Its actions come {self.delay} calls late, so call it whenever it is to move.")
        if self.slips and self.search:
            paragraphs.append(f"It slips in {self.slips:.1%} of its moves: when slips() says so, move at random.")
        elif self.slips:
            paragraphs.append(f"It slips in {self.slips:.1%} of its steps, and then takes a random legal action.")
        return paragraphs

    @property
    def middle(self) -> float:
        """A button is pressed above this output, and a position of this value is level."""
        return sum(self.output_range) / 2

    @property
    def gain(self) -> float:
        """An output less the `middle`, times this, is a continuous action in [-1, 1]."""
        return 2 / (self.output_range[1] - self.output_range[0])

    @property
    def action_scale(self) -> ActionScale:
        return ActionScale.of(self.ranges, self.dtype)
