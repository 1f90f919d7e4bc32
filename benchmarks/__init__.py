"""Speed beside peers, the searches that tuned the scripts, and the learning figures of the docs."""
