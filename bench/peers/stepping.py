"""Steps an environment with random actions for some seconds, and prints its rate as one JSON object.

stepping.py loop ID              one Gymnasium environment in a bare loop
stepping.py async ID             Gymnasium's AsyncVectorEnv, with as many copies as suit it best
stepping.py pettingzoo MODULE    a PettingZoo module's parallel_env
stepping.py make_vec SCENE       256 copies of one of our scenes
stepping.py parallel_env SCENE   one copy of one of our scenes
stepping.py learn SCENE          not a rate: Stable-Baselines3's PPO on one of our scenes, with its score
"""

import argparse
import importlib
import itertools
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gymnasium

sys.path.insert(0, str(Path(__file__).parents[2] / "bridge" / "python"))
import gymkhana

SECONDS = 3


def drawn(sample: Callable[[], Any]) -> Iterator[Any]:
    """Draws actions ahead of time, since Space.sample costs as much as some steps do."""
    return itertools.cycle([sample() for _ in range(997)])


def rate(step: Callable[[], Any], copies: int = 1) -> float:
    step()
    start, steps = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        for _ in range(20):
            step()
        steps += 20 * copies
    return steps / (time.perf_counter() - start)


def loop(name: str) -> float:
    env = gymnasium.make(name)
    env.reset(seed=1)
    actions = drawn(env.action_space.sample)

    def step() -> None:
        _, _, terminated, truncated, _ = env.step(next(actions))
        if terminated or truncated:
            env.reset()

    return rate(step)


def vector(env: Any) -> float:
    env.reset(seed=1)
    actions = drawn(env.action_space.sample)
    figure = rate(lambda: env.step(next(actions)), env.num_envs)
    env.close()
    return figure


def asynchronous(name: str) -> float:
    cores = os.cpu_count() or 1
    return max(vector(gymnasium.make_vec(name, copies, "async")) for copies in (cores, 4 * cores, 8 * cores))


def parallel(env: Any) -> float:
    env.reset(seed=1)
    actions = drawn(lambda: {agent: int(env.action_space(agent).sample()) for agent in env.possible_agents})

    def step() -> None:
        env.step(next(actions))
        if not env.agents:
            env.reset()

    return rate(step)


def learn(scene: str, steps: int) -> dict[str, float]:
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.evaluation import evaluate_policy

    model = PPO("MlpPolicy", make_vec_env(lambda: gymkhana.make(scene), 8, seed=1), n_steps=256, seed=1, device="cpu")
    judge = make_vec_env(lambda: gymkhana.make(scene), 10, seed=1000)
    before, _ = evaluate_policy(model, judge, 100, deterministic=False)
    after, _ = evaluate_policy(model.learn(steps), judge, 100, deterministic=False)
    return {"before": float(before), "score": float(after)}


RATES: dict[str, Callable[[str], float]] = {
    "loop": loop,
    "async": asynchronous,
    "pettingzoo": lambda module: parallel(importlib.import_module(module).parallel_env()),
    "make_vec": lambda scene: vector(gymkhana.make_vec(scene, 256)),
    "parallel_env": lambda scene: parallel(gymkhana.parallel_env(scene)),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("way", choices=[*RATES, "learn"])
    parser.add_argument("name")
    parser.add_argument("--steps", type=int, default=100_000, help="how long to learn")
    args = parser.parse_args()
    result = learn(args.name, args.steps) if args.way == "learn" else {"steps_per_s": RATES[args.way](args.name)}
    print(json.dumps(result))
