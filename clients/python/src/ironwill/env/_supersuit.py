"""Keeping the end of an episode true on its way through SuperSuit, which this package does not import."""

from __future__ import annotations

import functools
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ._environment import Infos, IronwillEnv

_mended: set[type] = set()


def mark_truncations(infos: Infos, truncated: Mapping[str, bool]) -> None:
    """Stable-Baselines3 is handed one flag for both kinds of end, and tells them apart by this key."""
    for name, info in infos.items():
        if truncated[name]:
            info["TimeLimit.truncated"] = True


def keep_last_outcome(last_step: Infos, reset: Infos) -> None:
    """A vector environment marks the last step's infos, resets, and lays the new infos over them."""
    if any("terminal_observation" in info for info in last_step.values()):
        for info in reset.values():
            del info["outcome"]


def mend_black_death(environment: type[IronwillEnv]) -> None:
    """Gives `black_death_v3` another step for where it is round an `environment`. Round any other it is unchanged.

    Its own returns one dictionary as both terminations and truncations, so nothing that an environment returns can
    bring a time-out through it. Call this at a reset: a wrapper is there by then, even in a process of its own.
    """
    module = sys.modules.get("supersuit.multiagent_wrappers.black_death")
    if module is None or module.black_death_par in _mended:
        return
    original = module.black_death_par.step

    @functools.wraps(original)
    def step(self: Any, actions: Mapping[str, Any]) -> Any:
        return (_step if isinstance(self.unwrapped, environment) else original)(self, actions)

    module.black_death_par.step = step
    _mended.add(module.black_death_par)


def _step(wrapper: Any, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
    """The dead stay, with zeros, until the episode ends. Then those that ran out of time are truncated."""
    agents, inner = wrapper.agents, wrapper.env
    dead = set(agents) - set(inner.agents)
    observations, rewards, _, truncated, infos = inner.step({n: a for n, a in actions.items() if n not in dead})
    is_over = not inner.agents
    if is_over:
        wrapper.agents = []
    return (
        {n: observations[n] if n in observations else np.zeros_like(wrapper.observation_space(n).low) for n in agents},
        {name: rewards.get(name, 0.0) for name in agents},
        {name: is_over and not truncated.get(name) for name in agents},
        {name: is_over and bool(truncated.get(name)) for name in agents},
        {name: infos[name] if name in infos else wrapper.unwrapped._info(name) for name in agents},
    )
