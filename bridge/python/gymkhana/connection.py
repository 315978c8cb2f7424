"""Talks to train serve. The messages are described in internal/server."""

from __future__ import annotations

import contextlib
import json
import os
import struct
import subprocess
import sys
import weakref
from collections.abc import Sequence
from typing import Any, BinaryIO, cast

GREETING = b"gymkhana server\n"
VERSION = 1
HEADER = struct.Struct("<II")


class Error(RuntimeError):
    """What the train program refused or failed at."""


class Connection:
    """One train serve process. It ends with close, with this object, or with Python."""

    def __init__(self, program: str | os.PathLike[str] | None, arguments: list[str], files: Sequence[int] = ()) -> None:
        self.program = os.fspath(program or os.environ.get("GYMKHANA_TRAIN") or "train")
        try:
            # In a session of its own, it is spared the Ctrl-C that only interrupts Python.
            self.process = subprocess.Popen(
                [self.program, "serve", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
                pass_fds=files,
            )
        except OSError as error:
            raise Error(
                f"cannot run {self.program}: {error.strerror}. Build it with go install ./cmd/train, "
                "or set GYMKHANA_TRAIN to the path of a train program"
            ) from None
        self.close = weakref.finalize(self, stop, self.process, os.getpid())
        self.requests = cast(BinaryIO, self.process.stdin)
        self.replies = cast(Any, self.process.stdout)
        self.description = self.read_description()
        # False once a call has failed or was interrupted, after which the two sides are out of step.
        self.sound = True

    def read_description(self) -> dict[str, Any]:
        while (line := self.replies.readline()) != GREETING:
            if not line:
                raise self.ended()
            if line.strip():
                sys.stderr.write(line.decode(errors="replace"))
        description: dict[str, Any] = json.loads(self.replies.readline())
        if description["version"] != VERSION:
            self.close()
            raise Error(f"{self.program} is of another release than this package; install both from one")
        if "error" in description:
            self.close()
            raise Error(description["error"])
        return description

    def call(self, verb: int, body: bytes) -> bytearray:
        """Returns the reply's body, in memory that is the caller's to keep."""
        if not self.sound or not self.close.alive:
            raise Error("it was closed, or its last call failed or was interrupted; reset starts it again")
        self.sound = False
        try:
            self.requests.write(HEADER.pack(verb, len(body)) + body)
            self.requests.flush()
            failed, size = HEADER.unpack(self.replies.read(HEADER.size))
        except (OSError, struct.error):
            raise self.ended() from None
        reply = bytearray(size)
        if self.replies.readinto(reply) < size:
            raise self.ended()
        if failed:
            raise Error(reply.decode(errors="replace"))
        self.sound = True
        return reply

    def ended(self) -> Error:
        return Error(f"{self.program} ended unexpectedly, with status {self.process.wait()}")


def stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() != owner:  # a forked child has no say
        return
    with contextlib.suppress(OSError), process:
        process.kill()
