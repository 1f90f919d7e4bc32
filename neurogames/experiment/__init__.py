"""From settings and run folders to tasks, players and a training loop."""
