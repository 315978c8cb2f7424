"""Turns Gymnasium's spaces into sensors, branches and axes, and their values into arrays and back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

MASK = "action_mask"
SUPPORTED = "Box, Discrete, MultiDiscrete, MultiBinary, Dict and Tuple"
# Smaller grids, such as boards, are read as plain numbers.
LEAST_PICTURE_SIDE = 20
# Environments write the largest float32 where they mean no bound.
UNBOUNDED = 1e30
# The most numbers in one observation, and the most choices and axes in one action.
MOST_NUMBERS = 1 << 24
MOST_CHOICES = 1 << 16

Path = tuple[Any, ...]


class Refusal(Exception):
    """A mistake that its message explains, with no traceback."""


def leaves(space: Any, role: str, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yields each space within Dicts and Tuples, with the keys that lead to it."""
    if isinstance(space, spaces.Dict):
        for key, inner in space.spaces.items():
            yield from leaves(inner, role, (*path, key))
    elif isinstance(space, spaces.Tuple):
        for index, inner in enumerate(space.spaces):
            yield from leaves(inner, role, (*path, index))
    elif isinstance(space, (spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)):
        yield path, space
    else:
        kind = f"{type(space).__module__}.{type(space).__name__}"
        raise Refusal(f"the space of {name_of(role, path)} is a {kind}; only Gymnasium's {SUPPORTED} are supported")


def name_of(role: str, path: Path) -> str:
    return role + "".join(f"[{key!r}]" for key in path)


def pick(value: Any, path: Path) -> Any:
    for key in path:
        value = value[key]
    return value


def counts(space: Any) -> tuple[np.ndarray, np.ndarray]:
    """Returns the number of values of each part of a discrete space, and the first of each."""
    if isinstance(space, spaces.MultiBinary):
        sizes = np.full(space.shape, 2).ravel()
        return sizes, np.zeros_like(sizes)
    sizes = np.ravel(space.n if isinstance(space, spaces.Discrete) else space.nvec).astype(np.int64)
    return sizes, np.ravel(getattr(space, "start", 0)).astype(np.int64)


def picture_axes(space: Any) -> tuple[int, ...] | None:
    """Returns the order of a Box's axes that ends with height and width, or None if it is no picture."""
    shape = space.shape
    if not 2 <= len(shape) <= 4 or space.low.min() != 0 or space.high.min() != space.high.max():
        return None
    top = space.high.max()
    if top != 255 and (top != 1 or len(shape) == 2):
        return None
    order = list(range(len(shape)))
    if len(shape) > 2 and shape[-1] < shape[-3 if len(shape) == 3 else -2]:
        order.insert(-2, order.pop())
    if min(shape[axis] for axis in order[-2:]) < LEAST_PICTURE_SIDE:
        return None
    return tuple(order)


class Sensor:
    """One array of an observation. It is sent as float32 numbers, int32 indices or a picture's bytes."""

    def __init__(self, path: Path, space: Any) -> None:
        self.path = path
        self.space = space
        self.label = name_of("the observation", path)
        self.form = "numbers"
        self.shape = [int(side) for side in space.shape] or [1]
        if isinstance(space, (spaces.Discrete, spaces.MultiDiscrete)):
            self.form = "indices"
            self.sizes, self.starts = counts(space)
            self.shape = self.sizes.tolist()
        elif isinstance(space, spaces.Box) and (order := picture_axes(space)):
            self.form = "picture"
            self.order = (0, *(axis + 1 for axis in order))
            self.scale = 255 / float(space.high.max())
            *channels, height, width = (space.shape[axis] for axis in order)
            self.shape = [int(np.prod(channels)), int(height), int(width)]
        self.size = sum(self.shape) if self.form == "indices" else int(np.prod(self.shape))

    def describe(self) -> dict[str, Any]:
        return {"name": ".".join(map(str, self.path)) or "observation", "form": self.form, "shape": self.shape}

    def encode(self, observations: list[Any]) -> bytes:
        values = self.stack(observations)
        if self.form == "numbers":
            return values.astype("<f4", copy=False).tobytes()  # the trainer looks for NaN
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            raise Refusal(f"{self.label} has NaN or infinity in it")
        if self.form == "indices":
            indices = values.reshape(len(values), -1) - self.starts
            outside = ((indices < 0) | (indices >= self.sizes)).any(axis=1)
            if outside.any():
                raise Refusal(f"{self.label} is {values[outside][0]}, which is not in its space, {self.space}")
            return indices.astype("<i4").tobytes()
        if values.dtype != np.uint8 or self.scale != 1:
            values = np.rint(values * self.scale).clip(0, 255).astype(np.uint8)
        return values.transpose(self.order).tobytes()

    def pick(self, observations: list[Any]) -> list[Any]:
        try:
            return [pick(whole, self.path) for whole in observations] if self.path else observations
        except (LookupError, TypeError):
            raise Refusal(f"{self.label} is in the observation space, but was not returned") from None

    def stack(self, observations: list[Any]) -> np.ndarray:
        parts = self.pick(observations)
        try:
            values = np.array(parts)
        except ValueError:  # their shapes differ
            values = np.array(None)
        if values.dtype.kind in "biuf" and values.shape[1:] == self.space.shape:
            return values
        for part in parts:
            shape = np.array(part, dtype=object).shape
            if shape != self.space.shape:
                raise Refusal(f"{self.label} has the shape {shape}, but its space has {self.space.shape}")
        raise Refusal(f"{self.label} must be made of numbers, but is like {parts[0]!r:.200}")


class Choices:
    """A discrete part of an action: some branches, from a column on."""

    def __init__(self, space: Any, column: int) -> None:
        self.space = space
        self.sizes, self.starts = counts(space)
        self.columns = slice(column, column + len(self.sizes))

    def decode(self, rows: np.ndarray) -> Sequence[Any]:
        values = rows[:, self.columns].astype(np.int64) + self.starts
        if isinstance(self.space, spaces.Discrete):
            return values.ravel().tolist()
        return list(values.astype(self.space.dtype).reshape(-1, *self.space.shape))

    def allowed(self, mask: Any) -> np.ndarray:
        flat = flatten(mask)
        if isinstance(self.space, spaces.MultiBinary) and len(flat) == len(self.sizes):
            # As in MultiBinary.sample: 0 and 1 force that value, and 2 allows both.
            return np.stack([flat != 1, flat != 0], axis=1).ravel()
        return flat


def flatten(mask: Any) -> np.ndarray:
    if isinstance(mask, (tuple, list)) and len(mask) > 0 and not np.isscalar(mask[0]):
        return np.concatenate([flatten(part) for part in mask])
    return np.ravel(mask)


class Axes:
    """A Box in an action: some axes from -1 to 1, from a column on."""

    def __init__(self, space: Any, column: int) -> None:
        self.space = space
        self.low = space.low.ravel().astype(np.float64)
        self.high = space.high.ravel().astype(np.float64)
        self.columns = slice(column, column + len(self.low))
        self.has_low = self.low > -UNBOUNDED
        self.has_high = self.high < UNBOUNDED
        self.whole = space.dtype.kind != "f"
        if self.whole:  # Gymnasium writes the type's limits for no bound
            self.has_low &= self.low > -(2**31) + 2
            self.has_high &= self.high < 2**31 - 3
        self.bounded = self.has_low & self.has_high
        self.all_bounded = bool(self.bounded.all())
        low, high = np.where(self.bounded, self.low, 0), np.where(self.bounded, self.high, 0)
        self.middle = (low + high) / 2
        # Rounding then gives each whole number an equal share of the axis.
        self.reach = (high - low + self.whole) / 2

    def decode(self, rows: np.ndarray) -> Sequence[Any]:
        axes = rows[:, self.columns]
        values = self.middle + self.reach * axes
        if not self.all_bounded:
            values = np.where(self.bounded, values, self.stretch(axes.clip(-0.999, 0.999)))
        if self.whole:
            values = np.rint(values)
        values = np.minimum(np.maximum(values, self.low), self.high)
        return list(values.astype(self.space.dtype).reshape(-1, *self.space.shape))

    def stretch(self, axes: np.ndarray) -> np.ndarray:
        """Maps axes to where there is no bound: nearly as they are at first, and ever further towards the ends."""
        above = self.low + (1 + axes) / (1 - axes)
        below = self.high - (1 - axes) / (1 + axes)
        return np.where(self.has_low, above, np.where(self.has_high, below, axes / (1 - axes * axes)))


class Codec:
    """The spaces of one kind of agent."""

    def __init__(self, observation_space: Any, action_space: Any) -> None:
        self.spaces = (observation_space, action_space)
        self.mask_in_observation = isinstance(observation_space, spaces.Dict) and MASK in observation_space.spaces
        seen = leaves(observation_space, "the observation")
        self.sensors = [Sensor(path, space) for path, space in seen if path[:1] != (MASK,)]

        parts = list(leaves(action_space, "the action"))
        self.choices: dict[Path, Choices] = {}
        self.axes: dict[Path, Axes] = {}
        self.width = 0
        for path, space in parts:
            if not isinstance(space, spaces.Box):
                self.choices[path] = Choices(space, self.width)
                self.width = self.choices[path].columns.stop
        self.branches = [int(size) for part in self.choices.values() for size in part.sizes]
        for path, space in parts:
            if isinstance(space, spaces.Box):
                self.axes[path] = Axes(space, self.width)
                self.width = self.axes[path].columns.stop
        self.check_size()
        self.allow_all = np.ones(sum(self.branches), dtype=bool)
        self.decode = self.decoder(action_space, ())

    def check_size(self) -> None:
        numbers = sum(sensor.size for sensor in self.sensors)
        if not 0 < numbers <= MOST_NUMBERS:
            raise Refusal(f"an observation must have 1 to {MOST_NUMBERS} numbers, not {numbers}")
        choices = sum(self.branches) + self.width - len(self.branches)
        if not 0 < choices <= MOST_CHOICES:
            raise Refusal(f"an action must have 1 to {MOST_CHOICES} choices and axes, not {choices}")

    def describe(self) -> dict[str, Any]:
        sensors = [sensor.describe() for sensor in self.sensors]
        # Actions are named by their values and axes by their bounds, so that a model says how to read it.
        branches = [
            [str(start + i) for i in range(size)]
            for part in self.choices.values()
            for start, size in zip(part.starts, part.sizes)
        ]
        bounds = [pair for part in self.axes.values() for pair in zip(part.space.low.ravel(), part.space.high.ravel())]
        return {"sensors": sensors, "branches": branches, "axes": [f"{low!s} to {high!s}" for low, high in bounds]}

    def decoder(self, space: Any, path: Path) -> Callable[[np.ndarray], Sequence[Any]]:
        """Returns the function from rows of branches and axes to a value of the space for each."""
        if isinstance(space, spaces.Dict):
            named = {key: self.decoder(inner, (*path, key)) for key, inner in space.spaces.items()}
            return lambda rows: [dict(zip(named, row)) for row in zip(*(part(rows) for part in named.values()))]
        if isinstance(space, spaces.Tuple):
            parts = [self.decoder(inner, (*path, index)) for index, inner in enumerate(space.spaces)]
            return lambda rows: list(zip(*(part(rows) for part in parts)))
        return (self.choices.get(path) or self.axes[path]).decode

    def allowed(self, mask: Any) -> np.ndarray:
        """Returns an entry for each action of each branch, from a mask as Space.sample takes it, or a flat one."""
        if mask is None or not self.branches:
            return self.allow_all
        if isinstance(mask, (dict, tuple)) or () in self.choices:
            flat = np.concatenate([self.allowed_in(part, pick(mask, path)) for path, part in self.choices.items()])
        else:
            flat = flatten(mask)
        if len(flat) != len(self.allow_all):
            raise Refusal(f"the action mask has {len(flat)} entries, but there are {len(self.allow_all)} actions")
        return flat != 0

    @staticmethod
    def allowed_in(part: Choices, mask: Any) -> np.ndarray:
        return np.ones(part.sizes.sum()) if mask is None else part.allowed(mask)
