import ast
import graphlib
import os
from pathlib import Path

import jax
import numpy as np
import pytest
from scipy import stats

from neurogames import keys
from neurogames.errors import UserError
from neurogames.registry import Registry
from neurogames.runtime import xla
from tests.helpers import ROOT, run_python


def test_importing_loads_no_jax_and_changes_no_flag():
    code = "import os, sys, neurogames; print('jax' in sys.modules, 'XLA_FLAGS' in os.environ)"
    assert run_python(code, env={k: v for k, v in os.environ.items() if k != "XLA_FLAGS"}) == "False False"


@pytest.mark.parametrize(
    ("theirs", "kept"),
    [
        ("", ""),
        ("--xla_dump_to=x", "--xla_dump_to=x "),
        ("--xla_backend_extra_options=a=1", ",a=1"),
        ("--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=5", "threshold=5"),
    ],
)
def test_the_users_xla_flags_are_kept(theirs, kept):
    flags = xla.with_fast_loops(theirs)
    assert kept in flags
    assert flags.count("xla_backend_extra_options") == flags.count("small_while_loop") == flags.count("unroll") == 1


def test_streams_share_no_episode_key():
    roots = [keys.stream_key(seed, stream, gen) for seed in range(4) for stream in keys.Stream for gen in range(4)]
    episodes = jax.vmap(jax.vmap(jax.random.fold_in, (None, 0)), (0, None))(jax.numpy.stack(roots), np.arange(200))
    words = np.asarray(jax.random.key_data(episodes)).reshape(-1, 2)
    assert len(np.unique(words, axis=0)) == len(words)


@pytest.mark.parametrize("seed", [0, 1])
def test_quick_draws_are_uniform_and_independent_along_steps_and_lanes(seed):
    key = jax.random.key(seed)
    draws = np.asarray(jax.vmap(lambda n: keys.quick_uniform(keys.nth_key(key, n), (2,)))(np.arange(100_000)))
    assert 0 <= draws.min() <= draws.max() < 1
    for first, second in ((draws[:, 0], draws[:, 1]), (draws[:-1:2, 0], draws[1::2, 0])):
        counts = np.histogram2d(first, second, bins=16, range=[(0, 1), (0, 1)])[0]
        assert stats.chisquare(counts.ravel()).pvalue > 1e-3


def test_registry_ignores_case_and_refuses_a_taken_name():
    registry = Registry("encoding", ("numbers:Number",), {"mlp": "dense:Mlp"})
    registry.add("Mine", int)
    assert registry.load(" MINE ") is int
    with pytest.raises(UserError, match="taken"):
        registry.add("MLP", int)


def test_another_package_adds_a_name_through_an_entry_point(monkeypatch):
    info = Path("plugin-1.0.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[neurogames.encodings]\nHalves = fractions:Fraction\n")
    monkeypatch.syspath_prepend(Path.cwd())
    assert Registry("encoding", ("numbers:Number",), {}).load("halves").__name__ == "Fraction"


def test_no_module_imports_itself_by_any_path():
    imports = {}
    for file in (ROOT / "neurogames").rglob("*.py"):
        module = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        statements = [node for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, ast.ImportFrom)]
        imports[module] = [(node.module, f"{node.module}.{name.name}") for node in statements for name in node.names]
    graph = {module: {inner if inner in imports else outer for outer, inner in own} for module, own in imports.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > len(imports)
