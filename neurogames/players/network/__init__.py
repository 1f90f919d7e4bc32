"""Players whose decisions come from an evolved network."""
