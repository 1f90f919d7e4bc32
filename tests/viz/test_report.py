import dataclasses
import json
import re
import shutil

from PIL import Image
from playwright.sync_api import expect

import neurogames
from neurogames.experiment.observer import Observer
from neurogames.sims.xor import Xor
from neurogames.viz import charts
from tests.browser import draws, needs_browser, opened, pixels

HOSTILE = "<script>x</script>"


def test_a_run_ends_with_its_pictures(finished_run):
    for name in ("curve.png", "topology.png", "growth.png", "species.png", "size.png", "replay.gif"):
        with Image.open(finished_run.path / name) as image:
            assert len(image.convert("RGB").getcolors(1 << 24)) > 20
            assert name != "replay.gif" or image.n_frames > 10
    assert "Pac-Man dx" in (finished_run.path / "topology.svg").read_text()


def test_baselines_cross_validation_curves_only_if_the_opponent_is_the_same(finished_run, monkeypatch):
    crossed = []
    monkeypatch.setattr(charts, "baseline_lines", lambda axes, baselines, **_: crossed.append(bool(baselines)))
    monkeypatch.setattr("neurogames.api.replays.MOST_FRAMES", 2)
    neurogames.compare(finished_run)
    assert crossed == [True, True, True]

    crossed.clear()
    other = neurogames.load(shutil.copytree(finished_run.path, "other"))
    other.folder.summary.write_text(json.dumps(other.summary | {"test_opponent_met_before": False}))
    neurogames.visualize(other)
    neurogames.compare(other)
    assert crossed == [False, True]


@needs_browser
def test_the_slider_and_the_replay_work_offline(finished_run):
    shutil.copy(finished_run.path / "report.html", "alone.html")
    with opened("alone.html") as page:
        expect(page.locator("#generation-label")).to_have_text("champion")
        champion = pixels(page, "#topology")
        page.locator("#generation").fill("0")
        expect(page.locator("#generation-label")).to_have_text("generation 1")
        assert pixels(page, "#topology") != champion

        expect(page.locator("#frame")).not_to_have_value("0")
        page.get_by_role("button", name="Pause").click()
        paused_at = page.locator("#frame").input_value()
        page.wait_for_timeout(300)
        assert page.locator("#frame").input_value() == paused_at
        views = []
        for frame in ("0", "9"):
            page.locator("#frame").fill(frame)
            views.append((pixels(page, "#game"), pixels(page, "#activity")))
        assert views[0][0] != views[1][0]
        assert views[0][1] != views[1][1]
        page.get_by_role("button", name="Play").click()
        expect(page.locator("#frame")).not_to_have_value("9")
        assert "neurogames train config=" in page.inner_text("main")


@needs_browser
def test_a_run_and_an_input_named_like_a_script_show_as_text(monkeypatch):
    (seat,) = Xor().seats
    monkeypatch.setattr(Xor, "seats", (dataclasses.replace(seat, features=(HOSTILE, "$b^$")),))
    run = neurogames.evolve(task="xor", generations=3, out=HOSTILE)
    with opened(run.path / "report.html") as page:
        draws(page, HOSTILE)
        assert HOSTILE in page.inner_text("main")
        assert page.locator("script").count() == 2


@needs_browser
def test_a_run_in_progress_has_a_report(toy):
    class DrawMidway(Observer):
        def generation(self, metrics):
            if metrics["generation"] == 4:
                neurogames.visualize("run")

    neurogames.evolve(observer=DrawMidway(), **toy, checkpoint_seconds=0, out="run")
    with opened("run/report.html") as page:
        assert "has not ended" in page.inner_text("main")
        assert "After 4 generations" in page.inner_text("main")
        assert page.locator("canvas").count() == 3


def point_at(page, canvas, series, kind, words):
    """Moves the pointer to the first shape of this kind whose note has these words. Returns the place."""
    place = page.evaluate(
        f"""([canvas, kind, words]) => {{
          const {{ shapes, frames }} = {series}, frame = frames.at(-1);
          const shapeOf = ([place]) => shapes[frame.shapes[place]];
          const fits = (note) => shapeOf(note)[0] === kind && note[1].includes(words);
          const [, ...fields] = shapeOf(frame.notes.findLast(fits));
          const [x, y] = kind === "Line" ? fields[0][9] : fields;
          const scale = document.querySelector(canvas).clientWidth / frame.width;
          return {{ x: x * scale, y: y * scale }};
        }}""",
        [canvas, kind, words],
    )
    page.locator(canvas).scroll_into_view_if_needed()
    page.wait_for_timeout(100)
    page.locator(canvas).hover(position=place)
    return place


@needs_browser
def test_a_map_shows_its_players_and_a_network_explains_itself():
    few = {"task.opponent": "cost_based", "task.held_out": [], "task.episodes": 4, "task.test_episodes": 60}
    run = neurogames.evolve(
        task="pacman_ghosts", encoding="mlp", optimizer="map_elites", population=32, generations=12, **few
    )
    with opened(run.path / "report.html") as page:
        expect(page.locator("#caption")).to_contain_text("The median of all 60 test episodes. It ends after")
        assert ("(caught)" in page.inner_text("#caption")) == (run.summary["score"] >= 0.5)
        page.locator("#choices button").last.click()
        expect(page.locator("#caption")).to_contain_text(re.compile("The (best|worst) of all 60"))
        assert "The slider has the best of each generation" in page.inner_text("main")

        place = point_at(page, "#cast", "data.cast.picture", "Circle", "B, cell=")
        expect(page.locator("#tip")).to_contain_text(re.compile(r"B, cell=\d+\sdistance"))
        page.locator("#cast").click(position=place)
        expect(page.locator("#cast-caption")).to_contain_text(f"B is the PLAYER {run.path}:cell=")
        page.wait_for_timeout(1000)  # for the page to end its scrolling

        point_at(page, "#topology", "data.growth.networks", "Circle", "Output up")
        expect(page.locator("#tip")).to_contain_text("Output up: the sum of its links, with bias")
        point_at(page, "#topology", "data.growth.networks", "Line", "weight")
        expect(page.locator("#tip")).to_contain_text(re.compile(r" to .*: weight [+-]"))
        page.set_viewport_size({"width": 390, "height": 800})
        page.reload()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
