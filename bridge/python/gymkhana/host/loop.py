"""Answers the trainer's messages, in order. messages.go describes them."""

from __future__ import annotations

import json
import struct
import sys
import time
import traceback
import warnings
from array import array
from typing import Any, BinaryIO

import gymnasium
import numpy as np

from .games import Game, Report
from .spaces import Refusal

DONE, FAILED, WORKING = range(3)
REQUEST = struct.Struct("<III")
REPLY = struct.Struct("<II")
# What to install for a module whose package has another name.
PACKAGES = {"Box2D": "'gymnasium[box2d]'", "cv2": "opencv-python", "PIL": "pillow", "ale_py": "ale-py"}


class Host:
    """Holds shards, each of which is some copies of a game."""

    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self.requests = requests
        self.replies = replies
        self.games: dict[str, Game] = {}
        self.shards: dict[int, tuple[Game, list[Any]]] = {}
        self.last_word = 0.0

    def serve(self) -> None:
        handlers = (self.describe, self.open, self.close, self.reset, self.step, self.frame)
        while len(header := self.requests.read(REQUEST.size)) == REQUEST.size:
            verb, shard, size = REQUEST.unpack(header)
            body = self.requests.read(size)
            self.last_word = time.monotonic()
            try:
                self.send(DONE, handlers[verb](shard, body))
            except BrokenPipeError:
                break
            except (Exception, SystemExit) as error:  # noqa: BLE001
                self.send(FAILED, explain(error).encode(errors="replace"))
        for shard in list(self.shards):
            self.close(shard, b"")
        for game in self.games.values():
            close_spares(game)

    def send(self, status: int, body: bytes) -> None:
        self.replies.write(REPLY.pack(status, len(body)) + body)
        self.replies.flush()

    def show_life(self) -> None:
        """Keeps many slow copies from being taken for one that hangs."""
        if time.monotonic() - self.last_word > 0.2:
            self.last_word = time.monotonic()
            self.send(WORKING, b"")

    def game(self, asked: dict[str, Any]) -> Game:
        key = json.dumps([asked["name"], asked["arguments"]])
        if key not in self.games:
            for other in self.games.values():
                close_spares(other)
            self.games[key] = Game(asked["name"], asked["arguments"])
        return self.games[key]

    def describe(self, _: int, body: bytes) -> bytes:
        asked = json.loads(body)
        if asked["quiet"]:  # another host gives the same warnings
            warnings.showwarning = lambda *_, **__: None
        return json.dumps(self.game(asked).describe()).encode()

    def open(self, shard: int, body: bytes) -> bytes:
        asked = json.loads(body)
        game = self.game(asked)
        copies: list[Any] = []
        self.shards[shard] = (game, copies)
        for index in range(asked["copies"]):
            copies.append(game.copy(game, game.spares.pop() if game.spares else game.make(), index))
            self.show_life()
        return b""

    def close(self, shard: int, _: bytes) -> bytes:
        if shard in self.shards:
            game, copies = self.shards.pop(shard)
            game.spares += [copy.env for copy in copies]
        return b""

    def reset(self, shard: int, body: bytes) -> bytes:
        game, copies = self.shards[shard]
        report = Report(game.codecs)
        for index, seed in struct.iter_unpack("<II", body):
            copies[index].reset(seed, report)
            self.show_life()
        return encode(game, report)

    def step(self, shard: int, body: bytes) -> bytes:
        game, copies = self.shards[shard]
        numbers = np.frombuffer(body, "<f4")
        actions: dict[int, dict[int, Any]] = {}
        for codec in game.codecs:
            count = int(numbers[0])
            end = 1 + count * (codec.width + 2)
            rows = numbers[1:end].reshape(count, codec.width + 2)
            numbers = numbers[end:]
            for (index, seat), action in zip(rows[:, -2:].astype(int).tolist(), codec.decode(rows)):
                actions.setdefault(index, {})[seat] = action
        report = Report(game.codecs)
        for index, chosen in actions.items():
            copies[index].step(chosen, report)
            self.show_life()
        return encode(game, report)

    def frame(self, shard: int, _: bytes) -> bytes:
        picture = np.asarray(self.shards[shard][1][0].env.render())
        if picture.ndim != 3 or picture.shape[2] < 3:
            raise Refusal("with render_mode='rgb_array', render must return an array of height, width and 3 colours")
        return struct.pack("<II", picture.shape[1], picture.shape[0]) + picture[:, :, :3].astype(np.uint8).tobytes()


def close_spares(game: Game) -> None:
    while game.spares:
        game.spares.pop().close()


def encode(game: Game, report: Report) -> bytes:
    try:
        events = array("d", report.events)
    except TypeError:
        events = array("d", map(number, report.events))
    parts = [struct.pack("<I", len(events) // 5), events.tobytes()]
    for codec, observations, masks in zip(game.codecs, report.observations, report.masks):
        if not observations:
            continue
        for sensor in codec.sensors:
            parts.append(sensor.encode(observations))
        if any(mask is not None for mask in masks):
            parts += [b"\1", np.array([codec.allowed(mask) for mask in masks]).tobytes()]
        else:
            parts.append(b"\0")
    return b"".join(parts)


def number(reward: Any) -> float:
    try:
        return float(np.asarray(reward).item())
    except (TypeError, ValueError):
        raise Refusal(f"a reward must be one number, not {reward!r:.200}") from None


def explain(error: BaseException) -> str:
    """Gives Python's own traceback, less the host's part of it, unless there is something better to say."""
    install = f"{sys.executable} -m pip install"
    if isinstance(error, gymnasium.error.DependencyNotInstalled):
        return f"{error} (the Python in use is {sys.executable})"
    if isinstance(error, (Refusal, gymnasium.error.UnregisteredEnv, gymnasium.error.DeprecatedEnv)):
        return str(error)
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename.startswith("<gymkhana>"):
        trace = trace.tb_next
    text = "".join(traceback.format_exception(type(error), error, trace or error.__traceback__)).rstrip()
    if not isinstance(error, ModuleNotFoundError) or not error.name or "." in error.name:
        return "Python says:\n" + text
    advice = (
        f"{sys.executable} has no module {error.name}. If it is your own, put its folder in PYTHONPATH. "
        f"Otherwise run: {install} {PACKAGES.get(error.name, error.name)}\n"
        "or set GYMKHANA_PYTHON to a Python that has it"
    )
    asked_by_us = all("importlib" in frame.filename for frame in traceback.extract_tb(trace))
    return advice if asked_by_us else f"Python says:\n{text}\n{advice}"
