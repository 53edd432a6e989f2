"""A PettingZoo environment over a game in lockstep. It needs the extra `env`."""

try:
    from ._environment import IronwillEnv, env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; install ironwill with its extra, as ironwill[env]", name=error.name) from error

parallel_env = IronwillEnv

__all__ = ["IronwillEnv", "env", "parallel_env"]
