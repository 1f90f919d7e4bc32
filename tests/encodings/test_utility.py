import math
from pathlib import Path
from xml.etree import ElementTree

import jax
import numpy as np
import pytest

import neurogames
from neurogames.encodings.contract import SeatIO
from neurogames.encodings.rulebooks import SHIPPED
from neurogames.encodings.utility import Utility, files
from neurogames.errors import UserError
from neurogames.sims.agenda import Agenda
from neurogames.sims.campaign import Campaign

NAMES = SeatIO.of(Campaign(), 0)
TEXT = (SHIPPED / "campaign.xml").read_text()
AI = Utility().build(NAMES)
SPACE = AI.space


def mutants(count, rounds):
    rng, genomes = np.random.default_rng(0), AI.initial_genome.take([0] * count)
    for _ in range(rounds):
        genomes = SPACE.mutate(genomes, rng)
    return genomes


def standing(text, option, features):
    """An option's rank and weight, straight from the file."""
    known = {f"{one.name}Consideration": one for one in NAMES.agenda.considerations}
    rank, bonus, multiplier = 0, 0.0, 1.0
    for element in ElementTree.fromstring(text).findall(f"Scorer[@taskId='{option.task}']/*"):
        values = {child.get("name"): float(child.get("value")) for child in element}
        one = known.get(element.get("name"))
        read = one.scale * features.get(one.reads.format(target=option.target), 0) if one else 0
        if values.get("minimum", -math.inf) <= read <= values.get("maximum", math.inf):
            bonus += values.get("bonusIfMet", 0) + values.get("bonusToSet", 0) + read * values.get("bonusPerUnit", 0)
            rank = max(rank, values.get("rankIfMet", 0), values.get("rankToSet", 0))
            multiplier *= values.get("multiplierIfMet", 1)
    return rank, bonus * multiplier


def test_options_are_ordered_as_the_file_says():
    genomes, inputs = mutants(6, 60), np.random.default_rng(0).normal(0.3, 0.6, (4, AI.inputs)).astype(np.float32)
    outputs = jax.jit(jax.vmap(lambda params: AI.apply(params, (), inputs)[0]))(AI.decode(genomes))
    ranks = set()
    for index, rows in enumerate(np.asarray(outputs)):
        text = AI.text(genomes.take([index]))
        for row, ours in zip(inputs.tolist(), rows, strict=True):
            features = dict(zip(NAMES.features, row, strict=True))
            theirs = [standing(text, option, features) for option in NAMES.agenda.options]
            wanted = [(rank, weight) if weight > 1e-6 else (-1, 0) for rank, weight in theirs]
            ordered = [wanted[option] for option in np.argsort(ours)]
            assert np.allclose(ordered, sorted(wanted), rtol=1e-3, atol=1e-5)
            ranks |= {rank for rank, _ in wanted}
    assert {-1, 0, 1} <= ranks


def test_a_threshold_is_met_by_its_own_value():
    """A feature is the game's number over a scale, which float32 cannot always undo."""
    for turn in range(1, 16):
        limits = "".join(
            f'<Consideration name="TurnAt{test}"><Variable name="{name}" value="{turn}"/>'
            '<Variable name="bonusIfMet" value="1"/></Consideration>'
            for test, name in (("Least", "minimum"), ("Most", "maximum"))
        )
        ai = Utility(f'<ScorerSet>\n<Scorer taskId="Rest">{limits}</Scorer></ScorerSet>').build(NAMES)
        params, features = (
            jax.tree.map(lambda leaf: leaf[0], ai.decode(ai.initial_genome)),
            np.zeros(ai.inputs, np.float32),
        )
        features[0] = np.float32(turn) / np.float32(15)
        assert ai.apply(params, (), features)[0][0] == pytest.approx(math.log(2))


def test_any_set_of_scorers_survives_a_round_trip():
    genomes = AI.initial_genome.join(mutants(10, 40))
    for index in range(len(genomes)):
        scorers = SPACE.scorers(genomes, index)
        assert files.read(files.write(scorers), "it", NAMES.agenda) == scorers


def test_the_first_population_is_individual_zero_and_its_mutants():
    genomes = SPACE.fresh(60, np.random.default_rng(0))
    zero, *others = (AI.summary(genomes.take([index]), NAMES)["changes"] for index in range(len(genomes)))
    assert zero == []
    assert sum(map(bool, others)) > 50
    assert {change.split()[2] for changes in others for change in changes} >= {"gained:", "dropped:", "multiplies"}


def test_thresholds_spread_over_a_narrow_range_and_targets_may_be_numbers():
    agenda = Agenda.of([("Go", 0), ("Go", 1)], [("High", "air_{target}", "at_least", "the air", 1000.0, 1040.0)])
    ai = Utility("<ScorerSet/>\n").build(SeatIO("it", ("air_0", "air_1"), ("a", "b"), agenda))
    genomes = ai.space.fresh(100, np.random.default_rng(0))
    assert len(set(genomes.leaves["values"][genomes.leaves["which"] == 1][:, 0])) > 15


def test_crossover_swaps_considerations_and_loses_none():
    def held(genomes, *indices):
        return sorted(
            repr((task, slot)) for i in indices for task, s in SPACE.scorers(genomes, i).items() for slot in s
        )

    parents = mutants(2, 10)
    children = SPACE.crossover(parents.take([0]), parents.take([1]), np.random.default_rng(0))
    assert held(children, 0, 1) == held(parents, 0, 1)
    assert held(children, 0) not in (held(parents, 0), held(parents, 1))


def test_a_file_as_people_save_it_reads_the_same():
    untidy = '\n<?xml version="1.0" encoding="utf-16"?>\n' + TEXT.lower().replace('="', '=" ').replace("\n", " \r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        Path("a.xml").write_bytes(untidy.encode(encoding))
        assert Utility("a.xml").build(NAMES) == AI


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("PurseConsideration", "PurceConsideration", "unknown consideration 'PurceConsideration'.*PurseConsideration"),
        ('taskId="Court"', 'taskId="Caught"', "unknown task 'Caught'"),
        ('taskId="Court"', 'taskId="Rally"', "there twice"),
        ('name="minimum"', 'name="maximum"', "unknown variable 'maximum'"),
        ('"minimum" value="14"', '"minimum" value="13.5"', "whole number"),
        ('"minimum" value="14"', '"minimum" value="inf"', "whole number"),
        ('"minimum" value="14"', '"minimum" value="&turn;"', "undefined entity"),
        ("<ScorerSet", '<!DOCTYPE s [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><ScorerSet', "entities are not allowed"),
        ("<ScorerSet", '<!DOCTYPE s [<!ENTITY a SYSTEM "a.txt">]><ScorerSet', "entities are not allowed"),
        ("</Scorer>", "</Scorers>", "not valid XML"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message):
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    with pytest.raises(UserError, match=f"(?i)^a.xml, line {line}: .*{message}"):
        files.read(TEXT.replace(old, new, 1), "a.xml", NAMES.agenda)


def test_a_diff_names_each_change():
    Path("a.xml").write_text(TEXT.replace('"minimum" value="14"', '"minimum" value="12"'))
    (change,) = neurogames.diff("a.xml", task="campaign")
    assert change.startswith("Bribe now multiplies by 3 if the turn is at least 12. Before: ")
