import pytest

from neurogames.viz import comparison_text


def result_of(*different):
    names = [("mlp", "neat"), ("mlp", "marker"), ("neat", "marker")]
    pairs = [
        {"first": a, "second": b, "different": is_so, "verdict": ""}
        for (a, b), is_so in zip(names, different, strict=False)
    ]
    methods = [
        {"name": "mlp", "settings": {"optimizer": "cma_es"}},
        {"name": "own", "settings": {"optimizer": "a.py:B"}},
    ]
    return {"comparable": True, "pairs": pairs, "methods": methods}


@pytest.mark.parametrize(
    ("different", "words"),
    [
        ((True, True, False), "mlp is best: it beats neat and marker,"),
        ((False, True, True), "It beats marker, but these seeds cannot tell it from neat."),
        ((False, False, False), "But these seeds cannot tell it from neat or marker."),
        ((), "no verdict"),
    ],
)
def test_the_verdict_is_about_the_leader(different, words):
    assert words in comparison_text.verdict(result_of(*different))


def test_it_names_the_evolution_strategy_and_the_correction():
    text = comparison_text.methods_text(result_of(True))
    assert text == "mlp is trained by cma_es, an evolution strategy (ES). own is trained by a.py:B."
    assert "Holm's method for the 3 pairs" in comparison_text.pair_findings(result_of(True, True, True))[-1]
    assert "needs no correction" in comparison_text.pair_findings(result_of(True))[-1]
