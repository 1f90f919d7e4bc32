"""The searches on training episodes that chose the constants of the scripted players."""
