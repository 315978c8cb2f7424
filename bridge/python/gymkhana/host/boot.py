"""Starts a host: takes the standard streams for messages, then loads the other files from the first line."""

import faulthandler
import json
import linecache
import os
import signal
import struct
import sys
import threading
import time
import types

# The status of a reply that ends the host.
UNABLE = 3


def outlive_nothing(trainer: int) -> None:
    """Ends the process with the trainer, even in the middle of a step."""
    if sys.platform == "win32":
        import _winapi

        _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, trainer), _winapi.INFINITE)
    else:
        parent = os.getppid()
        while os.getppid() == parent:
            time.sleep(0.5)
    os._exit(1)


def load(name: str, source: str) -> types.ModuleType:
    module = types.ModuleType("gymkhana_host." + name)
    module.__package__ = "gymkhana_host"
    sys.modules[module.__name__] = module
    file = f"<gymkhana>/{name}.py"
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)
    exec(compile(source, file, "exec"), module.__dict__)  # noqa: S102
    return module


def main() -> None:
    # Whatever an environment prints or reads, even from C, must not touch the messages.
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    replies.write(b"\ngymkhana host\n")
    replies.flush()

    # The trainer decides when to stop, since it has a checkpoint to write first.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: None)
    faulthandler.enable(all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, all_threads=False)
    start = json.loads(requests.readline())
    threading.Thread(target=outlive_nothing, args=(start["trainer"],), daemon=True).start()

    sys.modules["gymkhana_host"] = types.ModuleType("gymkhana_host")
    try:
        modules = [load(name, source) for name, source in start["files"]]
    except ModuleNotFoundError as error:
        advice = f"{sys.executable} has no module {error.name}. Run: {sys.executable} -m pip install gymnasium"
        text = (advice + "\nor set GYMKHANA_PYTHON to a Python that has it").encode()
        replies.write(struct.pack("<II", UNABLE, len(text)) + text)
        replies.flush()
        requests.read()
        return
    modules[-1].Host(requests, replies).serve()


if __name__ == "__main__":
    main()
