"""Plain-Python versions of the games, written apart from the JAX ones to test them against."""
