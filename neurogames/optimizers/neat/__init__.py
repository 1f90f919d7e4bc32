"""NEAT on neat-python, with array-backed classes or with its stock ones."""
