"""The user's own Python code: importing it from files, and telling whether it has changed."""
