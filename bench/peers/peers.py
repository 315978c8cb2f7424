"""Times the Python trainers that a user would pick instead. Prints one JSON object.

    peers.py WORKLOAD [--threads N] [--seconds S] [--obs N] [--seed N]

The `torch-*` workloads have a free environment (random observations), so each is an
upper bound for any eager PyTorch trainer on a CPU: ML-Agents, CleanRL, Stable-Baselines3.
"""

import argparse
import json
import time
from collections.abc import Callable

import torch
from torch import nn
from torch.nn import functional as F


def rate(work: Callable[[], int], seconds: float) -> float:
    """Returns units per second of work(), which returns the units it did. Warms up once."""
    work()
    units, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        units += work()
    return units / (time.perf_counter() - start)


def mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 128), nn.SiLU(), nn.Linear(128, 128), nn.SiLU(), nn.Linear(128, outputs))


def torch_ppo(args: argparse.Namespace) -> dict[str, float]:
    """The reference PPO setting: two 2x128 networks, buffer 10240, batch 1024, 3 epochs."""
    copies, buffer, batch, epochs = 256, 10240, 1024, 3
    actor, critic = mlp(args.obs, 5), mlp(args.obs, 1)
    adam = torch.optim.Adam([*actor.parameters(), *critic.parameters()], 3e-4, fused=True)
    obs, advantage, target = torch.rand(buffer, args.obs), torch.randn(buffer), torch.randn(buffer)
    action, old = torch.zeros(buffer, 1, dtype=torch.long), torch.zeros(buffer)

    def iteration() -> int:
        with torch.no_grad():
            for at in range(0, buffer, copies):
                rows = slice(at, at + copies)
                logp = F.log_softmax(actor(obs[rows]), 1)
                action[rows] = torch.multinomial(logp.exp(), 1)
                old[rows] = logp.gather(1, action[rows])[:, 0]
                critic(obs[rows])
        for _ in range(epochs):
            for rows in torch.randperm(buffer).split(batch):
                x, a = obs[rows], advantage[rows]
                logp = F.log_softmax(actor(x), 1)
                ratio = (logp.gather(1, action[rows])[:, 0] - old[rows]).exp()
                loss = -torch.min(ratio * a, ratio.clamp(0.8, 1.2) * a).mean()
                loss += 0.5 * F.mse_loss(critic(x)[:, 0], target[rows])
                loss += 5e-3 * (logp.exp() * logp).sum(1).mean()
                adam.zero_grad()
                loss.backward()
                adam.step()
        return buffer

    return {"steps_per_s": rate(iteration, args.seconds)}


def torch_dqn(args: argparse.Namespace) -> dict[str, float]:
    """The reference pixel DQN: 4x84x84, three convolutions, 512 units, one batch of 32 a step."""

    def net() -> nn.Module:
        return nn.Sequential(
            nn.Conv2d(4, 32, 8, 4), nn.ReLU(), nn.Conv2d(32, 64, 4, 2), nn.ReLU(),
            nn.Conv2d(64, 64, 3, 1), nn.ReLU(), nn.Flatten(),
            nn.Linear(3136, 512), nn.ReLU(), nn.Linear(512, 6),
        ).to(memory_format=torch.channels_last)  # fmt: skip

    online, target = net(), net()
    adam = torch.optim.Adam(online.parameters(), 1e-4, fused=True)
    frames = torch.rand(32, 4, 84, 84).contiguous(memory_format=torch.channels_last)
    action, reward = torch.randint(6, (32, 1)), torch.randn(32)

    def step() -> int:
        with torch.no_grad():
            online(frames[:1]).argmax()
            wanted = reward + 0.99 * target(frames).max(1).values
        adam.zero_grad()
        F.mse_loss(online(frames).gather(1, action)[:, 0], wanted).backward()
        adam.step()
        return 1

    return {"steps_per_s": rate(step, args.seconds)}


def sb3_ppo(args: argparse.Namespace) -> dict[str, float]:
    """Stable-Baselines3 on CartPole-v1 at the reference PPO setting."""
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    model = PPO(
        "MlpPolicy", make_vec_env("CartPole-v1", 64), n_steps=160, batch_size=1024, n_epochs=3,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": nn.SiLU}, device="cpu",
    )  # fmt: skip

    def iteration() -> int:
        model.learn(10240, reset_num_timesteps=False)
        return 10240

    return {"steps_per_s": rate(iteration, args.seconds)}


def sb3_solve(args: argparse.Namespace) -> dict[str, float]:
    """Seconds for RL Zoo's tuned PPO to average 475 over 100 CartPole-v1 training episodes."""
    from stable_baselines3 import PPO
    from stable_baselines3.common.callbacks import BaseCallback
    from stable_baselines3.common.env_util import make_vec_env

    class UntilSolved(BaseCallback):
        solved = False

        def _on_step(self) -> bool:
            episodes = self.model.ep_info_buffer
            self.solved = len(episodes) == 100 and sum(e["r"] for e in episodes) >= 47500
            return not self.solved

    model = PPO(
        "MlpPolicy", make_vec_env("CartPole-v1", 8, seed=args.seed), n_steps=32, batch_size=256,
        n_epochs=20, gae_lambda=0.8, gamma=0.98, learning_rate=lambda left: 1e-3 * left,
        clip_range=lambda left: 0.2 * left, seed=args.seed, device="cpu",
    )  # fmt: skip
    until, start = UntilSolved(), time.perf_counter()
    model.learn(100_000, callback=until)
    return {"solved": until.solved, "steps": model.num_timesteps, "seconds": time.perf_counter() - start}


WORKLOADS = {"torch-ppo": torch_ppo, "torch-dqn": torch_dqn, "sb3-ppo": sb3_ppo, "sb3-solve": sb3_solve}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--obs", type=int, default=64, help="observation size of torch-ppo")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    print(json.dumps({"workload": args.workload, "threads": args.threads, **WORKLOADS[args.workload](args)}))
