"""Whatever happens to a file, reading it gives a result or a clear error."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import neurogames
from neurogames.config.overrides import with_file
from neurogames.config.resolve import resolve
from neurogames.encodings.contract import SeatIO
from neurogames.encodings.rulebooks import SHIPPED
from neurogames.encodings.substrate import layout
from neurogames.errors import UserError
from neurogames.files.text import read_text
from neurogames.records import archive
from neurogames.registry import ENCODINGS, OPTIMIZERS, SIMS
from neurogames.sims.pacman import load_maze
from neurogames.sims.platformer import load_level
from neurogames.sims.racing.track_files import load_track
from neurogames.testing.trees import same
from tests.helpers import ROOT, code_blocks
from tests.records.test_stored import STORED

pytestmark = pytest.mark.filterwarnings("ignore::neurogames.errors.Notice", "error::RuntimeWarning")

TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
OVAL = "x,y,right,left\n" + "".join(f"{200 * np.cos(turn):.0f},{120 * np.sin(turn):.0f},6,6\n" for turn in TURNS)
OTHELLO = "-" * 27 + "OX------XO" + "-" * 27 + " X"
ODDITIES = [*"\n\r\t\0 ,;:=#%&*-.[]{}\"'/\\9\u0663\u00b2\ufeff", "nan", "inf", "1e999", "9" * 5000, "${a}", "!!binary "]


def position(sim):
    return lambda path: SIMS.load(sim)().parse(read_text(path, "position"))


def rulebook(encoding, sim, suffix):
    names = SeatIO.of(SIMS.load(sim)(), 0)
    return (SHIPPED / f"{sim}.{suffix}").read_text(), lambda path: ENCODINGS.load(encoding)(path).build(names)


PARSERS = {
    "config": (code_blocks("docs/commands.md", "yaml")[0], lambda path: resolve(with_file({"config": path}))),
    "ini": (
        (ROOT / "tests/optimizers/neat-0.92.ini").read_text(),
        OPTIMIZERS.load("neat").read_settings_file,
    ),
    "maze": (code_blocks("docs/games/pacman.md", "")[0], load_maze),
    "level": (code_blocks("docs/games/platformer.md", "")[0], load_level),
    "track": (OVAL, load_track),
    "substrate": (code_blocks("docs/indirect.md", "")[0], lambda path: layout.parse(read_text(path, "substrate"))),
    "fuzzy": rulebook("fuzzy", "space_invaders", "yaml"),
    "utility": rulebook("utility", "campaign", "xml"),
    "chess": ("r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 12", position("chess")),
    "checkers": ("B:W21,22,K30:B1,2,5-8", position("checkers")),
    "othello": (OTHELLO, position("othello")),
    "backgammon": (f"{'1,' * 12}{'0,' * 12}1;{'0,' * 5}9{',0' * 19};61", position("backgammon")),
}
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 1, 3, 20, 500]), st.sampled_from(ODDITIES) | st.text(max_size=3)),
    min_size=1,
    max_size=3,
)


@pytest.mark.parametrize("name", PARSERS)
def test_an_edited_file_is_read_or_refused_in_a_few_lines(name):
    sample, read = PARSERS[name]
    refusals = []

    @settings(derandomize=True, deadline=5000, max_examples=80, suppress_health_check=list(HealthCheck))
    @given(EDITS)
    def check(edits):
        text = sample
        for share, cut, added in edits:
            place = int(share * len(text))
            text = text[:place] + added + text[place + cut :]
        Path("file.txt").write_text(text, "utf-8")
        try:
            read("file.txt")
        except UserError as error:
            refusals.append(str(error))
            assert len(refusals[-1]) < 2500  # Room for a list of every INI key, but not for a long value.

    Path("file.txt").write_text(sample, "utf-8")
    assert read("file.txt") is not None
    check()
    assert len(set(refusals)) > 5


def test_a_tracks_other_columns_are_ignored_unless_they_may_be_widths():
    def with_column(heading):
        first, *rest = OVAL.splitlines()
        return "\n".join([f"{heading},{first},Remarks", *(f"7,{line},{'ok' * (i % 2)}" for i, line in enumerate(rest))])

    assert same(load_track(with_column("z")), load_track(OVAL))
    with pytest.raises(UserError, match="must name x and y"):
        load_track(with_column("track width"))


def places(tree, path=()):
    for key, value in tree.items():
        yield (*path, key)
        if isinstance(value, dict) and key != "config":
            yield from places(value, (*path, key))


def damages(value):
    """What a file can hold in place of a value. Ellipsis stands for nothing at all."""
    yield from (..., None, "text", -1, [], [[1]], {})
    if isinstance(value, np.ndarray):
        yield from (value[:0], value.ravel()[:1], value[..., None], np.array(["a"]))
        if value.dtype.names:
            for field in value.dtype.names:
                changed = value.copy()
                changed[field] = 99
                yield changed
        else:
            yield from (np.full_like(value, 99), np.full(value.shape, np.nan), np.full(value.shape, -7))


@pytest.mark.parametrize("name", ["mlp_ga", "marker", "neat", "gp", "hyperneat"])
def test_a_champion_with_any_part_damaged_is_used_or_refused(name):
    (folder,) = (folder for folder in STORED if folder.name == name)
    file = shutil.copytree(folder, Path("run")) / "champion.npz"
    whole, refused = file.read_bytes(), 0
    for *parents, key in list(places(archive.load(file))):
        file.write_bytes(whole)
        parent = tree = archive.load(file)
        for step in parents:
            parent = parent[step]
        for damage in list(damages(parent[key])):
            parent[key] = damage
            if damage is ...:
                del parent[key]
            archive.save(file, tree, durable=False)
            try:
                run = neurogames.load("run")
                assert run.network.nodes
                neurogames.export(run, format="python", out=f"{refused}.py")
                Path(f"{refused}.py").unlink()
            except UserError:
                refused += 1
    assert refused > 30


def test_an_index_that_is_no_object_is_refused():
    for index in ([], "text", {"format": "one"}, {"format": 1, "x": {"$array": "missing"}}):
        with zipfile.ZipFile("a.npz", "w") as file:
            file.writestr("index.json", json.dumps(index))
        with pytest.raises(UserError, match="damaged"):
            archive.load(Path("a.npz"))
