"""A time-out is a truncation and a death a termination, through each wrapper that the README names."""

from contextlib import closing

import numpy as np
import pytest
import supersuit
from gymnasium import spaces
from pettingzoo import ParallelEnv
from pettingzoo.test import parallel_api_test

from ironwill.env import env, parallel_env

STOP, SHOOT, CYCLES = 0, 17, 20

# Ada can kill the weakling, and the game then goes on unless the hermit is left out.
LEVEL = """(
    map: Rows([".....#."]),
    teams: [(name: "blue"), (name: "red")],
    units: [
        (kind: "attacker", team: "blue", at: (0, 0), name: "ada", facing: East),
        (kind: "attacker", team: "red", at: (3, 0), name: "weakling", facing: West, health: 5),
        HERMIT
    ],
    win: [Eliminate("red")],
)"""
HERMIT = '(kind: "attacker", team: "red", at: (6, 0), name: "hermit"),'


@pytest.fixture
def make(stack, tmp_path):
    def make(form=parallel_env, hermit=HERMIT):
        (tmp_path / "level.ron").write_text(LEVEL.replace("HERMIT", hermit))
        return stack.enter_context(closing(form(tmp_path / "level.ron", max_cycles=CYCLES)))

    return make


def vector(game, processes=0):
    units = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(game))
    return closing(supersuit.concat_vec_envs_v1(units, 2, num_cpus=processes))


@pytest.mark.parametrize("inside", [lambda game: game, lambda game: supersuit.frame_stack_v1(game, 2)])
@pytest.mark.parametrize(("action", "dead"), [(STOP, set()), (SHOOT, {"weakling"})])
def test_black_death_truncates_the_living_at_the_last_step(make, inside, action, dead):
    game = supersuit.black_death_v3(inside(make()))
    game.reset(seed=1)
    for _ in range(CYCLES):
        assert game.agents == ["ada", "weakling", "hermit"]
        observations, _, terminated, truncated, infos = game.step({"ada": action, "weakling": STOP, "hermit": STOP})
    assert game.agents == []
    assert terminated == {name: name in dead for name in game.possible_agents}
    assert truncated == {name: name not in dead for name in game.possible_agents}
    assert {name for name, seen in observations.items() if not seen.any()} == dead
    assert infos["weakling"]["team"] == "red"


def test_black_death_passes_the_api_test(make):
    parallel_api_test(supersuit.black_death_v3(make()), num_cycles=2 * CYCLES)


@pytest.mark.parametrize("wrap", [lambda game: game, supersuit.black_death_v3])
def test_the_turn_by_turn_form_truncates(make, wrap):
    game, ends = wrap(make(env)), {}
    game.reset(seed=1)
    for agent in game.agent_iter(10 * CYCLES):
        ends[agent] = game.last()[2:4]
        game.step(None if any(ends[agent]) else SHOOT if agent == "ada" else STOP)
    assert ends == {"ada": (False, True), "weakling": (True, False), "hermit": (False, True)}


@pytest.mark.parametrize("processes", [0, 2])
def test_a_vector_gives_a_learner_what_it_needs_to_look_beyond_a_time_out(make, processes):
    with vector(make(), processes) as copies:
        copies.reset(seed=1)
        for _episode in range(2):
            steps = [copies.step(np.array([SHOOT, STOP, STOP] * 2)) for _ in range(CYCLES)]
            assert not any(step[2].any() or step[3].any() for step in steps[:-1])
            _, _, terminated, truncated, infos = steps[-1]
            lives = [True, False, True] * 2
            assert (truncated.tolist(), terminated.tolist()) == (lives, [not alive for alive in lives])
            # Stable-Baselines3 goes by these two.
            assert [info.get("TimeLimit.truncated", False) for info in infos] == lives
            assert [info["terminal_observation"].any() for info in infos] == lives


def test_a_vector_ends_a_won_game_in_the_step_of_its_reward_and_keeps_the_outcome(make):
    with vector(make(hermit="")) as copies:
        assert [info["outcome"] for info in copies.reset(seed=1)[1]] == ["undecided"] * 4
        steps = (copies.step(np.array([SHOOT, STOP] * 2)) for _ in range(CYCLES))
        _, rewards, terminated, truncated, infos = next(step for step in steps if step[2][0])
    assert (rewards[0] > 2, terminated[1], truncated.any()) == (True, True, False)
    assert [(info["outcome"], "TimeLimit.truncated" in info) for info in infos[:2]] == [("won", False), ("lost", False)]


def test_black_death_round_another_environment_is_left_as_it_is(make):
    class Other(ParallelEnv):
        possible_agents = agents = ["one"]  # noqa: RUF012

        def observation_space(self, _):
            return spaces.Box(0, 1)

        def reset(self, seed=None, options=None):
            return {"one": 0}, {"one": {}}

        def step(self, _):
            return {"one": 0}, {"one": 0}, {"one": False}, {"one": True}, {"one": {}}

    make().reset()
    other = supersuit.black_death_v3(Other())
    other.reset()
    assert other.step({"one": 0}) == type(other).step.__wrapped__(other, {"one": 0})
