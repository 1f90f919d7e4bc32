"""The measurements behind the docs: `speed`, `learning`, and the `tuning` of the scripted players."""
