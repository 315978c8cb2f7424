"""Gives a behaviour's sensors and actions their spaces."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

LARGEST = float(np.finfo(np.float32).max)
Array = np.ndarray[Any, Any]


class Layout:
    """What one behaviour observes and does. Its functions take one row, or a batch of rows."""

    def __init__(self, described: dict[str, Any]) -> None:
        self.sensors: list[dict[str, Any]] = described["sensors"]
        self.branches = [len(branch) for branch in described.get("branches", [])]
        self.axes = len(described.get("axes", []))
        self.size = sum(math.prod(sensor["shape"]) for sensor in self.sensors)
        self.choices = sum(self.branches)
        self.width = len(self.branches) + self.axes
        # One sensor keeps its shape, and several are one vector unless there is a picture among them.
        self.named = len(self.sensors) > 1 and any(sensor.get("kind") == "image" for sensor in self.sensors)
        parts = self.sensors if self.named or len(self.sensors) == 1 else [{"name": "all", "shape": [self.size]}]
        self.parts: dict[str, dict[str, Any]] = {}
        for index, part in enumerate(parts):
            self.parts[part["name"] + (f"_{index}" if part["name"] in self.parts else "")] = part
        self.observation = self.reader()

    def observation_space(self) -> spaces.Space[Any]:
        named = [(name, space_of(part)) for name, part in self.parts.items()]
        return spaces.Dict(named) if self.named else named[0][1]

    def action_space(self) -> spaces.Space[Any]:
        axes = spaces.Box(-1, 1, (self.axes,), np.float32)
        if not self.branches:
            return axes
        choices: spaces.Space[Any] = spaces.MultiDiscrete(np.array(self.branches))
        if len(self.branches) == 1:
            choices = spaces.Discrete(self.branches[0])
        return spaces.Dict([("discrete", choices), ("continuous", axes)]) if self.axes else choices

    def reader(self) -> Callable[[Array], Any]:
        """Returns the function from rows of float32 to observations."""
        readers, start = {}, 0
        for name, part in self.parts.items():
            readers[name] = reader_of(part, start)
            start += math.prod(part["shape"])
        if self.named:
            return lambda rows: {name: read(rows) for name, read in readers.items()}
        return next(iter(readers.values()))

    def mask(self, allowed: Array) -> Any:
        """Returns a mask as the action space's sample takes it."""
        if len(self.branches) == 1:
            mask: Any = allowed[..., : self.choices]
        else:
            ends = np.cumsum(self.branches).tolist()
            mask = tuple(allowed[..., end - size : end] for size, end in zip(self.branches, ends))
        return {"discrete": mask, "continuous": None} if self.axes else mask

    def write(self, action: Any, rows: Array) -> None:
        """Puts an action, or a batch of them, at the start of rows."""
        if self.branches and self.axes:
            self.write_part(action["discrete"], rows[..., : len(self.branches)])
            self.write_part(action["continuous"], rows[..., len(self.branches) : self.width])
        else:
            self.write_part(action, rows[..., : self.width])

    def write_part(self, part: Any, columns: Array) -> None:
        values = np.asarray(part)
        if values.size != columns.size or values.dtype.kind not in "biuf":
            raise ValueError(f"{part!r:.200} does not fit the action space, {self.action_space()}")
        columns[...] = values.reshape(columns.shape)


def space_of(sensor: dict[str, Any]) -> spaces.Space[Any]:
    if sensor.get("kind") == "image":
        channels, height, width = sensor["shape"]
        return spaces.Box(0, 255, (height, width, channels), np.uint8)
    if sensor.get("detail") == "one-hot":
        return spaces.Discrete(sensor["shape"][0])
    return spaces.Box(-LARGEST, LARGEST, sensor["shape"], np.float32)


def reader_of(sensor: dict[str, Any], start: int) -> Callable[[Array], Any]:
    shape = tuple(sensor["shape"])
    columns = (..., slice(start, start + math.prod(shape)))

    def numbers(rows: Array) -> Array:
        return rows[columns].reshape(shape if rows.ndim == 1 else (-1, *shape))

    def picture(rows: Array) -> Array:
        return np.moveaxis(numbers(rows) * 255 + 0.5, -3, -1).astype(np.uint8, order="C")

    def index(rows: Array) -> Any:
        return rows[columns].argmax(axis=-1)

    if sensor.get("kind") == "image":
        return picture
    return index if sensor.get("detail") == "one-hot" else numbers
