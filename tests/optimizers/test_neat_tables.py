import numpy as np

from neurogames.encodings.neat import GraphGenomes, GraphSpace
from neurogames.encodings.neat.genomes import LINK
from neurogames.optimizers.neat.settings import FastNeat
from neurogames.records import archive
from tests.helpers import generations

SPACE = GraphSpace(3, 2, False, ("sigmoid",), ("sum",))


def test_equal_genomes_are_stored_as_equal_bytes_whatever_their_padding_holds(tmp_path):
    ((genomes, _),) = generations(FastNeat().build(SPACE, 4), 1, lambda genomes: np.zeros(4))
    files = []
    for padding in (0, 255):
        links = np.full(genomes.links.nbytes, padding, np.uint8).view(LINK)
        for name in LINK.names:
            links[name] = genomes.links[name]
        archive.save(path := tmp_path / f"{padding}.npz", {"genome": GraphGenomes(genomes.nodes, links).arrays()})
        assert SPACE.load(archive.load(path)["genome"]).links.tolist() == genomes.links.tolist()
        files.append(path.read_bytes())
    assert files[0] == files[1]
