"""Plays an exported model in PettingZoo's knights_archers_zombies_v11, and times that game.

    train export kaz/best -o kaz.onnx
    python play_original.py kaz.onnx 100

It needs pettingzoo 1.27, pygame and onnxruntime.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import onnxruntime
from pettingzoo.butterfly import knights_archers_zombies_v11

Policy = Callable[[np.ndarray], np.ndarray]
ACTIONS = 6


def play(policy: Policy, seed: int) -> tuple[float, int, float]:
    """Returns one game's team return, its steps and the CPU seconds spent in them."""
    # A reused environment keeps its spawn counter, which can allow a 45th kill.
    env = knights_archers_zombies_v11.parallel_env()
    observations, _ = env.reset(seed=seed)
    total, steps, seconds = 0.0, 0, 0.0
    while env.agents:
        actions = policy(np.stack([observations[name] for name in env.agents]).astype(np.float32))
        start = time.process_time()
        observations, rewards, *_ = env.step(dict(zip(env.agents, actions.tolist())))
        seconds += time.process_time() - start
        total, steps = total + sum(rewards.values()), steps + 1
    return total, steps, seconds


def report(name: str, policy: Policy, games: int) -> None:
    returns, steps, seconds = np.array([play(policy, seed) for seed in range(games)]).T
    margin = 1.96 * returns.std(ddof=1) / np.sqrt(games)
    print(
        f"{name}: team return {returns.mean():.2f} ± {margin:.2f}, {steps.sum() / seconds.sum():.0f} game steps a CPU second"
    )


def main(model: str, games: int) -> None:
    onnxruntime.set_seed(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)

    def trained(observations: np.ndarray) -> np.ndarray:
        feed = {"obs_0": observations, "action_masks": np.ones((len(observations), ACTIONS), np.float32)}
        return session.run(["discrete_actions"], feed)[0][:, 0]

    chance = np.random.default_rng(0)
    report("random", lambda observations: chance.integers(ACTIONS, size=len(observations)), 30)
    report(model, trained, games)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
