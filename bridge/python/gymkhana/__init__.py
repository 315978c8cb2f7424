"""Gymkhana's scenes as Gymnasium and PettingZoo environments, and its models as policies.

    import gymkhana

    env = gymkhana.make("cartpole")
    policy = gymkhana.load("cartpole/best")
    observation, info = env.reset(seed=1)
    observation, reward, terminated, truncated, info = env.step(policy(observation))

It drives the program that GYMKHANA_TRAIN names, or else train. Every environment takes these keywords:

    opponent     who plays the other teams: a script, a shipped model, a model file or a run
    team         which team is yours, by number or by the name of a behaviour
    level        the path of a level or of a folder of them, or a list of paths
    parameters   a dict of the scene's parameters; they may also be given as keywords of their own
    render_mode  "rgb_array" or None
    threads      the most threads that step copies (default: all cores)
    program      the train program to drive, such as that of your own game
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .connection import Error
from .policy import Policy
from .single import Env, VectorEnv

if TYPE_CHECKING:
    from .several import AECEnv, ParallelEnv

__all__ = ["Env", "Error", "Policy", "VectorEnv", "aec_env", "load", "make", "make_vec", "parallel_env"]


def make(scene: str, **options: Any) -> Env:
    """Returns a Gymnasium environment. In a contest, the opponent is by default the one that train eval takes."""
    return Env(scene, **options)


def make_vec(scene: str, num_envs: int = 1, **options: Any) -> VectorEnv:
    """Returns a Gymnasium vector environment, all of whose copies are stepped for one message."""
    return VectorEnv(scene, num_envs, **options)


def parallel_env(scene: str, **options: Any) -> ParallelEnv:
    """Returns a PettingZoo environment in which all agents act at once. Without an opponent, all teams are yours."""
    from .several import ParallelEnv

    return ParallelEnv(scene, **options)


def aec_env(scene: str, **options: Any) -> AECEnv:
    """Returns a PettingZoo environment in which agents act in turn, as in an OnDemand scene."""
    from .several import AECEnv

    return AECEnv(scene, **options)


def load(model: Any, **options: Any) -> Policy:
    """Returns the policy of a model file, a run's folder or a shipped model such as "kaz/best". See Policy."""
    return Policy(model, **options)
