"""neurogames compare task=TASK encoding=mlp,neat [seeds=5] [steps=N] [out=DIR] [key=value ...]
neurogames compare task=TASK methods=mlp/cma_es,mlp/open_es,neat
neurogames compare ... scheduler=tcp://HOST:PORT
neurogames compare resume=DIR
neurogames compare RUN RUN ...

Runs every method on the same budget of game steps and the same test episodes. A bare comma sweeps any setting
of `neurogames train`, as in population=64,256 or encoding.hidden=[8],[32]."""

from neurogames.api.compare.command import compare
from neurogames.api.compare.grid import CompareSettings
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, Result, again, say, stopping_gently
from neurogames.cli.display import RunsDisplay, beside_observer
from neurogames.viz import comparison_text as text


def usage() -> str:
    return tables.with_settings(__doc__, CompareSettings())


def run(arguments: Arguments) -> Result:
    with stopping_gently() as stop, RunsDisplay("starting", stop) as display:
        result = compare(*arguments.words, observer=display, **beside_observer(arguments.settings))
    if result is None:
        say(f"Stopped and saved. To go on:\n  neurogames compare {again(display.path, arguments)}")
        raise stop
    shown = [text.seed_table(result), text.method_table(result)]
    if against := text.opponent_table(result):
        shown.append(against)
    if result["pairs"]:
        shown.append(text.pair_table(result))
    blocks = [
        text.heading(result),
        *map(tables.aligned, shown),
        "\n".join([*text.findings(result), *text.pair_findings(result)]),
    ]
    blocks.append(f"{text.verdict(result)}\n{text.methods_text(result)}")
    blocks.append(f"Written to {result['folder']}: comparison.html, .png, .md, .csv and .json")
    return Result("\n\n".join(blocks), result, status=1 if result["failures"] else 0)
