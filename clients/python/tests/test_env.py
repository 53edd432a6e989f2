"""The PettingZoo environment."""

from collections import Counter
from contextlib import closing
from math import hypot
from types import SimpleNamespace

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from ironwill import Disconnected
from ironwill.env import parallel_env
from ironwill.env._observations import cell
from ironwill.env._rewards import rewards as rewards_of

STOP, RUN_EAST, RUN_WEST, SHOOT, TAKE = 0, 3, 7, 17, 20

DUEL = """(
    map: Rows(["........"]),
    teams: [(name: "blue"), (name: "red")],
    pickups: [(kind: "health", at: (2, 0))],
    units: [
        (kind: "attacker", team: "blue", at: (0, 0), name: "ada", facing: East, health: 50),
        (kind: "attacker", team: "red", at: (5, 0), name: "foe", facing: West),
    ],
    win: [Eliminate("red")],
)"""

FIELD = """(
    map: Rows([".....................", ".....................", "....................."]),
    teams: [(name: "blue")],
    pickups: [(kind: "health", at: (14, 2), hidden: true)],
    units: [(kind: "attacker", team: "blue", at: (0, 0), name: "ada", facing: East, health: 20)],
)"""


@pytest.fixture
def arena():
    with closing(parallel_env(max_cycles=150, render_mode="ansi")) as env:
        yield env


@pytest.fixture
def duel(tmp_path):
    (tmp_path / "duel.ron").write_text(DUEL)
    with closing(parallel_env(tmp_path / "duel.ron")) as env:
        env.reset(seed=1)
        env.step({})
        yield env


def can_hit(seen):
    return seen[10] and hypot(seen[11], seen[12]) <= seen[6]


def charge(env, seed):
    """The actions hold no chance, so only the game's seed can make two of these differ."""
    observations, infos = env.reset(seed=seed)
    trajectory = []
    while env.agents:
        onward = {name: RUN_EAST if infos[name]["team"] == "blue" else RUN_WEST for name in env.agents}
        actions = {name: SHOOT if can_hit(observations[name]) else onward[name] for name in env.agents}
        observations, rewards, _, _, infos = env.step(actions)
        assert all(env.observation_space(name).contains(seen) for name, seen in observations.items())
        trajectory.append(({name: seen.tolist() for name, seen in observations.items()}, rewards))
    return trajectory


def test_it_passes_the_api_test(arena):
    parallel_api_test(arena, num_cycles=200)
    assert arena.agents == []


def test_it_passes_the_seed_test(stack):
    made = []

    def make():
        made.append(stack.enter_context(closing(parallel_env(max_cycles=100))))
        return made[-1]

    parallel_seed_test(make)
    assert len(made) == 2


def test_the_seed_decides_the_trajectory(arena):
    first, unseeded = charge(arena, 1), charge(arena, None)
    assert charge(arena, 2) != first
    assert charge(arena, 1) == first
    assert charge(arena, None) == unseeded != first


def test_a_kill_pays_for_damage_death_and_outcome(duel):
    totals = Counter()
    while duel.agents:
        observations, rewards, terminated, truncated, infos = duel.step({"ada": SHOOT, "foe": STOP})
        totals.update(rewards)
    assert dict(totals) == pytest.approx({"ada": 4, "foe": -4})
    assert (terminated, truncated) == ({"ada": True, "foe": True}, {"ada": False, "foe": False})
    assert (infos["ada"]["outcome"], infos["foe"]["outcome"]) == ("won", "lost")
    assert not observations["foe"].any()


def test_an_observation_holds_what_the_manual_says(duel):
    seen = duel.step({})[0]["ada"]
    assert seen[:10] == pytest.approx([0, 0, 1, 0, 0.5, 0.5, 0.7, 0, 0, 0])
    assert seen[10:30] == pytest.approx([1, 0.5, 0, 1] + [0] * 16)
    assert seen[30:34] == pytest.approx([1, 0.2, 0, 0])
    assert seen[34:].tolist() == [1] * 12 + [0] * 3 + [1] * 10


def test_a_medkit_pays_what_it_heals(duel):
    assert sum(duel.step({"ada": TAKE})[1]["ada"] for _ in range(10)) == pytest.approx(0.35)


def test_a_quiet_episode_is_truncated(arena):
    arena.max_cycles = 2
    arena.reset()
    assert not any(arena.step({})[3].values())
    assert arena.step({})[3] == dict.fromkeys(arena.possible_agents, True)
    with pytest.raises(RuntimeError, match="reset"):
        arena.step({})


def test_an_action_out_of_range_is_refused(duel):
    with pytest.raises(ValueError, match="from 0 to 20"):
        duel.step({"ada": 21})


def test_it_renders_both_teams_and_closes_twice(arena):
    arena.reset()
    rows = arena.render().splitlines()
    assert (rows[4][2], rows[4][17], rows[-1]) == ("B", "R", "red: red_0 100%, red_1 100%, red_2 100%")
    arena.close()
    arena.close()
    with pytest.raises(Disconnected):
        arena.reset()


@pytest.mark.parametrize(("actions", "message"), [({"adda": SHOOT}, "no agent 'adda'"), ({"ada": 0.9}, "whole number")])
def test_an_action_that_would_become_a_stop_is_refused(duel, actions, message):
    with pytest.raises(ValueError, match=message):
        duel.step(actions)


@pytest.mark.parametrize("action", [3.0, np.int64(3), np.array(3), np.array([3])])
def test_an_action_can_be_any_sort_of_number(duel, action):
    assert duel.step({"ada": action, "foe": None})[0]["ada"][0] > 0


def test_an_episode_has_at_least_one_step():
    with pytest.raises(ValueError, match="max_cycles"):
        parallel_env(max_cycles=0)


def test_a_unit_on_the_edge_of_two_cells_is_in_the_one_that_the_game_has_it_in():
    assert [cell((x, x)) for x in (0.5, 1.5, 2.5)] == [(1, 1), (2, 2), (3, 3)]


def test_a_unit_makes_for_a_medkit_in_the_step_after_it_first_sees_it(tmp_path):
    (tmp_path / "field.ron").write_text(FIELD)
    with closing(parallel_env(tmp_path / "field.ron", ticks_per_step=2)) as env:
        observations, infos = env.reset(seed=1)
        while not infos["ada"]["action_mask"][TAKE]:
            observations, _, _, _, infos = env.step({"ada": RUN_EAST})
        assert env.step({"ada": TAKE})[0]["ada"][1] > observations["ada"][1]


def test_a_kill_pays_though_the_victim_came_during_the_step():
    def percept(*units, events=()):
        return SimpleNamespace(units={name: SimpleNamespace(health=1) for name in units}, events=events, outcome="")

    events = [SimpleNamespace(event=event, unit="recruit", by="ada") for event in ("hit", "died")]
    before, after = {"blue": percept("ada"), "red": percept()}, {"blue": percept("ada"), "red": percept(events=events)}
    assert rewards_of(before, after)["ada"] == 2
