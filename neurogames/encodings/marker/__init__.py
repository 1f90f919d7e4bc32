"""Marker-based encoding (Moriarty and Miikkulainen, 1995): a ring of integers in which markers delimit neurons."""

from neurogames.encodings.marker.network import Marker, MarkerNetwork

__all__ = ["Marker", "MarkerNetwork"]
