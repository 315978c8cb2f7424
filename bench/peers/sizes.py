"""Times one update of each size in sizes.json. Prints a JSON list of samples per second.

    sizes.py jax|torch SIZES.json

The losses are written once, on the few operations of a Backend. JAX compiles a whole epoch, and its
compile time is left out. Unlike ours, these updates estimate no advantages and shuffle nothing.
"""

import json
import math
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any
Arrays = dict[str, Array]
Size = dict[str, Any]
Loss = Callable[[Arrays, Arrays, Arrays], Array]  # of the weights, their targets and a minibatch

SECONDS, CHOICES, AXES, SEQUENCE, MEMORY, TAU = 0.5, 5, 2, 16, 64, 0.005
FILTERS: dict[str, list[tuple[int, int, int]]] = {  # channels, size and stride
    "simple": [(16, 8, 4), (32, 4, 2)],
    "nature_cnn": [(32, 8, 4), (64, 4, 2), (64, 3, 1)],
    "match3": [(35, 3, 1), (144, 3, 1)],
    "fully_connected": [],
    "resnet": [
        (16, 3, 2),
        (32, 3, 2),
        (32, 3, 2),
    ],  # its pooling has that size and stride, and its convolutions are padded
}
RESIDUAL_BLOCKS = 2
BURN_IN = SEQUENCE // 4  # the steps that SAC's memory runs through before those that it learns from
rng = np.random.default_rng(1)


class Jax:
    def __init__(self) -> None:
        import jax

        self.jax, self.np, self.nn, self.detach = jax, jax.numpy, jax.nn, jax.lax.stop_gradient

    def dense(self, x: Array, w: Array, b: Array) -> Array:
        return x @ w + b

    def convolve(self, x: Array, w: Array, b: Array, stride: int, padding: int = 0) -> Array:
        return (
            self.jax.lax.conv_general_dilated(
                x, w, (stride, stride), [(padding, padding)] * 2, dimension_numbers=("NHWC", "HWIO", "NHWC")
            )
            + b
        )

    def pool(self, x: Array) -> Array:
        return self.jax.lax.reduce_window(x, -math.inf, self.jax.lax.max, (1, 3, 3, 1), (1, 2, 2, 1), "VALID")

    def lstm(self, x: Array, w: Array, b: Array, recurrent: Array) -> Array:
        def step(state: tuple[Array, Array], z: Array) -> tuple[tuple[Array, Array], Array]:
            i, f, g, o = self.np.split(z + state[0] @ recurrent, 4, 1)
            c = self.nn.sigmoid(f) * state[1] + self.nn.sigmoid(i) * self.np.tanh(g)
            h = self.nn.sigmoid(o) * self.np.tanh(c)
            return (h, c), h

        return self.jax.lax.scan(step, (self.np.zeros((x.shape[1], MEMORY)),) * 2, x @ w + b)[1]

    def trainer(self, loss: Loss, weights: Arrays, targets: Arrays, data: Arrays, order: Array) -> Callable[[], None]:
        import optax

        jax, adam = self.jax, optax.adam(3e-4)

        @jax.jit
        def epoch(state: Any, data: Arrays, order: Array) -> Any:
            def update(state: Any, rows: Array) -> tuple[Any, None]:
                p, t, moments = state
                change, moments = adam.update(jax.grad(loss)(p, t, {k: v[rows] for k, v in data.items()}), moments)
                p = optax.apply_updates(p, change)
                return (p, {k: v + TAU * (p[k] - v) for k, v in t.items()}, moments), None

            # Inside a loop, XLA convolves dozens of times more slowly. The epochs of images are short.
            return jax.lax.scan(update, state, order, unroll=len(order) <= 2)[0]

        state, inputs = (weights, targets, adam.init(weights)), jax.device_put((data, order))

        def run() -> None:
            nonlocal state
            state = jax.block_until_ready(epoch(state, *inputs))

        return run


class Torch:
    def __init__(self) -> None:
        import torch

        self.np, self.nn, self.detach = torch, torch.nn.functional, torch.Tensor.detach

    def dense(self, x: Array, w: Array, b: Array) -> Array:
        return self.nn.linear(x, w.T, b)

    def convolve(self, x: Array, w: Array, b: Array, stride: int, padding: int = 0) -> Array:
        return self.nn.conv2d(x.permute(0, 3, 1, 2), w.permute(3, 2, 0, 1), b, stride, padding).permute(0, 2, 3, 1)

    def pool(self, x: Array) -> Array:
        return self.nn.max_pool2d(x.permute(0, 3, 1, 2), 3, 2).permute(0, 2, 3, 1)

    def lstm(self, x: Array, w: Array, b: Array, recurrent: Array) -> Array:
        start, weights = (
            (self.np.zeros(1, x.shape[1], MEMORY),) * 2,
            [w.T.contiguous(), recurrent.T.contiguous(), b, 0 * b],
        )
        return self.np.lstm(x, start, weights, True, 1, 0.0, True, False, False)[0]

    def trainer(self, loss: Loss, weights: Arrays, targets: Arrays, data: Arrays, order: Array) -> Callable[[], None]:
        torch = self.np
        p, t, data = (
            {k: torch.tensor(v, requires_grad=a is weights) for k, v in a.items()} for a in (weights, targets, data)
        )
        adam = torch.optim.Adam(p.values(), 3e-4, fused=True)

        def run() -> None:
            for rows in torch.tensor(order):
                adam.zero_grad()
                loss(p, t, {k: v.index_select(0, rows) for k, v in data.items()}).backward()
                adam.step()
                if t:
                    torch._foreach_lerp_(list(t.values()), [p[k].detach() for k in t], TAU)

        return run


Backend = Jax | Torch


def normal(*shape: int) -> Array:
    return rng.standard_normal(shape, np.float32)


def layer(name: str, *shape: int) -> Arrays:
    return {name: normal(*shape) / math.sqrt(math.prod(shape[:-1])), name + ".bias": np.zeros(shape[-1], np.float32)}


def network(name: str, kind: str, shape: list[int], hidden: int, outputs: int, layers: int = 2) -> Arrays:
    """Returns the weights that forward reads."""
    p: Arrays = {}
    width = shape[0]
    if kind in FILTERS:
        channels, side, _ = shape
        for i, (count, size, stride) in enumerate(FILTERS[kind]):
            p |= layer(f"{name}.conv{i}", size, size, channels, count)
            for j in range(2 * RESIDUAL_BLOCKS if kind == "resnet" else 0):
                p |= layer(f"{name}.conv{i}.{j}", size, size, count, count)
            channels = count
            side = (side - size) // stride + 1
        p |= layer(name + ".flat", side * side * channels, hidden)
        width = hidden
    if kind == "attention":
        p |= layer(name + ".embed0", shape[1], 32) | layer(name + ".embed1", 32, 32) | layer(name + ".score", 32, 4)
        width = 4 * 32
    for i in range(layers):
        p |= layer(f"{name}.body{i}", width, hidden)
        width = hidden
    if kind == "lstm":
        p |= layer(name + ".gates", width, 4 * MEMORY)
        p[name + ".recurrent"] = normal(MEMORY, 4 * MEMORY) / 8
        width = MEMORY
    if outputs:
        p |= layer(name + ".head", width, outputs)
    return p


def forward(b: Backend, p: Arrays, name: str, x: Array, kind: str = "dense", steps: int = SEQUENCE) -> Array:
    def weights(part: str) -> tuple[Array, Array]:
        return p[f"{name}.{part}"], p[f"{name}.{part}.bias"]

    if kind == "resnet":
        for i in range(len(FILTERS[kind])):
            x = b.pool(b.convolve(x, *weights(f"conv{i}"), 1, 1))
            for j in range(RESIDUAL_BLOCKS):
                middle = b.convolve(b.nn.silu(x), *weights(f"conv{i}.{2 * j}"), 1, 1)
                x = x + b.convolve(b.nn.silu(middle), *weights(f"conv{i}.{2 * j + 1}"), 1, 1)
        x = b.nn.relu(b.dense(b.nn.silu(x).reshape(len(x), -1), *weights("flat")))
    elif kind in FILTERS:
        for i, (_, _, stride) in enumerate(FILTERS[kind]):
            x = b.nn.leaky_relu(b.convolve(x, *weights(f"conv{i}"), stride))
        x = b.nn.leaky_relu(b.dense(x.reshape(len(x), -1), *weights("flat")))
    if kind == "attention":
        x = b.nn.silu(b.dense(b.nn.silu(b.dense(x, *weights("embed0"))), *weights("embed1")))
        x = (b.nn.softmax(b.dense(x, *weights("score")), 1).mT @ x).reshape(len(x), -1)
    for part in ("body0", "body1"):
        if f"{name}.{part}" in p:
            x = b.nn.silu(b.dense(x, *weights(part)))
    if kind == "lstm":
        x = b.lstm(x.reshape(steps, -1, x.shape[1]), *weights("gates"), p[name + ".recurrent"]).reshape(-1, MEMORY)
    return b.dense(x, *weights("head")) if name + ".head" in p else x


def ppo(b: Backend, size: Size) -> tuple[Loss, Arrays, Arrays]:
    kind, shape, hidden = size["kind"], size["shape"], size["hidden"]
    weights = network("actor", kind, shape, hidden, CHOICES) | network("critic", kind, shape, hidden, 1)
    if kind == "curiosity":
        weights |= network("encoder", kind, shape, hidden, 0)
        weights |= network("inverse", kind, [2 * hidden], 256, CHOICES, 1) | network(
            "ahead", kind, [hidden + CHOICES], 256, hidden, 1
        )

    def loss(p: Arrays, _: Arrays, m: Arrays) -> Array:
        logp = b.nn.log_softmax(forward(b, p, "actor", m["x"], kind), 1)
        ratio = b.np.exp((logp * m["choice"]).sum(1) + math.log(CHOICES))
        total = (
            -b.np.minimum(ratio * m["reward"], ratio.clip(0.8, 1.2) * m["reward"]).mean()
            + 5e-3 * (b.np.exp(logp) * logp).sum(1).mean()
        )
        total += 0.5 * ((forward(b, p, "critic", m["x"], kind)[:, 0] - m["reward"]) ** 2).mean()
        if kind == "curiosity":
            before, after = forward(b, p, "encoder", m["x"]), forward(b, p, "encoder", m["next"])
            guess = b.nn.log_softmax(forward(b, p, "inverse", b.np.concatenate([before, after], 1)), 1)
            miss = forward(b, p, "ahead", b.np.concatenate([before, m["choice"]], 1)) - after
            total += (miss**2).sum(1).mean() - 8 * (guess * m["choice"]).sum(1).mean()
        return total

    return loss, weights, {}


def squashed(b: Backend, out: Array, noise: Array) -> tuple[Array, Array]:
    """Returns a draw of the axes, and its estimate of the entropy."""
    log_deviation = out[:, AXES:].clip(-20, 2)
    axes = b.np.tanh(out[:, :AXES] + b.np.exp(log_deviation) * noise)
    return axes, (noise**2 / 2 + log_deviation + b.np.log(1 - axes**2 + 1e-6)).sum(1)


def sac(b: Backend, size: Size) -> tuple[Loss, Arrays, Arrays]:
    (inputs,), hidden = size["shape"], size["hidden"]
    critics = network("q0", "dense", [inputs + AXES], hidden, 1) | network("q1", "dense", [inputs + AXES], hidden, 1)

    def q(p: Arrays, x: Array, axes: Array) -> list[Array]:
        joined = b.np.concatenate([x, axes], 1)
        return [forward(b, p, name, joined)[:, 0] for name in ("q0", "q1")]

    def soft_value(actor: Arrays, critics: Arrays, x: Array, noise: Array) -> tuple[Array, Array]:
        axes, entropy = squashed(b, forward(b, actor, "actor", x), noise)
        return b.np.minimum(*q(critics, x, axes)) + b.np.exp(b.detach(actor["alpha"])) * entropy, entropy

    def loss(p: Arrays, targets: Arrays, m: Arrays) -> Array:
        frozen = {k: b.detach(v) for k, v in p.items()}
        wanted = m["reward"] + 0.99 * soft_value(frozen, targets, m["next"], m["axes"])[0]
        value, entropy = soft_value(p, frozen, m["x"], -m["axes"])
        misses = sum((one - wanted) ** 2 for one in q(p, m["x"], m["axes"]))
        return (misses / 2 - value + p["alpha"] * (b.detach(entropy) + AXES)).mean()

    return (
        loss,
        network("actor", "dense", [inputs], hidden, 2 * AXES) | critics | {"alpha": np.zeros(1, np.float32)},
        critics,
    )


def sac_lstm(b: Backend, size: Size) -> tuple[Loss, Arrays, Arrays]:
    """Each LSTM runs once over a sequence, and each critic reads its own LSTM's output and the axes."""
    shape, hidden = size["shape"], size["hidden"]
    critics: Arrays = {}
    for k in range(2):
        critics |= network(f"trunk{k}", "lstm", shape, hidden, 0) | network(
            f"q{k}", "dense", [MEMORY + AXES], hidden, 1, 1
        )

    def q(p: Arrays, features: list[Array], axes: Array) -> list[Array]:
        return [forward(b, p, f"q{k}", b.np.concatenate([features[k], axes], 1))[:, 0] for k in range(2)]

    def loss(p: Arrays, targets: Arrays, m: Arrays) -> Array:
        count, steps = m["reward"].shape
        x, taken, reward = (m[k].swapaxes(0, 1).reshape(count * steps, -1) for k in ("x", "axes", "reward"))
        now, after = slice(BURN_IN * count, -count), slice((BURN_IN + 1) * count, None)
        frozen = {k: b.detach(v) for k, v in p.items()}
        alpha = b.np.exp(frozen["alpha"])
        axes, entropy = squashed(b, forward(b, p, "actor", x, "lstm", steps), -taken)
        ahead = [forward(b, targets, f"trunk{k}", x, "lstm", steps)[after] for k in range(2)]
        wanted = reward[now, 0] + 0.99 * b.detach(
            b.np.minimum(*q(targets, ahead, axes[after])) + alpha * entropy[after]
        )
        features = [forward(b, p, f"trunk{k}", x, "lstm", steps)[now] for k in range(2)]
        value = b.np.minimum(*q(frozen, [b.detach(f) for f in features], axes[now])) + alpha * entropy[now]
        misses = sum((one - wanted) ** 2 for one in q(p, features, taken[now]))
        return (misses / 2 - value + p["alpha"] * (b.detach(entropy[now]) + AXES)).mean()

    return (
        loss,
        network("actor", "lstm", shape, hidden, 2 * AXES) | critics | {"alpha": np.zeros(1, np.float32)},
        critics,
    )


def rate(b: Backend, size: Size) -> float:
    kind, shape, batch = size["kind"], size["shape"], size["batch"]
    rows = 256 if kind in FILTERS else max(8192, 2 * batch)
    if kind in FILTERS:
        shape = shape[1:] + shape[:1]
    data = {"x": rng.random((rows, *shape), np.float32), "reward": normal(rows)}
    if kind in ("curiosity", "sac"):
        data["next"] = np.roll(data["x"], 1, 0)
    if kind in ("sac", "sac_lstm"):
        data["axes"] = normal(rows, AXES)
    else:
        data["choice"] = np.eye(CHOICES, dtype=np.float32)[rng.integers(CHOICES, size=rows)]
    steps_in_row = SEQUENCE if kind == "sac_lstm" else 1
    if kind == "sac_lstm":
        sequences = (np.arange(0, rows, SEQUENCE)[:, None] + np.arange(BURN_IN + SEQUENCE + 1)) % rows
        data = {k: v[sequences] for k, v in data.items()}
        rows, batch = rows // SEQUENCE, batch // SEQUENCE
    order = rng.permutation(rows)[: rows // batch * batch].reshape(-1, batch)
    epoch = b.trainer(*{"sac": sac, "sac_lstm": sac_lstm}.get(kind, ppo)(b, size), data, order)
    epoch()
    samples, start = 0, time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        epoch()
        samples += order.size * steps_in_row
    return samples / (time.perf_counter() - start)


if __name__ == "__main__":
    backends: dict[str, Callable[[], Backend]] = {"jax": Jax, "torch": Torch}
    backend = backends[sys.argv[1]]()
    with open(sys.argv[2], encoding="utf-8") as file:
        print(json.dumps([rate(backend, size) for size in json.load(file)]))
