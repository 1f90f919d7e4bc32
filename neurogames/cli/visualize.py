"""neurogames visualize DIR [task=FILE.py:NAME]

Draws a run's curves, its champion's topology, the topology's growth and a replay, and puts them all in
report.html. The run may still be in progress. A run of your own game needs that game named again."""

from neurogames.cli.arguments import Arguments, Result
from neurogames.errors import UserError
from neurogames.experiment.pretrained import is_meant
from neurogames.experiment.run import load


def usage() -> str:
    return __doc__


def run(arguments: Arguments) -> Result:
    if len(arguments.words) != 1:
        raise UserError("visualize takes one run folder.")
    opened = arguments.words[0] if is_meant(arguments.words[0]) else load(arguments.words[0])

    from neurogames.api.visualize import visualize

    files = [str(path) for path in visualize(opened, **arguments.settings)]
    return Result("\n".join(files), {"files": files})
