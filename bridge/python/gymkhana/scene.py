"""Copies of a scene in a train serve process."""

from __future__ import annotations

import mmap
import os
import struct
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any, Union

import numpy as np

from .connection import Connection
from .layout import Array, Layout

RESET, STEP, PARAMETERS, PICTURE = range(4)
# The state of a slot, and of a copy's episode.
IDLE, DECIDES, TERMINATED, TRUNCATED = range(4)
# In place of a seed: the episode that follows from the last.
NEXT = -1

Path = Union[str, "os.PathLike[str]"]


class Table:
    """What the copies say after a reset or a step. Each copy has a slot for each of our agents."""

    def __init__(self, scene: Scene, reply: bytearray) -> None:
        slots = struct.unpack_from("<Q", reply)[0] * scene.copies
        size, choices = scene.description["observation_size"], scene.description["choices"]
        at = 8 + 8 * slots
        self.rewards: Array = np.ndarray(slots, np.float64, reply, 8)
        if scene.shared is None:
            self.observations: Array = np.ndarray((slots, size), np.float32, reply, at)
            at += 4 * slots * size
        else:
            self.observations = scene.shared.copy()
        self.allowed: Array = np.ndarray((slots, choices), np.int8, reply, at)
        at += slots * choices
        self.states = reply[at : at + slots]
        self.behaviors = reply[at + slots : at + 2 * slots]
        self.endings = reply[-2 * scene.copies : -scene.copies]
        # Each is a team plus one, or 0 for none.
        self.winners = reply[-scene.copies :]


class Scene:
    """The options are described in the package's own documentation."""

    def __init__(
        self,
        name: str,
        copies: int,
        alone: bool,
        /,
        *,
        opponent: Path | None = None,
        team: int | str | None = None,
        level: Path | Sequence[Path] | None = None,
        parameters: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        threads: int | None = None,
        program: Path | None = None,
        **more_parameters: Any,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be 'rgb_array' or None, not {render_mode!r}; play shows a window")
        levels = [level] if isinstance(level, (str, os.PathLike)) else level or []
        flags = [("copies", copies), ("alone", alone), ("opponent", opponent), ("team", team), ("threads", threads)]
        flags += [("level", os.fspath(path)) for path in levels]
        flags += [("set", f"{key}={value}") for key, value in {**(parameters or {}), **more_parameters}.items()]
        self.arguments = ["scene", *(f"--{flag}={value}" for flag, value in flags if value is not None), "--", name]
        self.program = program
        self.copies = copies
        self.render_mode = render_mode
        self.shared: Array | None = None
        self.connect()
        self.description = self.connection.description
        self.layouts = [Layout(behavior["Layout"]) for behavior in self.description["behaviors"]]
        self.values = [parameter["Default"] for parameter in self.description["parameters"] or []]
        self.metadata = {
            "name": self.description["name"],
            "render_modes": ["rgb_array"],
            "render_fps": max(round(self.description["steps_per_second"]), 1),
        }

    def connect(self) -> None:
        self.begun = False
        if self.copies == 1 or os.name != "posix":
            self.connection = Connection(self.program, self.arguments)
            return
        # The observations of many copies come through memory that both processes see.
        with (
            open(os.memfd_create("gymkhana"), "rb") if hasattr(os, "memfd_create") else tempfile.TemporaryFile() as file
        ):
            arguments = [self.arguments[0], f"--shared={file.fileno()}", *self.arguments[1:]]
            self.connection = Connection(self.program, arguments, [file.fileno()])
            memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            self.shared = np.frombuffer(memory, np.float32).reshape(self.copies, -1)

    def reset(self, seeds: Sequence[int | None], options: Mapping[str, Any] | None) -> Table:
        """Starts an episode in each copy: the one that follows from its seed or, for None, from its last."""
        if any(seed is not None and not 0 <= seed < 2**63 for seed in seeds):
            raise ValueError("a seed must be from 0 to 2**63 - 1")
        for name, value in (options or {}).get("parameters", {}).items():
            self.set_parameter(name, value)
        if not self.connection.sound or not self.connection.close.alive:
            self.connection.close()
            self.connect()
        unseeded = [NEXT] * len(seeds) if self.begun else np.random.default_rng().integers(2**63, size=len(seeds))
        chosen = [other if seed is None else seed for seed, other in zip(seeds, unseeded)]
        if self.values:
            self.connection.call(PARAMETERS, np.array(self.values, "<f8").tobytes())
        self.begun = True
        return Table(self, self.connection.call(RESET, np.array(chosen, "<i8").tobytes()))

    def set_parameter(self, name: str, value: Any) -> None:
        names = [parameter["Name"] for parameter in self.description["parameters"] or []]
        if name not in names:
            raise ValueError(f"{self.description['name']} has no parameter {name!r}; it has {', '.join(names)}")
        parameter = self.description["parameters"][names.index(name)]
        if parameter["Fixed"]:
            raise ValueError(f"{name} is fixed when the environment is made")
        choices, low, high = parameter["Choices"], parameter["Min"], parameter["Max"]
        if choices:
            low, high = 0, len(choices) - 1
            value = choices.index(value) if value in choices else value
        elif low == high == 0:
            low, high = -np.inf, np.inf
        if isinstance(value, str) or not low <= value <= high:
            raise ValueError(f"{name} must be {f'one of {choices}' if choices else f'from {low} to {high}'}")
        self.values[names.index(name)] = float(value)

    def blank_actions(self, table: Table) -> Array:
        return np.zeros((len(table.states), self.description["action_size"]), "<f4")

    def step(self, actions: Array) -> Table:
        return Table(self, self.connection.call(STEP, actions.tobytes()))

    def render(self, copy: int) -> Array | None:
        if self.render_mode is None:
            return None
        if not self.begun:
            raise RuntimeError("call reset before render")
        reply = self.connection.call(PICTURE, struct.pack("<I", copy))
        width, height = struct.unpack_from("<II", reply)
        return np.frombuffer(reply, np.uint8, offset=8).reshape(height, width, 4)[:, :, :3].copy()

    def close(self) -> None:
        self.connection.close()
