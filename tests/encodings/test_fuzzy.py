import re
from functools import reduce
from operator import and_
from pathlib import Path

import jax
import numpy as np
import pytest
import skfuzzy
from skfuzzy import control

import neurogames
from neurogames.encodings.contract import SeatIO
from neurogames.encodings.fuzzy import Fuzzy, files
from neurogames.encodings.fuzzy.controller import SELECTOR
from neurogames.encodings.fuzzy.engine import infer, tabulate
from neurogames.encodings.rulebooks import SHIPPED
from neurogames.errors import UserError
from neurogames.sims.space_invaders import SpaceInvaders
from tests.helpers import code_blocks

NAMES = SeatIO.of(SpaceInvaders(), 0)
TEXT = (SHIPPED / "space_invaders.yaml").read_text()
SYSTEM = Fuzzy().build(NAMES)
BATCHED = jax.jit(jax.vmap(infer, (None, 0)))


def mutants(count):
    space = SYSTEM.space
    numbers = np.random.default_rng(0).normal(scale=0.6, size=(count, space.size))
    return SYSTEM.initial_genome.join(space.genomes(numbers))


def oracle_variable(kind, name, classes):
    """Sensors are sampled at their corners, which is exact, and outputs finely."""
    corners = [corner for one in classes for corner in one.corners]
    is_output = kind is control.Consequent
    places = np.linspace(min(corners), max(corners), 801) if is_output else np.unique([-99, *corners, 99])
    variable = kind(places, name)
    for one in classes:
        ends = {"falls": [-99, -99, *one.corners], "rises": [*one.corners, 99, 99]}.get(one.shape, one.corners)
        variable[one.name] = (skfuzzy.trimf if len(ends) == 3 else skfuzzy.trapmf)(places, list(ends))
    return variable


def oracle(controller, table):
    """A table as a scikit-fuzzy system. The selector is given an output with a class for each behaviour."""
    variables = {"always": control.Antecedent(np.array([0, 1]), "always")}
    variables["always"]["true"] = np.ones(2)
    for kind, classes in ((control.Antecedent, controller.sensors), (control.Consequent, controller.outputs)):
        for name in {one.variable for one in classes}:
            variables[name] = oracle_variable(kind, name, [one for one in classes if one.variable == name])
    variables[SELECTOR] = control.Consequent(np.linspace(0, 1, 21), SELECTOR)
    variables[SELECTOR].automf(names=list(controller.behaviours))

    def term(clause):
        return (
            ~variables[clause.variable][clause.name] if clause.is_negated else variables[clause.variable][clause.name]
        )

    rules = [
        control.Rule(
            reduce(and_, map(term, rule.conditions), variables["always"]["true"]),
            term(rule.conclusion) % float(rule.weight),
        )
        for rule in controller.table(table)
    ]
    return control.ControlSystemSimulation(control.ControlSystem(rules), lenient=True), variables


def asked(simulation, features):
    given = dict(zip(NAMES.features, features.tolist(), strict=True)) | {"always": 1}
    simulation.inputs({one.label: given[one.label] for one in simulation.ctrl.antecedents})
    simulation.compute()
    return simulation.output


def inferred(controller, inputs):
    return jax.device_get(BATCHED(tabulate(controller, NAMES.features, NAMES.outputs), inputs))


@pytest.mark.filterwarnings("ignore:Passing more than 2 positional:DeprecationWarning")
@pytest.mark.parametrize("index", range(3))
def test_the_engine_agrees_with_scikit_fuzzy(index):
    """The hand-written controller, and two mutants. Inputs fall among each sensor's corners."""
    controller, rng = SYSTEM.controller(mutants(2), index), np.random.default_rng(index)
    corners = [
        [x for one in controller.sensors if one.variable == name for x in one.corners] for name in NAMES.features
    ]
    inputs = np.float32([rng.choice(own or [0], 60) + rng.normal(0, 0.1, 60) for own in corners]).T
    selector, variables = oracle(controller, SELECTOR)
    for features, behaviour in zip(inputs, inferred(controller, inputs)[1], strict=True):
        asked(selector, features)
        support = [variables[SELECTOR][name].membership_value[selector] or 0 for name in controller.behaviours]
        assert support[behaviour] == pytest.approx(max(support), abs=1e-5)
    for name in controller.behaviours:
        alone = controller._replace(behaviours=(name,), rules=tuple(controller.table(name)))
        simulation = oracle(controller, name)[0]
        for features, ours in zip(inputs[:20], inferred(alone, inputs)[0], strict=False):
            simulation.reset()
            theirs = asked(simulation, features)
            assert ours == pytest.approx([theirs.get(output, 0) for output in NAMES.outputs], abs=0.03)


def test_any_controller_survives_a_round_trip():
    genomes = mutants(12)
    for index in range(len(genomes)):
        controller = SYSTEM.controller(genomes, index)
        assert files.read(files.write(controller), "it", NAMES) == controller
    assert SYSTEM.controller(genomes) == files.read(TEXT, "it", NAMES)


def test_a_file_as_people_save_it_reads_the_same():
    untidy = TEXT.upper().replace("BEHAVIOURS", "Behaviors").replace(" IS ", "  is ").replace("\n", "  \r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        Path("c.yaml").write_bytes(untidy.encode(encoding))
        assert Fuzzy("c.yaml").build(NAMES) == SYSTEM


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  danger:", "  dangr:", "unknown sensor 'dangr'.*danger"),
        ("if lowest_y is low", "if lowest_z is low", "unknown sensor 'lowest_z'"),
        ("if lowest_y is low", "if lowest_y is lo", "unknown class of lowest_y 'lo'"),
        ("if lowest_y is low", "if march is low", "unknown class of march 'low'"),
        ("always closest", "always nearest", "unknown behaviour 'nearest'"),
        ("always fire is hold", "always fire is wait", "unknown class of fire 'wait'"),
        ("present: rises 0 1", "present: rises 1 0", "rising order"),
        ("present: rises 0 1", "present: rises 0 nan", "not a number"),
        ("is hold with 0.1", "is hold with 2", "from 0 to 1"),
        ("if lowest_y is low", "if lowest_y is low or danger is high", "each side of an `or`"),
        pytest.param("if lowest_y is low", "if lowest_y is " + "low" * 700, "at most 2,000 characters", id="long"),
        ("  cover:", "  Bonus:", "there twice"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message):
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    with pytest.raises(UserError, match=f"(?i)^c.yaml, line {line}: .*{message}"):
        files.read(TEXT.replace(old, new, 1), "c.yaml", NAMES)


def test_a_diff_names_each_change():
    changed = TEXT.replace("present: rises 0 1", "present: rises 0.5 1").replace("- always fire is hold", "# ")
    Path("c.yaml").write_text(re.sub(r"always closest.*", "always lowest with 0.1", changed))
    selector, bonus, meaning = neurogames.diff("c.yaml", task="space_invaders")
    assert re.fullmatch(r'selector: "always closest.*" has become "always lowest with 0.1".', selector)
    assert bonus == 'bonus: "always fire is hold with 0.1" is gone.'
    assert meaning == "bonus: present now means above 1, fading out at 0.5; it was above 1, fading out at 0."


def test_a_class_narrower_than_the_samples_still_counts():
    narrow = TEXT.replace("triangle -1 -0.5 0", "triangle -1.001 -1 -0.999").replace("0 0.5 1", "0.999 1 1.001")
    outputs, _ = inferred(files.read(narrow, "it", NAMES), np.zeros((1, len(NAMES.features)), np.float32))
    assert outputs[0, 1] == pytest.approx(1, abs=0.03)


def test_the_docs_example_balances_a_pole():
    Path("pole.yaml").write_text(code_blocks("docs/rulebooks.md", "yaml")[0])
    assert neurogames.evaluate("fuzzy:file=pole.yaml", task="cartpole", episodes=20)["score"] > 100
