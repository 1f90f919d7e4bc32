"""From what a user writes to the checked settings of a run."""
