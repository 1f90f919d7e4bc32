"""What every export for a game engine does. It is never run here: it is translated, with its docstrings.

It keeps to what all the languages share: typed variables, `for` over a range, `if`, arithmetic and arrays. A constant
of type bool is known when the file is written, so only the branch that applies is kept, and only the functions that are
then called. Of the `act_` methods, the one for the champion's kind of action becomes `act`.
"""

import math
from collections.abc import Sequence
from typing import Annotated, TypeAlias

from neurogames.encodings.scalar_functions import within

Observation: TypeAlias = Sequence[float]
Mask: TypeAlias = Sequence[bool] | None
Singles: TypeAlias = list[float]
"""Numbers of 32 bits, as the network had in training. All arithmetic has 64."""
Doubles: TypeAlias = list[float]
Integers: TypeAlias = list[int]
Flags: TypeAlias = list[bool]

INPUTS: int
OUTPUTS: int
UNITS: int
SIZE: Annotated[int, "Values are numbered: the features, the outputs, and then the hidden nodes."]
STORED_VALUES: Annotated[int, "In a recurrent network, the values of the step before follow those of this one."]
PARTS: Annotated[int, "An action has so many parts."]
FIRST_ACTION: int
DELAY: Annotated[int, "An action comes so many calls late."]
QUEUE: int
SLIPS: Annotated[float, "This share of the actions is random."]
LIMIT: float
GREATEST_PREFERENCE: Annotated[float, "Outputs beyond plus or minus this are equal."]
MIDDLE: Annotated[float, "The middle of the outputs' range."]
GAIN: float
MARGIN: float
PRODUCT: int
MAX: int
MIN: int
MAXABS: int
MEDIAN: int
MEAN: int
DIVIDE: int

SCALES: Annotated[Doubles, "The network reads each feature times its scale."]
NUMBERS: Annotated[Integers, "The number of each unit's value. Units are listed in the order in which they fire."]
INITIAL_VALUES: Doubles
ACTIVATIONS: Integers
AGGREGATIONS: Integers
BIASES: Doubles
RESPONSES: Annotated[Doubles, "A unit's value is activation(bias + response * total of its links)."]
FIRST_LINKS: Annotated[Integers, "A unit's links reach from its entry to the next."]
SOURCES: Annotated[Integers, "The number of the value that each link reads."]
WEIGHTS: Doubles
LOWS: Doubles
HIGHS: Doubles
HAS_LOW: Integers
HAS_HIGH: Integers
FIRST_OPTIONS: Annotated[Integers, "A part's outputs reach from its entry to the next."]
OPTIONS: Annotated[Integers, "The value that each output stands for."]

IS_SCALED: bool
IS_RECURRENT: bool
HAS_INITIAL_VALUES: bool
HAS_ACTIVATIONS: bool
HAS_LIMIT: bool
ONLY_SUMS: bool
SATURATES: bool
HAS_DELAY: bool
HAS_SLIPS: bool
HAS_OPEN_ENDS: bool
IS_EASED: bool
IS_WHOLE: bool


def activation(kind: int, z: float) -> float:
    """The translation fills this in from `scalar_functions.py`."""
    raise NotImplementedError


def in_own_units(part: int, action: float) -> float:
    """Maps one part of an action from [-1, 1] to its range."""
    low: float = LOWS[part]
    high: float = HIGHS[part]
    value: float = min(max((low + high) / 2 + action * ((high - low) / 2 + MARGIN), low), high)
    if HAS_OPEN_ENDS:
        above: float = (1 + min(action, 0.9999)) / (1 - min(action, 0.9999))
        below: float = (1 - max(action, -0.9999)) / (1 + max(action, -0.9999))
        if HAS_LOW[part] == 0 and HAS_HIGH[part] == 0:
            value = (above - below) / 4
        elif HAS_LOW[part] == 0:
            value = min(high + MARGIN - below, high)
        elif HAS_HIGH[part] == 0:
            value = max(low - MARGIN + above, low)
    if IS_WHOLE:
        value = math.floor(value + 0.5)
    return value


class Policy:
    """A field's annotation has its length. A method whose name starts with an underscore is private."""

    values: Annotated[Singles, "STORED_VALUES"]
    output_values: Annotated[Singles, "OUTPUTS"]
    amounts: Annotated[Singles, "PARTS"]
    buttons: Annotated[Flags, "PARTS"]
    choices: Annotated[Integers, "PARTS"]
    queue: Annotated[Doubles, "QUEUE"]
    steps: int
    luck: float

    def reset(self) -> None:
        """Clears the memory. Call it before each game."""
        for index in range(STORED_VALUES):
            self.values[index] = 0
        if HAS_INITIAL_VALUES:
            for unit in range(UNITS):
                self.values[NUMBERS[unit]] = INITIAL_VALUES[unit]
        if HAS_DELAY:
            self.steps = 0

    def reseed(self, number: int) -> None:
        """Starts another sequence of slips. Give each player its own number, from 0 up."""
        self.luck = math.fmod(48271.0 * 48271.0 * math.fmod(number + 1.0, 1048573), 2147483646) + 1

    def _random(self) -> float:
        """Returns a number from 0 to just below 1, by Lehmer's generator."""
        self.luck = math.fmod(48271 * (self.luck if self.luck > 0 else 123456789.0), 2147483647)
        return self.luck / 2147483647

    def slips(self) -> bool:
        """Draws whether the next action is to be a random one."""
        return self._random() < SLIPS

    def _term(self, link: int) -> float:
        return WEIGHTS[link] * self.values[SOURCES[link]]

    def _ranked(self, first: int, end: int, rank: int) -> float:
        """Returns the term that has so many below it."""
        for link in range(first, end):
            below: int = 0
            for other in range(first, end):
                if self._term(other) < self._term(link) or (self._term(other) == self._term(link) and other < link):
                    below += 1
            if below == rank:
                return self._term(link)
        return 0

    def _aggregated(self, kind: int, first: int, end: int) -> float:
        if first == end:
            return 1.0 if kind == PRODUCT else 0.0
        if kind == MEDIAN:
            return (self._ranked(first, end, (end - first - 1) // 2) + self._ranked(first, end, (end - first) // 2)) / 2
        if kind == DIVIDE:
            return 1.0 if abs(self._term(first + 1)) < 1e-9 else self._term(first) / self._term(first + 1)
        total: float = self._term(first)
        for link in range(first + 1, end):
            term: float = self._term(link)
            if kind == PRODUCT:
                total *= term
            elif kind == MAX:
                total = max(total, term)
            elif kind == MIN:
                total = min(total, term)
            elif kind == MAXABS:
                if abs(term) > abs(total) or (abs(term) == abs(total) and term > total):
                    total = term
            else:
                total += term
        return total / (end - first) if kind == MEAN else total

    def outputs(self, observation: Observation) -> Singles:
        """Runs the network one step. The array that it returns is used again by the next call."""
        if IS_RECURRENT:
            for index in range(SIZE):
                self.values[SIZE + index] = self.values[index]
        for index in range(INPUTS):
            self.values[index] = observation[index] * SCALES[index] if IS_SCALED else observation[index]
        for unit in range(UNITS):
            total: float = 0
            if ONLY_SUMS:
                for link in range(FIRST_LINKS[unit], FIRST_LINKS[unit + 1]):
                    total += WEIGHTS[link] * self.values[SOURCES[link]]
            else:
                total = self._aggregated(AGGREGATIONS[unit], FIRST_LINKS[unit], FIRST_LINKS[unit + 1])
            value: float = BIASES[unit] + RESPONSES[unit] * total
            if HAS_ACTIVATIONS:
                value = activation(ACTIVATIONS[unit], value)
            if HAS_LIMIT:
                value = 0.0 if math.isnan(value) else within(value, LIMIT)
            self.values[NUMBERS[unit]] = value
        for index in range(OUTPUTS):
            self.output_values[index] = self.values[INPUTS + index]
        return self.output_values

    def _preference(self, output: int) -> float:
        return within(self.output_values[output], GREATEST_PREFERENCE) if SATURATES else self.output_values[output]

    def _best(self, first: int, end: int, legal: Mask) -> int:
        """Returns the first of the highest legal outputs in this range."""
        best: int = -1
        for output in range(first, end):
            if (legal is None or legal[output]) and (best < 0 or self._preference(output) > self._preference(best)):
                best = output
        return first if best < 0 else best

    def _any(self, first: int, end: int, legal: Mask) -> int:
        """Returns a legal output in this range, each as likely as the others."""
        chosen: int = first
        count: int = 0
        for output in range(first, end):
            if legal is None or legal[output]:
                count += 1
                if self._random() * count < 1:
                    chosen = output
        return chosen

    def _delayed(self, part: int, now: float) -> float:
        """Queues one part of an action, and returns the one whose time has come."""
        if self.steps == 0:
            for step in range(DELAY):
                self.queue[step * PARTS + part] = now
        slot: int = self.steps % DELAY * PARTS + part
        late: float = self.queue[slot]
        self.queue[slot] = now
        if part == PARTS - 1:
            self.steps += 1
        return late

    def act_discrete(self, observation: Observation, legal: Mask = None) -> int:
        """Returns the action. `legal` has a flag for each action; without it, all are legal."""
        self.outputs(observation)
        action: int = self._best(0, OUTPUTS, legal)
        if HAS_DELAY:
            late: int = int(self._delayed(0, action))
            if legal is None or legal[late]:
                action = late
        if HAS_SLIPS and self.slips():
            action = self._any(0, OUTPUTS, legal)
        return FIRST_ACTION + action

    def act_multi_discrete(self, observation: Observation) -> Integers:
        """Returns the value of each part of the action, in an array that the next call uses again."""
        self.outputs(observation)
        if HAS_SLIPS:
            has_slipped: bool = self.slips()
        for part in range(PARTS):
            output: int = self._best(FIRST_OPTIONS[part], FIRST_OPTIONS[part + 1], None)
            if HAS_DELAY:
                output = int(self._delayed(part, output))
            if HAS_SLIPS and has_slipped:
                output = self._any(FIRST_OPTIONS[part], FIRST_OPTIONS[part + 1], None)
            self.choices[part] = OPTIONS[output]
        return self.choices

    def act_buttons(self, observation: Observation) -> Flags:
        """Returns whether each button is pressed, in an array that the next call uses again."""
        self.outputs(observation)
        if HAS_SLIPS:
            has_slipped: bool = self.slips()
        for part in range(PARTS):
            pressure: float = self.output_values[part] - MIDDLE
            if HAS_DELAY:
                pressure = self._delayed(part, pressure)
            if HAS_SLIPS and has_slipped:
                pressure = self._random() - 0.5
            self.buttons[part] = pressure > 0
        return self.buttons

    def act_continuous(self, observation: Observation) -> Singles:
        """Returns each part of the action in its own range, in an array that the next call uses again."""
        self.outputs(observation)
        if HAS_SLIPS:
            has_slipped: bool = self.slips()
        for part in range(PARTS):
            action: float = (self.output_values[part] - MIDDLE) * GAIN
            if IS_EASED and (HAS_LOW[part] == 0 or HAS_HIGH[part] == 0):
                action = 2 * action / (1 + math.sqrt(1 + 4 * action * action))
            action = 0.0 if math.isnan(action) else within(action, 1)
            if HAS_DELAY:
                action = self._delayed(part, action)
            if HAS_SLIPS and has_slipped:
                action = 2 * self._random() - 1
            self.amounts[part] = in_own_units(part, action)
        return self.amounts

    def value(self, observation: Observation) -> float:
        """Returns how good a position is for the side from which it is observed. A draw is 0."""
        self.outputs(observation)
        return self.output_values[0] - MIDDLE
