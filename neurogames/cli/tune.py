"""neurogames tune task=TASK [tuner=ntbea] [players=[A,B,C]] [space.FIELD=[VALUE,...] ...] [task.FIELD=VALUE ...]
neurogames tune ... out=DIR | resume=DIR

Evolves the game's own parameters for skill depth: the smaller gap between three players of rising strength. Writes
game.yaml, which the other commands take as config=."""

import shlex
from pathlib import Path
from typing import Any

from neurogames import own_code
from neurogames.api.tuning import GAME_FILE, TuneSettings, tune
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, MachineSettings, Result, again, progress_bar, say, stopping_gently
from neurogames.errors import UserError, quote, unknown


def usage() -> str:
    return tables.with_settings(__doc__, TuneSettings(), MachineSettings())


def run(arguments: Arguments) -> Result:
    settings: dict[str, Any] = arguments.settings
    if arguments.words:
        raise UserError(f"tune takes only key=value settings, not {quote(arguments.words[0])}.")
    if "progress" in settings:
        raise unknown("setting", "progress", ("task", "players", "tuner"))
    bars: dict[Path, Any] = {}
    with stopping_gently() as stop:

        def progress(folder: Path, share: float) -> bool:
            bar = bars[folder] = bars.get(folder) or progress_bar("tuning")
            bar.update(share - bar.n)
            return not stop.signal

        try:
            result = tune(progress=progress, **settings)
        finally:
            for bar in bars.values():
                bar.close()
    if result is None:
        say(f"Stopped and saved. To go on:\n  neurogames tune {again(next(iter(bars)), arguments)}")
        raise stop
    code = [f"task={result['task']}"] * own_code.is_code(result["task"])
    config = shlex.join([f"config={Path(result['folder'], GAME_FILE)}", *code])
    lines = [
        tables.aligned((f"task.{key}", tables.as_typed(value)) for key, value in result["game"].items()),
        f"Each player's mean result in {result['matches']:,} fresh matches",
        tables.aligned((player["name"], f"{player['skill']:.3f}") for player in result["players"]),
        f"Skill depth {tables.score_text(result | {'score': result['depth']})}",
        f"To try the game:\n  neurogames play {shlex.quote(result['players'][-1]['name'])} {config}",
    ]
    return Result("\n".join([f"The game after {result['evaluations']:,} evaluations", *lines]), result)
