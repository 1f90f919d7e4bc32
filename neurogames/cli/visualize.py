"""neurogames visualize DIR

Draws a run's curves, its champion's topology, the topology's growth and a replay, and puts them all in
report.html. The run may still be in progress."""

from neurogames.api.runs import load
from neurogames.cli.arguments import Arguments, Result
from neurogames.errors import UserError


def usage() -> str:
    return __doc__


def run(arguments: Arguments) -> Result:
    if len(arguments.words) != 1 or arguments.settings:
        raise UserError("visualize takes one run folder, and no settings.")
    opened = load(arguments.words[0])

    from neurogames.api.pictures import visualize

    files = [str(path) for path in visualize(opened)]
    return Result("\n".join(files), {"files": files})
