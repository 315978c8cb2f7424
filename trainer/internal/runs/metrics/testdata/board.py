"""Prints what TensorBoard reads from a folder, with and without its own purging of repeated steps."""

import json
import sys
from typing import Any

from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray


def read(folder: str, purging: bool) -> dict[str, Any]:
    keep_all = {"scalars": 0, "text": 0, "histograms": 0}
    board = EventAccumulator(folder, tensor_size_guidance=keep_all, purge_orphaned_data=purging)
    board.Reload()
    return {
        "Scalars": {
            tag: [{"Step": e.step, "Value": make_ndarray(e.tensor_proto).item()} for e in board.Tensors(tag)]
            for tag in board.PluginTagToContent("scalars")
        },
        "Histograms": {
            tag: [{"Step": e.step, "Buckets": make_ndarray(e.tensor_proto).tolist()} for e in board.Tensors(tag)]
            for tag in board.PluginTagToContent("histograms")
        },
        "Texts": [
            make_ndarray(e.tensor_proto).item().decode()
            for tag in board.PluginTagToContent("text")
            for e in board.Tensors(tag)
        ],
    }


if __name__ == "__main__":
    json.dump({"purging": read(sys.argv[1], True), "raw": read(sys.argv[1], False)}, sys.stdout)
