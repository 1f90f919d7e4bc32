"""Turns names, settings and run folders into objects, and passes them down. It neither prints nor exits."""
