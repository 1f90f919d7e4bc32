"""The learning figures that the docs state: what each row measures, and the table that it makes of the numbers."""

from benchmarks.learning.rows import (
    action,
    boards,
    casts,
    champions,
    comparisons,
    endurance,
    general,
    learners,
    pacman,
    planners,
    rulebooks,
    squads,
    yardsticks,
)

ROWS = {
    **general.ROWS,
    **pacman.ROWS,
    **comparisons.ROWS,
    **boards.ROWS,
    **action.ROWS,
    **endurance.ROWS,
    **planners.ROWS,
    **learners.ROWS,
    **rulebooks.ROWS,
    **squads.ROWS,
    **yardsticks.ROWS,
    **casts.ROWS,
    **champions.ROWS,
}
