"""`python -m neurogames COMMAND`, the same as `neurogames COMMAND`."""

from neurogames.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
