"""The environment as learning libraries use it: copied, in vectors, and turn by turn."""

import pickle
from contextlib import closing

import numpy as np
import pytest
import supersuit
from pettingzoo.test import api_test

from ironwill.env import env, parallel_env

DUEL = """(
    map: Rows(["....."]),
    teams: [(name: "blue"), (name: "red")],
    units: [
        (kind: "attacker", team: "blue", at: (0, 0), facing: East),
        (kind: "attacker", team: "red", at: (3, 0), facing: West, health: 5),
    ],
    win: [Eliminate("red")],
)"""
SHOOT = 17


def test_a_pickled_copy_has_the_same_settings_and_a_game_of_its_own(tmp_path, monkeypatch):
    (tmp_path / "duel.ron").write_text(DUEL)
    monkeypatch.chdir(tmp_path)
    with closing(parallel_env("duel.ron", max_cycles=7)) as first:
        pickled = pickle.dumps(first)
        first.reset(seed=3)
        state, agents = first.state(), first.possible_agents
    monkeypatch.undo()
    with closing(pickle.loads(pickled)) as copy:
        copy.reset(seed=3)
        assert (copy.max_cycles, copy.possible_agents) == (7, agents)
        assert np.array_equal(copy.state(), state)


def test_the_state_is_every_observation():
    with closing(parallel_env()) as arena:
        observations, _ = arena.reset(seed=1)
        assert arena.state_space.contains(arena.state())
        assert np.array_equal(arena.state(), np.concatenate([observations[name] for name in arena.possible_agents]))


@pytest.mark.parametrize("processes", [0, 2])
def test_supersuit_plays_copies_through_the_ends_of_their_episodes(tmp_path, processes):
    (tmp_path / "duel.ron").write_text(DUEL)
    with closing(parallel_env(tmp_path / "duel.ron")) as duel:
        units = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(duel))
        with closing(supersuit.concat_vec_envs_v1(units, 2, num_cpus=processes)) as copies:
            assert copies.reset(seed=1)[0].shape == (4, 59)
            ends = sum(copies.step(np.full(4, SHOOT))[2].astype(int) for _ in range(60))
    assert ends.min() >= 2


@pytest.mark.filterwarnings("ignore:Observation numpy array is all zeros")
def test_the_turn_by_turn_form_passes_pettingzoos_own_test():
    with closing(env(max_cycles=20)) as arena:
        api_test(arena, num_cycles=30)
