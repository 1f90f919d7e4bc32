from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurogames.errors import UserError
from neurogames.sims.pacman import MAZES, load_maze

CLEAN = "P..o.\n.#_#.\n....G\n"


def mean_corridor_length(maze):
    """Steps from one junction or dead end to the next. Shorter corridors make a more complex maze."""
    exits = (maze.reach() > 0).sum(axis=-1)
    corridors = exits[exits != 2].sum() / 2
    return float(exits.sum() / 2 / max(corridors, 1))


def test_the_normal_maze_is_the_papers():
    maze = load_maze("Normal")
    assert maze.holds("#").shape == (29, 19)
    assert (~maze.holds("#")).sum() == 187


def test_built_in_mazes_rise_in_complexity_and_have_no_dead_end():
    lengths = [mean_corridor_length(load_maze(name)) for name in MAZES]
    assert lengths == sorted(set(lengths), reverse=True)
    assert not any(((load_maze(name).reach() > 0).sum(axis=-1) == 1).any() for name in MAZES)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t\n").encode(),
        CLEAN.replace("#", "%").replace("G", "1").encode(),
        CLEAN.swapcase().encode(),
        CLEAN.replace("_", " ").rstrip().encode(),
        ("; caf\xe9\n\n  " + CLEAN.replace("\n", " ; a row\n  ")).encode("cp1252"),
    ],
)
def test_files_read_the_same_however_they_were_saved(saved):
    Path("maze.txt").write_bytes(saved)
    assert load_maze("maze.txt").text == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("P.G#.\n", "unreachable cells.*line 1, column 5"),
        ("..G\n", "no start for Pac-Man"),
        ("P..\n", "no start for the ghosts"),
        ("P.G\n..P\n", "second start.*line 2, column 3"),
        ("; note\nP.G\n.x.\n", "'x' at line 3, column 2"),
        ("P.G\n..\n", "line 2 has 2 cells"),
        ("PG" + "." * 63 + "\n", "limit is 64"),
        ("P" + "G" * 9 + "\n", "limit is 8"),
        ("\n", "empty"),
        ("norml", "Did you mean 'normal'"),
        ("nowhere/maze.txt", "no maze file"),
    ],
)
def test_a_bad_maze_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        load_maze(text)


def test_an_oversized_file_is_refused():
    Path("big.txt").write_text("." * 1_000_001)
    with pytest.raises(UserError, match="larger than"):
        load_maze("big.txt")


@settings(derandomize=True, max_examples=300, database=None)
@given(st.text("PG.#o_ ;\n\tx", max_size=30))
def test_any_text_gives_a_maze_that_reads_back_or_a_clear_error(text):
    try:
        maze = load_maze(text + "\n")
    except UserError:
        return
    assert load_maze(maze.text) == maze
