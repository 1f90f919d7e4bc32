"""What a board game must provide. The `Sim` contract follows from it."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeVar

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from neurogames.keys import quick_uniform
from neurogames.shapes import Point, Scene, Text
from neurogames.sims.boards.hashing import hash_of
from neurogames.sims.contract import RUNNING, Discrete, MoveList, Seat, Sim
from neurogames.sims.input_keys import Choice, MoveReport
from neurogames.types import Board, Numeric

LOST = 1
"""The ending in which the side to move has lost. Those after it are draws, and the last is the move cap."""

MOVE_IDS = 4096
"""How many values `BoardGame.move_id` may take."""

_HALF_A_WIN = 3.0
Carry = TypeVar("Carry")


class Rules(NamedTuple):
    first_seat: Numeric = np.int32(0)  # the seat that has colour 0
    max_plies: Numeric = np.int32(2**30)


class State(NamedTuple):
    board: Board
    plies: Numeric


@dataclass(frozen=True)
class BoardGame(Sim):
    """Two colours move strictly in turn, colour 0 first. One step is a whole turn.

    A board is a pytree with all that the rules need, as a rule its list of legal moves too, so that the list is made
    once a move. The two seats are alike and `Rules` gives them their colours, so one program plays both ways round.
    """

    colours: ClassVar[tuple[str, str]]
    feature_names: ClassVar[tuple[str, ...]]
    actions: ClassVar[Discrete | MoveList] = MoveList()
    deepest_perft: ClassVar[int]
    """The greatest depth that the `moves` command counts to."""
    most_moves: ClassVar[int] = 256
    """No position has more legal moves. The most that are known in chess are 218."""
    perft_counts_finished: ClassVar[bool] = False
    """Whether this game's published counts take a game that ends early for one leaf."""
    record_suffix: ClassVar[str | None] = None
    """Of the file that games are saved in, if the game has a notation."""
    piece_values: ClassVar[Mapping[str, float]] = {}
    """Each kind of piece, with its worth to a player who counts material."""
    chances: ClassVar[tuple[float, ...]] = ()
    """In a game with dice, the probability of each roll that may follow a move."""
    prunes_by_estimate: ClassVar[bool] = False
    """Whether a move seldom harms the mover, and a quiet one seldom gains much. Null moves and futility need that."""
    watchers_colour: ClassVar[int] = 0
    """The colour from whose side `picture` shows the board."""
    instructions: ClassVar[str] = ""
    """The goal and how to move, for a person."""
    steps_per_second: ClassVar[float] = 2.0
    has_turns: ClassVar[bool] = True

    # The rules, in JAX.

    @abstractmethod
    def start(self) -> Board:
        """Returns the first board."""

    @abstractmethod
    def colour(self, board: Board) -> Array:
        """Returns the colour to move, int32."""

    @abstractmethod
    def count(self, board: Board) -> Array:
        """Returns how many legal moves there are, int32.

        A draw by repetition, move count or material leaves it as it is.
        """

    def captures(self, board: Board) -> Array:
        """Returns how many moves win material. They come first in the list, the greatest gains foremost."""
        return jnp.int32(0)

    def action(self, board: Board, index: Array) -> Array:
        """Returns the action of the move at this place in the list."""
        return index

    @abstractmethod
    def after(self, board: Board, action: Array) -> Board:
        """Returns the board after a legal action, and before any dice."""

    def rolled(self, board: Board, roll: Array) -> Board:
        """Returns the board with the dice of one of the `chances`."""
        return board

    def each_move(self, board: Board, visit: Callable[[Carry, Array], Carry], carry: Carry) -> Carry:
        """Passes `carry` through `visit` with each legal action, in the order of the list."""
        return lax.fori_loop(0, self.count(board), lambda index, now: visit(now, self.action(board, index)), carry)

    @abstractmethod
    def verdict(self, board: Board) -> Array:
        """Returns an index into `endings`, int32; never the move cap."""

    def result(self, board: Board) -> Array:
        """Returns 1 if the side to move has won, -1 if it has lost, else 0."""
        return jnp.where(self.verdict(board) == LOST, jnp.float32(-1), jnp.float32(0))

    def stake(self, board: Board) -> Array:
        """Returns what a finished game is won by, as a share of the most that any game is."""
        return jnp.float32(1)

    @abstractmethod
    def features(self, board: Board, colour: Array) -> Array:
        """Returns the board from this colour's side, whoever is to move; float32 [features]."""

    def balances(self, board: Board, colour: Array) -> Array:
        """Returns, for each of `piece_values`, this colour's pieces less the other's; float32.

        By default the last features.
        """
        return self.features(board, colour)[len(self.feature_names) - len(self.piece_values) :]

    def material(self, board: Board, colour: Array) -> Array:
        """Returns this colour's lead, in men or pawns."""
        return (self.balances(board, colour) * np.array([*self.piece_values.values()], np.float32)).sum()

    # What the selective search can use, in JAX. Any game can be searched with these defaults.

    def hash(self, board: Board) -> Array:
        """Returns uint32 [2], the same for boards with the same moves and prospects."""
        return hash_of(board)

    def move_id(self, board: Board, index: Array) -> Array:
        """Returns a number below `MOVE_IDS` that the move at this place in the list has in other positions too."""
        return self.action(board, index).astype(jnp.int32) % MOVE_IDS

    def in_check(self, board: Board) -> Array:
        """Returns whether the mover must answer a threat, so that the position cannot be judged as it stands."""
        return jnp.bool_(False)

    def repeats(self, board: Board) -> Array:
        """Returns whether the position has occurred before, in a game that repetition draws."""
        return jnp.bool_(False)

    def captures_worth(self, board: Board, least: Array) -> Array:
        """Returns how many captures may win at least so much material."""
        return self.captures(board)

    def loses_material(self, board: Board, index: Array) -> Array:
        """Returns whether the move at this place in the list loses material in the exchange on its square."""
        return jnp.bool_(False)

    def may_pass(self, board: Board) -> Array:
        """Returns whether it is safe to assume that some move is better than none."""
        return jnp.bool_(False)

    def passed(self, board: Board) -> Board:
        """Returns the board with the other side to move, where it `may_pass`."""
        return board

    def mopped_up(self, board: Board, colour: Array, guess: Array) -> Array:
        """Returns a judge's guess for this colour, in men or pawns, or a value that leads the way in a won ending."""
        return guess

    # Text and pictures, on the host, with NumPy arrays.

    @abstractmethod
    def parse(self, text: str) -> Board:
        """Returns the board that a position describes.

        Raises UserError with the reason if it is malformed or impossible.
        """

    def split_annotations(self, text: str) -> tuple[str, str]:
        """Returns the position on a line of a test suite, and what follows it, such as the counts `;D1 7 ;D2 49`."""
        counts = re.search(r";\s*(D|perft)\s*[0-9]+\s", text, re.IGNORECASE)
        return (text[: counts.start()], text[counts.start() :]) if counts else (text, "")

    @abstractmethod
    def format(self, board: Board) -> str: ...

    @abstractmethod
    def move_names(self, board: Board) -> list[str]:
        """Returns the legal moves, in the order of the list."""

    def record_name(self, board: Board, index: int, after: Any) -> str:
        """Returns a move as a saved game has it. `after` is the board that it leads to."""
        return self.move_names(board)[index]

    def record_tags(self, names: Sequence[str]) -> dict[str, str]:
        """Returns the tags of a saved game that say who had which colour, and which game it is."""
        return {colour.capitalize(): name for colour, name in zip(self.colours, names, strict=True)}

    def remark(self, board: Board, after: Board) -> str:
        """Returns what the move between these boards did, if its name does not say, as in "takes a knight"."""
        return ""

    @abstractmethod
    def picture(self, board: Board) -> Scene:
        """Draws the board. If its last shape is a text, that is the caption, which says whose move it is."""

    def picture_for(self, board: Board, colour: int) -> Scene:
        """Draws the board for a person who has this colour."""
        return self.picture(board)

    def clicks(self, move: str, colour: int) -> tuple[Point, ...]:
        """Returns the squares of a move, by its name, in this colour's picture. With none, the move gets a button."""
        return ()

    # The Sim contract.

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (Seat("player", self.actions, self.feature_names),) * 2

    def init(self, rules: Rules, key: Array) -> State:
        return State(self.start(), jnp.int32(0))

    def to_move(self, rules: Rules, state: State) -> Array:
        return jnp.arange(2) == self.colour(state.board) ^ rules.first_seat

    def advance(
        self, rules: Rules, state: State, actions: tuple[Array, ...], key: Array
    ) -> tuple[State, tuple[Array, ...]]:
        is_firsts_turn = self.colour(state.board) == rules.first_seat
        board = self.after(state.board, jnp.where(is_firsts_turn, actions[0], actions[1]))
        reward = jnp.where(is_firsts_turn, -self.result(board), self.result(board))
        if self.chances:
            bounds = np.cumsum(self.chances[:-1]).astype(np.float32)
            board = self.rolled(board, (bounds <= quick_uniform(key)).sum(dtype=jnp.int32))
        return State(board, state.plies + 1), (reward, -reward)

    def ending(self, rules: Rules, state: State) -> Array:
        verdict = self.verdict(state.board)
        return jnp.where((verdict == RUNNING) & (state.plies >= rules.max_plies), len(self.endings) - 1, verdict)

    def observe(self, rules: Rules, state: State, seat: int) -> Array:
        return self.features(state.board, seat ^ rules.first_seat)

    def heuristic(self, rules: Rules, state: State, seat: int) -> Array:
        """Returns a lead in material, worth less than a win."""
        lead = self.material(state.board, seat ^ rules.first_seat)
        return jnp.where(self.ending(rules, state) == RUNNING, lead / (abs(lead) + _HALF_A_WIN), 0.0)

    def facts(self, rules: Rules, state: State) -> dict[str, Array]:
        """Returns the first seat's lead in material."""
        return {"material": self.material(state.board, rules.first_seat)}

    def scene(self, rules: Rules, state: State) -> Scene:
        return _captioned(self.picture(state.board), self._is_cut_short(rules, state))

    def _is_cut_short(self, rules: Rules, state: State) -> bool:
        return bool(state.plies >= rules.max_plies and self.ending(rules, state) == len(self.endings) - 1)

    def side(self, seat: int) -> str:
        return self.colours[seat]

    def scene_for(self, rules: Rules, state: State, seat: int) -> Scene:
        return _captioned(self.picture_for(state.board, seat ^ int(rules.first_seat)), self._is_cut_short(rules, state))

    def choices(self, rules: Rules, state: State, seat: int) -> list[Choice]:
        named, colour = self.actions.names, seat ^ int(rules.first_seat)
        moves = enumerate(self.move_names(state.board))
        return [Choice(named.index(move) if named else index, move, self.clicks(move, colour)) for index, move in moves]

    def move_report(
        self, rules: Rules, before: State, after: State, seat: int, action: Numeric, viewer: int | None
    ) -> MoveReport:
        names, named = self.move_names(before.board), self.actions.names
        index = names.index(named[action]) if named else int(action)
        path = self.clicks(names[index], self.watchers_colour if viewer is None else viewer ^ int(rules.first_seat))
        name = self.record_name(before.board, index, after.board)
        return MoveReport.along(path, name, self.remark(before.board, after.board))

    def briefing(self, rules: Rules, seat: int) -> str:
        return f"You are {self.colours[seat ^ int(rules.first_seat)]}. {self.instructions}".strip()


def _captioned(scene: Scene, is_cut_short: bool) -> Scene:
    """A board does not know of the limit on a game's length, so its caption would say that the game goes on."""
    if not (is_cut_short and isinstance(caption := scene.shapes[-1], Text)):
        return scene
    return scene._replace(shapes=(*scene.shapes[:-1], caption._replace(text="Drawn at the limit of moves")))
