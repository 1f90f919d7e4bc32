"""A champion made of trees, as text."""

from neurogames.encodings import Encoding, Genomes
from neurogames.encodings.arrays import FixedShapeGenomes
from neurogames.encodings.gp import Program
from neurogames.encodings.substrate import SubstrateNetwork
from neurogames.tasks import Task


def formulas(encoding: Encoding, genome: Genomes, task: Task) -> dict[str, str]:
    """By the name of what each computes. Empty for other encodings."""
    inputs, outputs = task.seat.features, task.outputs
    if isinstance(encoding, SubstrateNetwork):
        inputs, outputs = encoding.cppn_names
        encoding = encoding.cppn
    if not (isinstance(encoding, Program) and isinstance(genome, FixedShapeGenomes)):
        return {}
    return dict(zip(outputs, encoding.formulas(genome, inputs), strict=True))
