"""The learners that evolution is measured against. Each is chosen with `optimizer=`, and improves one player."""
