"""`evaluate`: any player's test score."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from neurogames.config import objective, pools
from neurogames.config.player_names import parse_player, player_text
from neurogames.config.resolve import resolve
from neurogames.experiment import eval_task
from neurogames.experiment.identity import build_task
from neurogames.experiment.players import make_contestant, make_player, names_a_run, own_search
from neurogames.records.files import write_atomically
from neurogames.settings import make_settings, setting
from neurogames.user_code import names as code_names

if TYPE_CHECKING:
    from neurogames.players import Agent
    from neurogames.tasks import Task


@dataclass(frozen=True)
class EvaluateSettings:
    opponent: str | None = setting(None, "the PLAYER in the other seat, or a list of them")
    episodes: int | None = setting(None, "test games; the task's own number if unset", low=2, high=1_000_000)
    seed: int = setting(0, "picks the test episodes; 0 gives those of summary.json", low=0, high=2**32 - 1)
    save: str | None = setting(None, "a new file for the games: .pgn for chess, .pdn for checkers")


def evaluate(player: Any, /, **settings: Any) -> dict[str, Any]:
    """Plays a player's test episodes.

    Args:
        player: A run, the name of a built-in player, or a player of your own.
        settings: `task` (a name or a dict; a run's own if left out), `opponent`, `episodes`, `seed` and `save`.

    Returns:
        A dict with `task`, `episodes`, `score`, its 95% interval `ci95`, and `metrics`. With opponents or a
        pool of levels, `against` has the score against each, and whether a run's champion has `met` it.
    """
    player = player_text(player)
    given, own = eval_task.split_settings(settings)
    opponents = pools.listed(own.get("opponent"))
    options = make_settings(EvaluateSettings, own if opponents is None else own | {"opponent": None})
    flat = eval_task.with_own_task(given, [player])
    if options.episodes is not None:
        flat = flat | {"task.test_episodes": options.episodes}
    usual = resolve(flat).task.settings
    limits = {f"task.{key}": value for key, value in own_search(player).items() if key in usual.search_fields}
    flat = flat | {key: value for key, value in limits.items() if key not in given}
    opponent = options.opponent or given.get("task.opponent") if opponents is None else opponents
    if opponent is not None:
        flat = eval_task.against(flat, opponent) | {key: given[key] for key in given.keys() & {"task.held_out"}}
    config = resolve(flat)

    from neurogames.arena.environments import environments_kept_open
    from neurogames.experiment.game_records import checked_target, transcript
    from neurogames.experiment.pools import met_by, score_against_each
    from neurogames.training.scoring import score_on_test

    make_opponent = make_player if opponent is None else make_contestant  # The run's own test is repeated as it was.
    task = build_task(config.task.settings, make_opponent)
    if config.fitness and (objective.KEY in given or not code_names.is_code(config.fitness)):
        task = objective.with_fitness(task, config.fitness)
    target = None if options.save is None else checked_target(task, options.save)
    source = eval_task.source_of(player, config.task.name) if names_a_run(player) else None

    def seated(on: "Task") -> "Agent":
        located = parse_player(player).with_path(str(source.path)) if source else player
        return make_player(located, on.sim, on.seat_index, on.test.search)

    agent = seated(task)
    if source:
        source.check_role(task)
        if given.keys() <= {"task", "task.opponent"}:
            source.notice_other_game(config, task)
    met = met_by(source, task) if source else None
    with environments_kept_open():
        result = score_on_test(task, agent, options.seed)
        if against := score_against_each(config, task, result, seated, met, options.seed, in_full=opponent is not None):
            result["against"] = against
    if target:
        games = (transcript(task, agent, player, episode, options.seed) for episode in range(task.test.episodes))
        write_atomically(target, "\n".join(games))
    return {
        "task": config.task.name,
        "player": player,
        "opponents": list(task.test.opponents),
        "score_name": task.score_name,
        **result,
    }
