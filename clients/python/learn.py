"""Learns to win a fight of two against two with PPO, and counts its wins against random play.

pip install './clients/python[learn]' && python clients/python/learn.py
"""

import argparse
from collections import Counter
from contextlib import closing
from pathlib import Path

import supersuit
import torch
from stable_baselines3 import PPO

from ironwill.env import parallel_env

LEVEL = Path(__file__).with_name("duel.ron")
MAX_CYCLES = 100
COPIES = 4


def train(steps: int) -> PPO:
    """One policy plays all four units, so it learns against itself."""
    with closing(parallel_env(LEVEL, max_cycles=MAX_CYCLES)) as arena:
        units = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(arena))
        with closing(supersuit.concat_vec_envs_v1(units, COPIES, base_class="stable_baselines3")) as copies:
            model = PPO("MlpPolicy", copies, n_steps=128, batch_size=256, n_epochs=6, learning_rate=2e-3, gamma=0.95)
            return model.learn(steps)


def play(model: PPO | None, games: int) -> Counter[str]:
    """The outcomes for `model`, or for chance, against chance. It changes sides with every game."""
    outcomes: Counter[str] = Counter()
    with closing(parallel_env(LEVEL, max_cycles=MAX_CYCLES)) as arena:
        for game in range(games):
            team, outcome = ("blue", "red")[game % 2], "undecided"
            observations, infos = arena.reset(seed=game)
            while arena.agents:
                actions = {
                    agent: model.predict(observations[agent])[0]
                    if model and infos[agent]["team"] == team
                    else arena.action_space(agent).sample(infos[agent]["action_mask"])
                    for agent in arena.agents
                }
                observations, _, _, _, infos = arena.step(actions)
                outcome = next((info["outcome"] for info in infos.values() if info["team"] == team), outcome)
            outcomes[outcome] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000, help="steps of single units to learn from")
    parser.add_argument("--games", type=int, default=100, help="games to judge by")
    arguments = parser.parse_args()
    # The network is so small that more threads only get in each other's way.
    torch.set_num_threads(1)
    for name, model in ("chance", None), ("learnt", train(arguments.steps)):
        outcomes = play(model, arguments.games)
        print(f"{name}: {outcomes['won']} won, {outcomes['lost']} lost, {outcomes['undecided']} undecided")


if __name__ == "__main__":
    main()
