"""neurogames diff RUN | diff BEFORE AFTER [task=TASK]

Says in plain language how a fuzzy controller or a utility AI has changed: in a run, or between two runs or files.
Files alone need task=. One file is set beside the one that comes with the task."""

from neurogames.cli.arguments import Arguments, Result
from neurogames.errors import UserError


def usage() -> str:
    return __doc__


def run(arguments: Arguments) -> Result:
    if len(arguments.words) not in (1, 2):
        raise UserError("diff takes one or two run folders or files.")
    from neurogames.api.diff import diff

    changes = diff(*arguments.words, **arguments.settings)
    return Result("\n".join(changes) or "No difference.", {"changes": changes})
