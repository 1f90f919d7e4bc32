"""What a run leaves on disk, and the statistics that are reported about runs."""
