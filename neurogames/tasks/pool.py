"""The opponents and levels that one run trains on, each as a task of its own."""

from typing import NamedTuple

from neurogames.tasks.contract import Task


class Member(NamedTuple):
    """One opponent on one level. Where the run plays itself, the task's `pairings` say how."""

    name: str
    task: Task
    is_past: bool = False  # whether the opponents are the run's past champions
    is_peers: bool = False  # whether they are the other candidates

    @property
    def is_fixed(self) -> bool:
        """Whether it stays the same throughout a run."""
        return not (self.is_past or self.is_peers)


class Pool(NamedTuple):
    """The first member is fixed, and gives the validation score."""

    members: tuple[Member, ...]
    past_champions: int = 0  # how many the run keeps
