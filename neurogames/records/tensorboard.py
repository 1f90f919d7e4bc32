"""A run's metrics as TensorBoard's events. They are a view of `metrics.jsonl`, and are written anew on resuming."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from neurogames.errors import needs_extra
from neurogames.records.files import writing
from neurogames.types import Json

with needs_extra("research"):
    from tensorboardX import SummaryWriter

_GROUPS = {"best": "fitness", "mean": "fitness", "validation": "score", "champion": "score"}
_FLUSH_SECONDS = 2


@contextmanager
def event_log(folder: Path, rows_so_far: Sequence[Json]) -> Iterator[Callable[[Json], None]]:
    """Yields a function that logs a line of the metrics. The horizontal axis counts game steps."""
    with writing(folder):
        shutil.rmtree(folder, ignore_errors=True)
        writer = SummaryWriter(str(folder.absolute()), flush_secs=_FLUSH_SECONDS)

    def log(row: Json) -> None:
        for name, value in _scalars(row):
            writer.add_scalar(name if "/" in name else f"{_GROUPS.get(name, 'run')}/{name}", value, row["steps"])

    with writer:
        for row in rows_so_far:
            log(row)
        yield log


def _scalars(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in values.items():
        if name == "species":
            yield name, len(value)
        elif isinstance(value, Mapping):
            yield from _scalars(value, f"{prefix}{name}/")
        elif isinstance(value, int | float):
            yield prefix + name, value
