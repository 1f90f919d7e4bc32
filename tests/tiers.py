"""Reads from tiers.yaml which tests are left out of the fast tier, and why."""

from pathlib import Path

import yaml

LISTED = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))


def markers_of(test_id):
    file, _, name = test_id.removeprefix("tests/").partition("::")
    headings = [heading for heading, files in LISTED.items() if name.startswith(tuple(files.get(file, ())))]
    return [] if "fast" in headings else headings
