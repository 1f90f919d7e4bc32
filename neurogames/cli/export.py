"""neurogames export DIR out=FILE [format=FORMAT]

Writes a run's champion as one file with no dependencies, in Python (.py), JavaScript (.js), C (.c), C# (.cs) or
GDScript (.gd); or as an ONNX model, or in neat-python's JSON format. A fuzzy controller is written as YAML, and a
utility AI as XML. DIR:generation=9,slips=0.1 is another of the run's players, with a handicap.
In place of DIR, `champion task=TASK` is the one that comes with the package."""

from neurogames.api.export import ExportSettings, export
from neurogames.cli import tables
from neurogames.cli.arguments import Arguments, Result
from neurogames.errors import UserError


def usage() -> str:
    return tables.with_settings(__doc__, ExportSettings())


def run(arguments: Arguments) -> Result:
    if len(arguments.words) != 1:
        raise UserError("export takes one run folder.")
    file = export(arguments.words[0], **arguments.settings)
    return Result(f"Written to {file}", {"file": str(file)})
