"""The environment: one server, one connection a team, and one agent a unit."""

import os
import random
import weakref
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from importlib import resources
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec

from .._client import Client
from .._exceptions import Disconnected, IronwillError
from .._messages import Percept, Unit
from .._server import Server
from . import _actions, _supersuit
from ._observations import SIZE, Observation, cell, observe
from ._rewards import rewards

Infos = dict[str, dict[str, Any]]


class IronwillEnv(ParallelEnv[str, Observation, Any]):
    """Each unit that `level` starts with is an agent. Without a level, it is an arena of three against three.

    A step plays `ticks_per_step` ticks, and an episode is truncated after `max_cycles` steps. A pickled copy has the
    same settings and a server of its own, and is yet to be reset.
    """

    metadata = {"name": "ironwill_v0", "render_modes": ["ansi"], "is_parallelizable": True}  # noqa: RUF012

    def __init__(
        self,
        level: str | os.PathLike[str] | None = None,
        *,
        ticks_per_step: int = 6,
        max_cycles: int = 500,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode is 'ansi' or None, not {render_mode!r}")
        if ticks_per_step < 1:
            raise ValueError("ticks_per_step must be at least 1")
        if max_cycles < 1:
            raise ValueError("max_cycles must be at least 1")
        self.max_cycles, self.render_mode, self._ticks = max_cycles, render_mode, ticks_per_step
        # A copy may be made in another folder.
        self._source = os.path.abspath(level) if level and os.path.exists(level) else level
        with ExitStack() as stack:
            level = level or stack.enter_context(resources.as_file(resources.files(__package__) / "arena.ron"))
            self._server = server = stack.enter_context(Server(level, lockstep=True))
            first = stack.enter_context(Client(server.address, name="env"))
            others = [stack.enter_context(Client(server.address, name="env")) for _ in first.level.teams[1:]]
            self._level, self._clients = first.level, dict(zip(first.level.teams, [first, *others], strict=True))
            self._teams = {name: team for team, client in self._clients.items() for name in client.claim(team).units}
            self._percepts = self._read_percepts()
            # SuperSuit makes one copy only to look at, and does not close it.
            self._release = weakref.finalize(self, stack.pop_all().close)
        self.possible_agents, self.agents = list(self._teams), []
        self.observation_spaces = {name: spaces.Box(-1, 1, (SIZE,), np.float32) for name in self._teams}
        self.action_spaces = {name: spaces.Discrete(_actions.COUNT) for name in self._teams}
        self.state_space = spaces.Box(-1, 1, (SIZE * len(self._teams),), np.float32)
        self._seeds, self._cycles = random.Random(), 0
        self._gone: set[str] = set()
        self._last_infos: Infos = {}

    def __reduce__(self) -> tuple[Any, ...]:
        settings = partial(
            type(self), ticks_per_step=self._ticks, max_cycles=self.max_cycles, render_mode=self.render_mode
        )
        return settings, (self._source,)

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Without a seed it plays a new game, which follows from the last seed given."""
        _supersuit.mend_black_death(IronwillEnv)
        if seed is not None:
            self._seeds.seed(int(seed))
        game_seed = self._seeds.getrandbits(64)
        for client in self._clients.values():
            client.begin_reset(game_seed)
        self._percepts = self._read_percepts()
        self.agents, self._cycles, self._gone = list(self.possible_agents), 0, set()
        infos = self._infos()
        _supersuit.keep_last_outcome(self._last_infos, infos)
        self._last_infos = {}
        return self._observations(), infos

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent that is given no action stops."""
        if not self.agents:
            raise RuntimeError("no episode is under way; call reset()")
        if strangers := [name for name in actions if name not in self._teams]:
            raise ValueError(f"there is no agent {strangers[0]!r}; the agents are {', '.join(self.possible_agents)}")
        chosen = {name: _actions.read(name, actions.get(name)) for name in self.agents}
        for team, client in self._clients.items():
            units = self._percepts[team].units
            _actions.give(client, [(units[name], chosen[name]) for name in chosen if self._teams[name] == team])
        # The server answers none until all have asked.
        for client in self._clients.values():
            client.begin_step(self._ticks)
        before, self._percepts = self._percepts, self._read_percepts()
        self._cycles += 1
        self._gone.update(name for name in self.agents if self._unit(name) is None)

        earned = rewards(before, self._percepts)
        is_decided = any(percept.outcome != "undecided" for percept in self._percepts.values())
        terminated = {name: is_decided or name in self._gone for name in self.agents}
        truncated = {name: self._cycles >= self.max_cycles and not terminated[name] for name in self.agents}
        self._last_infos = infos = self._infos()
        _supersuit.mark_truncations(infos, truncated)
        result = self._observations(), {name: earned[name] for name in chosen}, terminated, truncated, infos
        self.agents = [name for name in self.agents if not terminated[name] and not truncated[name]]
        return result

    def state(self) -> Observation:
        """The observations of all `possible_agents`, end to end, as a centralised critic wants them."""
        return np.concatenate([self._observe(name) for name in self.possible_agents])

    def render(self) -> str | None:
        """The map, with each unit as the first letter of its team, and a line for each team."""
        if self.render_mode is None:
            return None
        rows, lines = [list(row) for row in self._level.map], []
        for team, percept in self._percepts.items():
            for unit in percept.units.values():
                x, y = cell(unit.at)
                rows[y][x] = team[0].upper()
            lines.append(f"{team}: " + ", ".join(f"{name} {unit.health:.0%}" for name, unit in percept.units.items()))
        return "\n".join(["".join(row) for row in rows] + lines)

    def close(self) -> None:
        self.agents = []
        self._release()

    def _read_percepts(self) -> dict[str, Percept]:
        try:
            return {team: client.percept() for team, client in self._clients.items()}
        except Disconnected:
            try:
                self._server.close()
            except IronwillError as failure:
                raise Disconnected(str(failure)) from None
            raise

    def _unit(self, name: str) -> Unit | None:
        """None once it has died or left its team. If it comes back, it is a later unit and no agent."""
        return None if name in self._gone else self._percepts[self._teams[name]].units.get(name)

    def _observe(self, name: str) -> Observation:
        return observe(self._unit(name), self._teams[name], self._level)

    def _observations(self) -> dict[str, Observation]:
        return {name: self._observe(name) for name in self.agents}

    def _infos(self) -> Infos:
        return {name: self._info(name) for name in self.agents}

    def _info(self, name: str) -> dict[str, Any]:
        team = self._teams[name]
        return {"team": team, "outcome": self._percepts[team].outcome, "action_mask": _actions.mask(self._unit(name))}


def env(level: str | os.PathLike[str] | None = None, **settings: Any) -> AECEnv[str, Observation, Any]:
    """An `IronwillEnv` in PettingZoo's turn-by-turn form. The game moves on when every agent has had its turn."""
    return parallel_to_aec(IronwillEnv(level, **settings))
