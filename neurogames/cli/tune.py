"""neurogames tune task=TASK [tuner=ntbea] [players=[A,B,C]] [space.FIELD=[VALUE,...] ...] [task.FIELD=VALUE ...]
neurogames tune ... out=DIR | resume=DIR

Evolves the game's own parameters for skill depth: the smaller gap between three players of rising strength. Writes
game.yaml, which the other commands take as config=."""

import shlex
from pathlib import Path

from neurogames.api.tune.command import GAME_FILE, tune
from neurogames.api.tune.settings import TuneSettings
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, MachineSettings, Result, again, say, stopping_gently
from neurogames.cli.display import Display, beside_observer
from neurogames.errors import UserError, quote
from neurogames.user_code import names as code_names


def usage() -> str:
    return tables.with_settings(__doc__, TuneSettings(), MachineSettings())


def run(arguments: Arguments) -> Result:
    if arguments.words:
        raise UserError(f"tune takes only key=value settings, not {quote(arguments.words[0])}.")
    with stopping_gently() as stop, Display("tuning", stop) as display:
        result = tune(observer=display, **beside_observer(arguments.settings))
    if result is None:
        say(f"Stopped and saved. To go on:\n  neurogames tune {again(display.path, arguments)}")
        raise stop
    code = [f"task={result['task']}"] if code_names.is_code(result["task"]) else []
    config = shlex.join([f"config={Path(result['folder'], GAME_FILE)}", *code])
    lines = [
        tables.aligned((f"task.{key}", tables.as_typed(value)) for key, value in result["game"].items()),
        f"Each player's mean result in {result['matches']:,} fresh matches",
        tables.aligned((player["name"], f"{player['skill']:.3f}") for player in result["players"]),
        f"Skill depth {tables.score_text(result | {'score': result['depth']})}",
        f"To try the game:\n  neurogames play {shlex.quote(result['players'][-1]['name'])} {config}",
    ]
    return Result("\n".join([f"The game after {result['evaluations']:,} evaluations", *lines]), result)
