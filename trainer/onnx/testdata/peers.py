"""Opens our files with onnxruntime, Gymnasium and safetensors: JSON in, JSON out."""

import base64
import json
import math
import sys
from typing import Any

import gymnasium
import numpy as np
import onnx
import onnxruntime
import safetensors.numpy


class Model:
    def __init__(self, encoded: str) -> None:
        data = base64.b64decode(encoded)
        onnx.checker.check_model(onnx.load_from_string(data), full_check=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(data, options)

    def __call__(self, observations: Any, masks: Any, memory: np.ndarray | None = None) -> dict[str, np.ndarray]:
        rest, feed = np.asarray(observations, np.float32), {}
        for tensor in self.session.get_inputs():
            shape = [len(rest), *tensor.shape[1:]]
            if tensor.name == "action_masks":
                feed[tensor.name] = np.asarray(masks, np.float32)
            elif tensor.name == "recurrent_in":
                feed[tensor.name] = np.zeros(shape, np.float32) if memory is None else memory
            else:
                part, rest = np.split(rest, [math.prod(shape[1:])], 1)
                feed[tensor.name] = part.reshape(shape)
        return dict(zip([tensor.name for tensor in self.session.get_outputs()], self.session.run(None, feed)))


def actions(outputs: dict[str, np.ndarray], prefix: str) -> list[list[float]]:
    names = [prefix + "discrete_actions", prefix + "continuous_actions"]
    return np.concatenate([outputs[name] for name in names if name in outputs], 1).tolist()


def play_trial(trial: dict[str, Any]) -> dict[str, Any]:
    model, memory = Model(trial["Model"]), None
    result: dict[str, Any] = {"Actions": [], "Memory": []}
    for observations, masks in zip(trial["Observations"], trial["Masks"]):
        outputs = model(observations, masks, memory)
        result["Actions"].append(actions(outputs, "deterministic_"))
        if (memory := outputs.get("recurrent_out")) is not None:
            result["Memory"].append(memory[:, 0].tolist())
    outputs = model(*(np.repeat(trial[key][0][:1], trial["Draws"], 0) for key in ("Observations", "Masks")))
    result["Samples"] = actions(outputs, "")
    result["Constants"] = {name: x.ravel().tolist() for name, x in outputs.items() if len(x) == 1}
    return result


def play(trials: dict[str, Any]) -> dict[str, Any]:
    return {name: play_trial(trial) for name, trial in trials.items()}


def cartpole(encoded: str) -> dict[str, float]:
    """Returns each action output's mean score over the seeds 0 to 99."""
    model, scores = Model(encoded), {}
    for output in ("discrete_actions", "deterministic_discrete_actions"):
        games = [gymnasium.make("CartPole-v1") for _ in range(100)]
        playing, total = [(game, game.reset(seed=seed)[0]) for seed, game in enumerate(games)], 0.0
        while playing:
            chosen = model([seen for _, seen in playing], np.ones((len(playing), 2)))[output]
            steps = [(game, *game.step(int(action[0]))) for (game, _), action in zip(playing, chosen)]
            total += sum(step[2] for step in steps)
            playing = [(game, seen) for game, seen, _, fell, timed_out, _ in steps if not (fell or timed_out)]
        scores[output] = total / len(games)
    return scores


def tensors(paths: list[str]) -> dict[str, Any]:
    """Returns each tensor's shape, and a sum that depends on the order of its values."""

    def describe(x: np.ndarray) -> dict[str, Any]:
        return {"Shape": x.shape, "Sum": float(x.ravel().astype(np.float64) @ (1 + np.arange(x.size) % 7))}

    return {path: {name: describe(x) for name, x in safetensors.numpy.load_file(path).items()} for path in paths}


if __name__ == "__main__":
    onnxruntime.set_seed(1)
    json.dump({"play": play, "cartpole": cartpole, "tensors": tensors}[sys.argv[1]](json.load(sys.stdin)), sys.stdout)
