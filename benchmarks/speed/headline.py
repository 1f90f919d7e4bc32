"""The README's table of speed: a few lines of the tables in docs/performance.md."""

from benchmarks import docs

_LINES = {
    ("Pac-Man rollouts, the default", "plain Python"): "Pac-Man with evolved ghosts",
    ("Pac-Man rollouts, the default", "Numba"): "Pac-Man with evolved ghosts",
    ("NEAT genetics and decoding, 1,000 genomes, 12 x 4", "neat-python"): "A generation of classic NEAT's genetics",
    ("CartPole generation, 1,000 x 500 steps, `mlp`", "evosax"): "An ES generation on CartPole",
    ("MinAtar Breakout", "evosax"): "An ES generation on MinAtar Breakout",
    ("`chess`", "pgx"): "Random games of chess",
    (
        "Flappy Bird in plain Python: `eval_genomes` unchanged, `neat`",
        "neat-python",
    ): "A neat-python program, unchanged",
}
"""How each line's work and peer begin, and what the README calls it."""


def table() -> str:
    page = (docs.ROOT / "docs" / "performance.md").read_text("utf-8")
    measured = [line.strip("| ").split(" | ") for line in page.splitlines() if line.count(" | ") >= 4]
    lines = [["Work", "Ours", "Peer", "Our speed over theirs"]]
    for (work, peer), name in _LINES.items():
        (cells,) = (cells for cells in measured if cells[0].startswith(work) and cells[2].startswith(peer))
        lines.append([name, cells[1], cells[2], cells[4]])
    return docs.markdown_table(lines)


def publish() -> None:
    docs.publish("speed", table())
