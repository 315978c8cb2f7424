"""Times the reference PPO setting compiled whole by JAX, as PureJaxRL does. Prints one JSON object.

    jax_ppo.py [--obs N] [--seconds S] [--bfloat16]

The environment is free (random observations), so this is an upper bound for any JAX trainer on
a CPU. Compile time is left out. XLA uses every core that the process may run on.
"""

import argparse
import json
import time
from typing import Any

import jax
import jax.numpy as jnp
import optax

COPIES, BUFFER, BATCH, EPOCHS = 256, 10240, 1024, 3
Array = jax.Array
Layers = list[tuple[Array, Array]]
Params = dict[str, Layers]
adam = optax.adam(3e-4)
product_type = jnp.float32


def mlp(key: Array, inputs: int, outputs: int) -> Layers:
    sizes = [inputs, 128, 128, outputs]
    return [
        (jax.random.normal(k, (n, m)) / n**0.5, jnp.zeros(m))
        for k, n, m in zip(jax.random.split(key, 3), sizes, sizes[1:])
    ]


def forward(layers: Layers, x: Array) -> Array:
    for w, b in layers[:-1]:
        x = jax.nn.silu(jnp.dot(x.astype(product_type), w.astype(product_type), preferred_element_type=jnp.float32) + b)
    return x @ layers[-1][0] + layers[-1][1]


def chosen(logp: Array, action: Array) -> Array:
    return jnp.take_along_axis(logp, action[:, None], 1)[:, 0]


def loss(params: Params, x: Array, action: Array, old: Array, advantage: Array, target: Array) -> Array:
    logp = jax.nn.log_softmax(forward(params["actor"], x))
    ratio = jnp.exp(chosen(logp, action) - old)
    policy = -jnp.minimum(ratio * advantage, ratio.clip(0.8, 1.2) * advantage).mean()
    value = ((forward(params["critic"], x)[:, 0] - target) ** 2).mean()
    return policy + 0.5 * value + 5e-3 * (jnp.exp(logp) * logp).sum(1).mean()


@jax.jit
def iteration(params: Params, moments: Any, key: Array, obs: Array, advantage: Array) -> tuple[Params, Any, Array]:
    key, acting, shuffling = jax.random.split(key, 3)

    def act(step: tuple[Array, Array]) -> tuple[Array, Array, Array]:
        x, k = step
        logp = jax.nn.log_softmax(forward(params["actor"], x))
        action = jax.random.categorical(k, logp)
        return action, chosen(logp, action), forward(params["critic"], x)[:, 0]

    steps = obs.reshape(-1, COPIES, obs.shape[1]), jax.random.split(acting, BUFFER // COPIES)
    action, old, value = (a.reshape(-1) for a in jax.lax.map(act, steps))

    def update(state: tuple[Params, Any], rows: Array) -> tuple[tuple[Params, Any], None]:
        p, m = state
        a = advantage[rows]
        change, m = adam.update(jax.grad(loss)(p, obs[rows], action[rows], old[rows], a, value[rows] + a), m)
        return (optax.apply_updates(p, change), m), None

    order = jax.vmap(lambda k: jax.random.permutation(k, BUFFER))(jax.random.split(shuffling, EPOCHS))
    (params, moments), _ = jax.lax.scan(update, (params, moments), order.reshape(-1, BATCH))
    return params, moments, key


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--obs", type=int, default=64, help="observation size")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--bfloat16", action="store_true", help="round the sides of the hidden products")
    args = parser.parse_args()
    if args.bfloat16:
        product_type = jnp.bfloat16
    keys = jax.random.split(jax.random.key(1), 5)
    params = {"actor": mlp(keys[0], args.obs, 5), "critic": mlp(keys[1], args.obs, 1)}
    data = jax.random.uniform(keys[2], (BUFFER, args.obs)), jax.random.normal(keys[3], (BUFFER,))
    state = jax.block_until_ready(iteration(params, adam.init(params), keys[4], *data))
    steps, start = 0, time.perf_counter()
    while time.perf_counter() - start < args.seconds:
        state = jax.block_until_ready(iteration(*state, *data))
        steps += BUFFER
    print(json.dumps({"workload": "jax-ppo", "steps_per_s": steps / (time.perf_counter() - start)}))
