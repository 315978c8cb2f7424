"""Gymnasium's environments, in which one agent is yours."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector.utils import batch_space

from .layout import Array
from .scene import DECIDES, TERMINATED, TRUNCATED, Scene, Table


class Env(gymnasium.Env[Any, Any]):
    """One copy of a scene.

    info holds "action_mask" if there are discrete actions and, at the end of a contest, "is_success" for a win.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 50}  # noqa: RUF012

    def __init__(self, scene: str, **options: Any) -> None:
        self.scene = Scene(scene, 1, True, **options)
        self.seat = self.scene.description["seats"][0]
        self.layout = self.scene.layouts[self.seat["Behavior"]]
        self.observation_space = self.layout.observation_space()
        self.action_space = self.layout.action_space()
        self.metadata = self.scene.metadata
        self.render_mode = self.scene.render_mode
        self.spec = EnvSpec("gymkhana/scene", "gymkhana:Env", kwargs={"scene": scene, **options}, order_enforce=False)
        self.actions: Array | None = None  # None while no decision is due

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        table = self.scene.reset([seed], options)
        self.actions = self.scene.blank_actions(table)
        return self.layout.observation(table.observations[0]), self.info(table)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self.actions is None:
            raise gymnasium.error.ResetNeeded("call reset before the first step, and after an episode has ended")
        self.layout.write(action, self.actions[0])
        table = self.scene.step(self.actions)
        state, info = table.states[0], self.info(table)
        if state != DECIDES:
            self.actions = None
            if self.scene.description["teams"] > 1:
                info["is_success"] = table.winners[0] == self.seat["Team"] + 1
        observation = self.layout.observation(table.observations[0])
        return observation, table.rewards.item(0), state == TERMINATED, state == TRUNCATED, info

    def info(self, table: Table) -> dict[str, Any]:
        return {"action_mask": self.layout.mask(table.allowed[0])} if self.layout.branches else {}

    def render(self) -> Any:
        return self.scene.render(0)

    def close(self) -> None:
        self.scene.close()


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many copies of a scene. As is Gymnasium's default, the step after a copy's episode has ended resets it.

    info holds "action_mask", with each copy's branches in one row, and in a contest "is_success".
    """

    def __init__(self, scene: str, num_envs: int, **options: Any) -> None:
        self.scene = Scene(scene, num_envs, True, **options)
        self.seat = self.scene.description["seats"][0]
        self.layout = self.scene.layouts[self.seat["Behavior"]]
        self.num_envs = num_envs
        self.single_observation_space = self.layout.observation_space()
        self.single_action_space = self.layout.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.metadata = dict(self.scene.metadata)
        if hasattr(gymnasium.vector, "AutoresetMode"):  # since Gymnasium 1.1
            self.metadata["autoreset_mode"] = gymnasium.vector.AutoresetMode.NEXT_STEP
        self.render_mode = self.scene.render_mode
        self.everywhere = np.ones(num_envs, bool)
        self.actions: Array | None = None

    def reset(
        self, *, seed: int | list[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """A number seeds the copies with seed, seed + 1 and so on."""
        if isinstance(seed, (list, tuple)):
            seeds = list(seed)
        else:
            super().reset(seed=seed)
            seeds = [None if seed is None else seed + copy for copy in range(self.num_envs)]
        if len(seeds) != self.num_envs or "reset_mask" in (options or {}):
            raise ValueError(f"reset starts all {self.num_envs} copies, and takes one seed or one for each")
        table = self.scene.reset(seeds, options)
        self.actions = self.scene.blank_actions(table)
        return self.layout.observation(table.observations), self.info(table)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        if self.actions is None:
            raise gymnasium.error.ResetNeeded("call reset before the first step")
        self.layout.write(actions, self.actions)
        table = self.scene.step(self.actions)
        states, info = np.frombuffer(table.states, np.uint8), self.info(table)
        if self.scene.description["teams"] > 1:
            info["is_success"] = np.frombuffer(table.winners, np.uint8) == self.seat["Team"] + 1
            info["_is_success"] = states != DECIDES
        observations = self.layout.observation(table.observations)
        return observations, table.rewards, states == TERMINATED, states == TRUNCATED, info

    def info(self, table: Table) -> dict[str, Any]:
        return {"action_mask": table.allowed, "_action_mask": self.everywhere} if self.layout.branches else {}

    def render(self) -> Any:
        return tuple(self.scene.render(copy) for copy in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "scene"):  # Gymnasium also closes one that could not be made
            self.scene.close()
