"""HyperNEAT and HyperGP: a small function of two places gives the weight between them."""

from neurogames.encodings.substrate.network import SubstrateNetwork
from neurogames.encodings.substrate.settings import HyperGp, HyperNeat

__all__ = ["HyperGp", "HyperNeat", "SubstrateNetwork"]
