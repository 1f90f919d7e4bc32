"""`visualize`: a run's pictures and its report."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from neurogames.api import replays
from neurogames.config.given_code import code_in, with_code_as_given, without_repeated_code
from neurogames.config.overrides import as_given
from neurogames.config.player_names import parse_player
from neurogames.config.resolve import Config, resolve_stored
from neurogames.encodings import Genomes
from neurogames.errors import UserError
from neurogames.experiment import pretrained
from neurogames.experiment.game_records import record_suffix, transcript
from neurogames.experiment.identity import build_task
from neurogames.experiment.players import make_player
from neurogames.experiment.run import Run, load
from neurogames.files.yaml import read_config
from neurogames.records import archive
from neurogames.records.comparison import is_validated_as_tested
from neurogames.records.files import write_atomically
from neurogames.records.folder import is_run
from neurogames.registry import PLAYERS
from neurogames.settings import as_typed
from neurogames.shapes import Scene
from neurogames.sims.python_env import FitnessFunctionEnv
from neurogames.tasks import Task
from neurogames.user_code import names as code_names
from neurogames.viz import cast, curves
from neurogames.viz.drawn import DrawnNetwork
from neurogames.viz.genomes import draw_figure
from neurogames.viz.render import to_png, to_svg
from neurogames.viz.replay import Replay, replay_gif
from neurogames.viz.report import CastSection, Report, report_page
from neurogames.viz.topology import contact_sheet

MOST_SLIDER_STOPS = 40
SLIDER_SHAPES = 40_000
"""Large networks get fewer stops on the report's slider, to keep the page to a few megabytes."""
GROWTH_PANELS = 6
_LONGEST_SIDE = 4000
_STAND_IN = {
    replays.TYPICAL: replays.Episode(0, "A game against random moves, since the run's own opponent is not loaded.")
}


def visualize(run: str | Path | Run, /, **settings: Any) -> list[Path]:
    """Draws a run, finished or not, into its folder. Returns the files, the report last.

    A run of the user's own game needs that game again, as `task`.
    """
    if pretrained.is_meant(run) or Path(run).is_relative_to(pretrained.HOME):
        raise UserError("a shipped champion has no run to draw. Watch it with `play champion task=TASK seat=watch`.")
    run = load(run)
    given = as_given(settings)
    if unused := without_repeated_code(given, run.settings):
        raise UserError(f"visualize draws a run as it was trained, so it takes no other {min(unused)}=.")
    config = resolve_stored(with_code_as_given(run.settings, given))
    playable = config.with_players(lambda player: player if _is_available(player) else "random").task.settings
    task = build_task(playable, make_player)
    run.notice_other_game(config, task)
    return draw(run, config, task, has_stand_ins=playable.test_conditions() != config.task.settings.test_conditions())


def _is_available(player: str) -> bool:
    name, path = (parsed := parse_player(player)).name, parsed.path
    if name is None:  # A run, or else a name that was registered when the run was made.
        return is_run(path) or pretrained.is_meant(path)
    return PLAYERS.is_available(name) and all(map(code_names.is_allowed, code_names.names_in(player)))


def draw(run: Run, config: Config, task: Task, has_stand_ins: bool = False) -> list[Path]:
    """Draws a run whose own `config` and `task` these are. `has_stand_ins` if `random` plays for a missing player."""
    rows, summary = run.metrics, run.summary
    encoding = run.encoding if run.folder.champion.exists() else config.build_encoding(task)
    method = f"{config.encoding.name} on {config.task.name}"
    files: dict[str, bytes | str] = {}
    charts: dict[str, bytes] = {}
    if rows:
        baselines = summary["baselines"] if summary and is_validated_as_tested(summary) else {}
        final = (run.stored_champion["generation"], run.stored_champion["validation"]) if summary else None
        charts["curve"] = curves.learning_curve(rows, method, task.score_name, baselines, final)
        if "species" in rows[0]:
            charts["species"] = curves.species_stack(rows)
        if "species" in rows[0] or len({(row["hidden"], row["links"]) for row in rows}) > 1:
            charts["size"] = curves.size_curve(rows, encoding.size_names)
    files |= {f"{name}.png": png for name, png in charts.items()}

    def drawn(genome: Genomes, title: str) -> DrawnNetwork:
        return draw_figure(encoding.figure(genome, task.io), title)

    champion, cast_section = None, None
    films: dict[str, Replay] = {}
    further: dict[str, bytes] = {}
    if run.folder.champion.exists():
        run.check_seat(task.sim, task.seat_index)
        champion = drawn(run.champion, f"Champion, generation {run.stored_champion['generation']}")
        files |= {"topology.svg": to_svg(champion.scene), "topology.png": _png(champion.scene, 2)}
        if not isinstance(task.sim, FitnessFunctionEnv):
            agent = task.seated(encoding, run.champion)
            episodes = _STAND_IN if has_stand_ins else replays.notable_episodes(task, agent)
            films = {
                name: replays.film(task, agent, champion, one, encoding.is_network) for name, one in episodes.items()
            }
            if not (has_stand_ins and (run.path / "replay.gif").exists()):
                files["replay.gif"] = replay_gif(films[replays.TYPICAL])
        if cast_section := _cast(run, task, drawn):
            files["archive.png"] = _png(cast_section.picture.scene, 2)
        for name, figure in encoding.further_figures(run.champion, task.io).items():
            further[name] = _png(draw_figure(figure, f"The champion of {method}").scene, 1.5)
        files |= {f"{name}.png": png for name, png in further.items()}
        if not has_stand_ins and (suffix := record_suffix(task)):
            files[f"game{suffix}"] = transcript(task, task.seated(encoding, run.champion), "champion", 0)

    stops = MOST_SLIDER_STOPS if champion is None else SLIDER_SHAPES // len(champion.scene.shapes)
    networks: dict[str, DrawnNetwork] = {}
    for generation, file in _spread(list(run.folder.history().items()), int(np.clip(stops, 3, MOST_SLIDER_STOPS))):
        if file.exists() and run.has_its_encoding:  # A run in progress thins its history.
            genome = encoding.space.load(archive.load(file)["genome"])
            networks[f"generation {generation}"] = drawn(genome, f"Best of generation {generation}")
    if networks:
        files["growth.png"] = _png(contact_sheet(_spread([one.scene for one in networks.values()], GROWTH_PANELS)), 1)
    if champion:
        networks["champion"] = champion

    code = [f"{key}={as_typed(run.settings[key])}" for key in code_in(run.settings)]
    command = shlex.join(["neurogames", "train", f"config={run.folder.config}", *code])
    title = f"{method}: {run.path.resolve().name}"
    stored = read_config(run.folder.config)
    report = Report(title, summary, rows, charts, networks, films, command, stored, further, cast_section)
    files["report.html"] = report_page(report)
    for name, content in files.items():
        write_atomically(run.path / name, content, durable=False)
    return [run.path / name for name in files]


def _spread(items: list, count: int) -> list:
    """Returns at most `count` of the items, evenly spaced, with the first and the last."""
    return [items[index] for index in np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)]


def _png(scene: Scene, scale: float) -> bytes:
    return to_png(scene, min(scale, _LONGEST_SIDE / max(scene.width, scene.height)))


def _cast(run: Run, task: Task, drawn: Callable[[Genomes, str], DrawnNetwork]) -> CastSection | None:
    """Draws the run's map or front, if it has one, and films a few of its players."""
    elites = run.archive if run.has_its_encoding else None
    if elites is None or not elites.axes:
        return None
    films = {}
    for letter, member in () if isinstance(task.sim, FitnessFunctionEnv) else cast.chosen_members(elites).items():
        genome, pick = elites.genomes.take([member]), cast.pick_of(elites, member)
        agent = task.seated(run.encoding, genome)
        number, caption = replays.notable_episodes(task, agent)[replays.TYPICAL]
        about = f"{letter} is the PLAYER {run.path}:{pick}, with {cast.describe(elites, member)} in training."
        episode = replays.Episode(number, f"{about} {caption}")
        films[letter] = replays.film(task, agent, drawn(genome, f"{letter}, {pick}"), episode, run.encoding.is_network)
    return CastSection("The map of styles" if cast.is_map(elites) else "The front", cast.draw_cast(elites), films)
