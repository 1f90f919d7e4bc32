import re
import subprocess
import sys
from pathlib import Path

import numpy as np

from neurogames.config.overrides import flatten
from neurogames.config.resolve import resolve
from neurogames.experiment.build import Experiment
from neurogames.experiment.players import make_player
from neurogames.keys import Stream, stream_key
from neurogames.optimizers import Outcome
from neurogames.optimizers.evosax_adapter import Evosax
from neurogames.registry import ENCODINGS
from neurogames.testing.trees import same

ROOT = Path(__file__).parent.parent
_FOR_SOME_GAMES = "fuzzy", "utility", "conv", "ntuple"
GENERAL = [name for name in ENCODINGS.names() if not (ENCODINGS.load(name).only_for or name in _FOR_SOME_GAMES)]
SMALL = {
    "task": "pacman_ghosts",
    "population": 16,
    "generations": 8,
    "validate_every": 3,
    "plots": False,
    "task.episodes": 4,
    "task.validation_episodes": 20,
    "task.test_episodes": 50,
}
SMALL_DRILL = {
    "task": "nero",
    "population": 12,
    "plots": False,
    "optimizer.min_age": 60,
    "optimizer.ticks": 100,
    "task.robots": 3,
    "task.lifetime": 60,
    "task.validation_episodes": 2,
    "task.test_episodes": 2,
}


def code_blocks(page, language):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)
    return [code for name, code in blocks if name == language]


def words(settings):
    return [f"{key}={value}" for key, value in settings.items()]


def command(*arguments):
    return [sys.executable, "-m", "neurogames", *map(str, arguments)]


def run_python(code, **options):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def build_task(name, **settings):
    return resolve(flatten({"task": {"name": name, **settings}})).task.settings.build(make_player)


def generational(settings):
    """The experiment, with ordinary NEAT where the task would have rtNEAT."""
    is_real_time = resolve(settings).optimizer.name == "rtneat"
    return Experiment(resolve(settings | {"optimizer": "neat"} if is_real_time else settings))


def some_agent(experiment):
    """A strategy would be compiled for each number of weights, so those are zeros."""
    space, optimizer, key = experiment.encoding.space, experiment.learner.optimizer, stream_key(0, Stream.ASK)
    if isinstance(optimizer, Evosax):
        genomes = space.genomes(np.zeros((1, space.size), np.float32))
    else:
        genomes, _ = optimizer.ask(optimizer.init(key), key)
    return experiment.task.seated(experiment.encoding, genomes.take([0]))


def without_times(run):
    return [{key: value for key, value in row.items() if key != "seconds"} for row in run.metrics]


def assert_same_run(first, second):
    assert without_times(first) == without_times(second)
    assert same(first.champion.arrays(), second.champion.arrays())
    assert first.summary | {"seconds": 0} == second.summary | {"seconds": 0}
    histories = [{key: file.read_bytes() for key, file in run.folder.history().items()} for run in (first, second)]
    assert histories[0].keys() == histories[1].keys()


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def generations(optimizer, count, fitness=None, seed=0):
    """Yields the genomes and the state after each generation. Fitness is random unless given as a function."""
    rng = np.random.default_rng(seed)
    state = optimizer.init(stream_key(seed, Stream.START))
    for generation in range(count):
        genomes, state = optimizer.ask(state, stream_key(seed, Stream.ASK, generation))
        scores = rng.random(len(genomes)) if fitness is None else fitness(genomes)
        state = optimizer.tell(state, genomes, Outcome(scores), stream_key(seed, Stream.TELL, generation))
        yield genomes, state
