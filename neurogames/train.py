"""`python -m neurogames.train`, the same as `neurogames train`."""

import sys

from neurogames.cli import main

if __name__ == "__main__":
    raise SystemExit(main(["train", *sys.argv[1:]]))
