"""The one generation loop, its learners and evaluators, and sweeps of many runs."""
