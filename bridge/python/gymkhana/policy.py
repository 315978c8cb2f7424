"""A model, as a function from observations to actions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import concatenate, create_empty_array

from .connection import Connection
from .host.spaces import MASK, Codec, Refusal, Sensor
from .layout import Array, Layout
from .scene import Path

ACT, FORGET = range(2)


class Policy:
    """Call it with an observation, or a batch of them, to get the action or the batch of actions.

    behavior names the brain of a model that has several. deterministic takes the likeliest action, in place of
    drawing one from seed. A model that was trained on a Python environment whose spaces are more than a plain Box or
    Discrete needs that environment's observation_space and action_space.
    """

    def __init__(
        self,
        model: Path,
        *,
        behavior: str = "",
        deterministic: bool = False,
        seed: int = 1,
        observation_space: spaces.Space[Any] | None = None,
        action_space: spaces.Space[Any] | None = None,
        program: Path | None = None,
    ) -> None:
        flags = [f"--behavior={behavior}", f"--deterministic={deterministic}", f"--seed={seed}"]
        self.connection = Connection(program, ["model", *flags, "--", os.fspath(model)])
        described = self.connection.description["layout"]
        self.layout = Layout(described)
        if action_space is None and ":" in self.connection.description["scene"]:
            action_space = foreign_action_space(described)
        self.observation_space = self.layout.observation_space() if observation_space is None else observation_space
        self.action_space = self.layout.action_space() if action_space is None else action_space
        self.codec = Codec(self.observation_space, self.action_space)
        sizes = (sum(sensor.size for sensor in self.codec.sensors), self.codec.branches, self.codec.width)
        if sizes != (self.layout.size, self.layout.branches, self.layout.width):
            raise ValueError(f"the model does not fit the spaces {self.observation_space} and {self.action_space}")
        self.rows = 0

    def __call__(self, observation: Any, action_mask: Any = None) -> Any:
        """action_mask is as an environment's info has it. Each row of a batch has a memory of its own."""
        if isinstance(observation, dict) and MASK in observation:
            action_mask = observation[MASK] if action_mask is None else action_mask
            if not isinstance(self.observation_space, spaces.Dict):
                observation = observation["observation"]
        try:
            if not self.is_batch(observation):
                return self.act([observation], [action_mask])[0]
            observations = split(observation)
            actions = self.act(observations, [None] * len(observations) if action_mask is None else action_mask)
        except Refusal as refusal:
            raise ValueError(f"{refusal}; load also takes an observation_space") from None
        return concatenate(self.action_space, actions, create_empty_array(self.action_space, len(actions)))

    def is_batch(self, observation: Any) -> bool:
        sensor = self.codec.sensors[0]
        return np.ndim(sensor.pick([observation])[0]) > len(sensor.space.shape)

    def act(self, observations: list[Any], masks: Iterable[Any]) -> Sequence[Any]:
        columns = [floats(sensor, observations) for sensor in self.codec.sensors]
        allowed = np.array([self.codec.allowed(mask) for mask in masks])
        start = 0
        for size in self.layout.branches:  # as in Space.sample, a branch with nothing allowed takes its first
            allowed[:, start] |= ~allowed[:, start : start + size].any(axis=1)
            start += size
        rows = np.concatenate([*columns, allowed], axis=1).astype("<f4")
        if not np.isfinite(rows).all():
            raise ValueError("the observation has NaN or infinity in it")
        self.rows = max(self.rows, len(rows))
        reply = self.connection.call(ACT, rows.tobytes())
        return self.codec.decode(np.frombuffer(reply, np.float32).reshape(len(rows), -1))

    def reset(self, ended: Any = None) -> None:
        """Clears a recurrent model's memory when an episode starts: in every row, or where ended is true."""
        rows = np.arange(self.rows) if ended is None else np.flatnonzero(ended)
        self.connection.call(FORGET, rows.astype("<u4").tobytes())

    def close(self) -> None:
        self.connection.close()


def split(batch: Any) -> list[Any]:
    if isinstance(batch, dict):
        return [dict(zip(batch, row)) for row in zip(*map(split, batch.values()))]
    return list(zip(*map(split, batch))) if isinstance(batch, tuple) else list(batch)


def floats(sensor: Sensor, observations: list[Any]) -> Array:
    """Reads what a host would send, as train does."""
    kind = {"numbers": "<f4", "indices": "<i4", "picture": "u1"}[sensor.form]
    values = np.frombuffer(sensor.encode(observations), kind).reshape(len(observations), -1)
    if sensor.form == "indices":
        return np.concatenate([values[:, [i]] == np.arange(size) for i, size in enumerate(sensor.shape)], axis=1)
    return values / np.float32(255) if sensor.form == "picture" else values


def foreign_action_space(layout: dict[str, Any]) -> spaces.Space[Any]:
    """Rebuilds a Python environment's space from a model's names, which are actions' values and axes' bounds."""
    branches, axes = layout.get("branches", []), layout.get("axes", [])
    if branches and axes:
        raise ValueError("the model has discrete and continuous actions, so load needs the environment's action_space")
    if axes:
        low, high = np.array([name.split(" to ") for name in axes]).astype(np.float32).T
        return spaces.Box(low, high)
    if len(branches) == 1:
        return spaces.Discrete(len(branches[0]), start=int(branches[0][0]))
    return spaces.MultiDiscrete([len(branch) for branch in branches], start=[int(branch[0]) for branch in branches])
