"""The `compare` command: a grid of methods and seeds, its workers, and the write-up."""
