import random

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from neurogames.errors import UserError
from neurogames.sims.platformer import Platformer, Rules, generator, load_level, parse_level
from neurogames.sims.platformer.game import CLEARED
from tests.twins import platformer as twin

SIM, KEY = Platformer(), jax.random.key(0)
CAVE = """
..........F.....####....................
....====........#..#...........F........
.........#......#..#....==..............
.......###.W..........H.........###.....
.P..S....####...####..==W............W.G
#####.#######..##########.#.############
"""
generate, start = jax.jit(generator.generate), jax.jit(SIM.init)


@jax.jit
def step(rules, state, buttons):
    state, (reward,) = SIM.step(rules, state, (buttons,), KEY)
    views = [Platformer(grid).observe(rules, state, 0) for grid in (3, 5, 7)]
    hero, ball = state.hero, state.fireball
    numbers = *hero[:4], state.lives, state.shield, state.kills, *(value * (ball.life > 0) for value in ball)
    return state, (jnp.stack(numbers), jnp.concatenate(views), SIM.ending(rules, state), reward)


def play_beside_the_twin(rules, seed):
    """Holds random buttons for random spells, mostly heading right."""
    state, rng = start(rules, jax.random.key(seed)), random.Random(seed)
    game, covered = twin.Game(twin.lines_of(jax.device_get(state.level)), int(rules.max_steps)), 0
    chances, buttons = (0.15, 0.85, 0.1, 0.55, 0.5), [False] * 5
    while game.ending == "running":
        buttons = [
            rng.random() < chance if rng.random() < 0.25 else held
            for chance, held in zip(chances, buttons, strict=True)
        ]
        game.step(*buttons)
        state, seen = step(rules, state, np.array(buttons))
        numbers, views, ending, reward = (np.asarray(part).tolist() for part in seen)
        assert numbers == [
            game.x,
            game.y,
            game.vx,
            game.vy,
            game.lives,
            game.shield,
            game.kills,
            *(game.ball or [0] * 5),
        ]
        assert views == [feature for grid in (3, 5, 7) for feature in game.features(grid)]
        assert SIM.endings[ending] == game.ending
        assert not game.overlaps(game.x, game.y, game.height)
        assert max(abs(game.vx), abs(game.vy)) < twin.TILE
        covered += reward
    assert covered == pytest.approx((min(game.furthest, game.goal) - game.start) / (game.goal - game.start), abs=1e-4)
    return game


def test_generated_levels_play_as_in_the_twin():
    games = [play_beside_the_twin(Rules(np.int32(seed % 11), max_steps=np.int32(400)), seed) for seed in range(30)]
    assert {game.ending for game in games} == {"fell", "time_out"}
    assert sum(game.kills for game in games) > 20


def test_a_users_level_plays_as_in_the_twin():
    rules = jax.device_put(Rules(max_steps=np.int32(300), level=load_level(CAVE).level()))
    assert [line.replace("G", ".") for line in twin.lines_of(rules.level)[-6:]] == CAVE.replace("G", ".").split()
    short = rules._replace(level=rules.level._replace(goal_x=rules.level.goal_x - 25 * twin.TILE))
    endings = {play_beside_the_twin(short if seed % 2 else rules, seed).ending for seed in range(50)}
    assert endings == set(SIM.endings[1:])


@jax.jit
def attempt(rules, state, holds):
    """Holds each set of buttons for six steps. Gives the state, its column, and whether he is safe or through."""
    state = jax.lax.scan(
        lambda state, held: (SIM.step(rules, state, (held,), KEY)[0], None), state, holds.repeat(6, 0)
    )[0]
    ending = SIM.ending(rules, state)
    is_safe = (ending == 0) & state.hero.is_grounded
    return state, jnp.stack([state.hero.x // twin.TILE, is_safe & (state.lives == 3), ending == CLEARED])


def can_be_finished(rules, seed):
    """Keeps a safe state for each column, and goes on at random from the furthest ones."""
    rng, safe = np.random.default_rng(seed), {2: start(rules, jax.random.key(seed))}
    for _ in range(20_000):
        column = sorted(safe)[max(-rng.geometric(0.5), -len(safe))]
        state, seen = attempt(rules, safe[column], rng.random((4, 5)) < [0.1, 0.85, 0.05, 0.6, 0.7])
        reached, is_safe, is_through = np.asarray(seen).tolist()
        if is_through:
            return True
        if is_safe and reached > column:
            safe[reached] = state
    return False


def test_generated_levels_can_be_finished_in_time():
    for difficulty in range(11):
        assert all(can_be_finished(jax.device_put(Rules(np.int32(difficulty))), seed) for seed in range(5))


@pytest.mark.parametrize(("size", "is_passed"), [(0, True), (1, False)])
def test_the_highest_wall_and_the_widest_gap_from_a_standstill(size, is_passed):
    def passes(lines):
        game = twin.Game(lines, max_steps=60)
        while game.ending == "running":
            game.step(False, True, False, game.steps < 20, True)
        return game.ending == "cleared"

    assert passes(["..G", *[".##"] * (generator.HIGHEST_WALL + size - 1), "P##", "###"]) == is_passed
    gap = generator.WIDEST_GAP + 3 * size
    assert passes(["P" + "." * gap + "...G", "#" + "." * gap + "####"]) == is_passed


def test_difficulty_adds_gaps_and_enemies():
    def census(difficulty):
        levels = jax.device_get(jax.vmap(generate, (0, None))(jax.random.split(KEY, 200), np.int32(difficulty)))
        return (
            (levels.solid[:, 12:-12] == 0).mean(),
            (levels.enemies > 0).mean(),
            len(np.unique(levels.enemies & 15)) - 1,
        )

    gaps, enemies, kinds = zip(*map(census, (0, 3, 5, 10)), strict=True)
    assert gaps[0] == 0
    assert (np.diff(gaps) > 0).all()
    assert (np.diff(enemies) > 0).all()
    assert kinds == (1, 4, 4, 4)


def test_a_numbered_level_ignores_the_key():
    def tiles(number, seed):
        return start(Rules(number=np.int32(number)), jax.random.key(seed)).level.solid.tolist()

    assert tiles(5, 0) == tiles(5, 1) != tiles(6, 1)
    assert tiles(-1, 0) != tiles(-1, 1)


def test_an_untidy_file_reads_as_a_clean_one(tmp_path):
    lines = ["; a cave", "# made by hand", *(f"  {line.lower()} \t; row" for line in CAVE.split()), "", ""]
    (tmp_path / "cave.txt").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert load_level("cave.txt") == load_level(CAVE)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("; nothing\n", "is empty"),
        ("P.G\n##\n", "2 tiles on line 2, and 3 on line 1"),
        ("P G\n###\n", "' ' on line 1"),
        ("P..\n###\n", "needs one goal"),
        ("PPG\n###\n", "needs one start, marked P, and has 2"),
        ("G.P\n###\n", "goal to the right"),
        ("PWG\n#.#\n", "nothing for the W at line 1, column 2"),
        ("#..\nP.G\n###\n", "2 free rows for the P"),
        (".F.\nPWG\n###\n", "second enemy in one column, at line 1"),
        ("...\n" * 15 + "P.G\n###\n", "limit of 16 rows"),
        ("P" + "." * 5000 + "G\n", "4,096 columns"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_levels_are_refused_with_the_reason(text, reason):
    with pytest.raises(UserError, match=reason):
        parse_level(text, "the level")


def test_the_hero_and_enemies_that_cannot_fly_drop_to_the_floor():
    assert load_level("PWSHF.\n......\n..=..G\n######\n").lines == ("....F.", "..S...", "PW=H.G", "######")


@pytest.mark.parametrize("case", [str, str.lower])
def test_a_level_of_the_mario_corpus_gets_our_symbols_a_start_and_a_goal(case):
    corpus = ["X-----------", "X-?QS-E--E--", "X-o---E<>-B-", "X------[]-b-", "XXXXXXXXX-XX"]
    ours = ("#..........G", "#.###..W.F..", "#......##.#.", "#P....W##.#.", "#########.##")
    assert load_level(case("\n".join(corpus))).lines == ours
    assert load_level("\n".join(ours)).lines == ours


def test_a_corpus_level_may_mark_its_ends_and_a_players_path():
    assert load_level("-xx--\n-PxG-\nXXXXX\n").lines == (".....", ".P.G.", "#####")
    with pytest.raises(UserError, match=r"'%' on line 1.*are - air"):
        load_level("--%--\nXXXXX\n")
