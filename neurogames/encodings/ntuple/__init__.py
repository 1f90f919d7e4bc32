"""N-tuple networks (Lucas, 2008): look-up tables over small groups of a board's squares."""

from neurogames.encodings.ntuple.network import NTupleNetwork
from neurogames.encodings.ntuple.settings import NTuple

__all__ = ["NTuple", "NTupleNetwork"]
