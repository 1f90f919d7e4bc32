"""The trained champions that come with the package. Each is a run folder, named after its task."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurogames.errors import UserError
from neurogames.records import archive
from neurogames.records.folder import RunFolder, is_run
from neurogames.registry import TASKS

if TYPE_CHECKING:
    from neurogames.sims import Sim

NAME = "champion"
DOC = "The trained champion that comes with the package, for any of its tasks."
HOME = Path(__file__).parent.parent / "champions"


def is_meant(player: Any) -> bool:
    """Returns whether the PLAYER means a shipped champion. A run folder of that name comes first."""
    return isinstance(player, str) and player.strip().lower() == NAME and not is_run(player)


def located(player: str, task: Any) -> str:
    """Returns the PLAYER, or the folder of the task's champion if it means that."""
    if not is_meant(player):
        return player
    if task is None:
        raise UserError("champion needs the task whose champion it is, as in task=othello.")
    if (name := TASKS.check(task)) not in {folder.name for folder in HOME.iterdir()}:
        raise UserError(f"no champion comes with {name}. Train one, and give its folder.")
    return str(HOME / name)


def for_seat(sim: "Sim", seat: int) -> str:
    """Returns the folder of the seat's champion, preferring one whose features it can show, then with as many seats."""
    chair, fitting = sim.seats[seat], {}
    shown = [list(view.seats[seat].features) for view in (sim, *sim.with_other_inputs())]
    for folder in sorted(HOME.iterdir()):
        stored = archive.load(RunFolder(folder).champion) if is_run(folder) else {}
        if (stored.get("sim"), stored.get("seat")) == (sim.name, chair.name):
            fitting[str(folder)] = stored["features"] in shown, stored.get("seats") == len(sim.seats)
    if not fitting:
        raise UserError(f"no champion comes with the {chair.name} seat of {sim.name}. Train one, and give its folder.")
    return max(fitting, key=fitting.__getitem__)
