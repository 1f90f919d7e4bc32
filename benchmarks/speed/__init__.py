"""Speed beside peers, measured on a quiet machine."""
