"""Runs a network in PyTorch, as docs/reference/kernels.md defines it: JSON in, JSON out."""

import json
import math
import sys
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

STRIDES = {"simple": [4, 2], "nature_cnn": [4, 2, 1], "match3": [1, 1], "board": [1]}


class Network:
    def __init__(self, spec: dict[str, Any], tensors: list[dict[str, Any]], params: Tensor) -> None:
        self.spec = spec
        self.activation = {"": F.silu, "swish": F.silu, "relu": F.relu, "tanh": torch.tanh}[spec["activation"]]
        self.p = {t["Name"]: params[t["Offset"] :][: math.prod(t["Shape"])].reshape(t["Shape"]) for t in tensors}

    def dense(self, name: str, x: Tensor) -> Tensor:
        return x @ self.p[name + ".weight"] + self.p[name + ".bias"]

    def hidden(self, name: str, x: Tensor) -> Tensor:
        y = self.dense(name, x)
        if self.spec.get("layer_norm"):
            return F.layer_norm(y, y.shape[1:], self.p[name + ".norm.weight"], self.p[name + ".norm.bias"])
        return y

    def convolve(self, name: str, x: Tensor, stride: int, padding: int) -> Tensor:
        return F.conv2d(x, self.p[name + ".weight"].permute(3, 2, 0, 1), self.p[name + ".bias"], stride, padding)

    def resnet(self, name: str, x: Tensor) -> Tensor:
        for stack in range(3):
            x = F.max_pool2d(self.convolve(f"{name}.conv.{stack}", x, 1, 1), 3, 2)
            for block in (2 * stack, 2 * stack + 1):
                middle = self.convolve(f"{name}.block.{block}.conv.0", F.silu(x), 1, 1)
                x = x + self.convolve(f"{name}.block.{block}.conv.1", F.silu(middle), 1, 1)
        return F.relu(self.hidden(name + ".dense", F.silu(x).permute(0, 2, 3, 1).flatten(1)))

    def image(self, name: str, encoder: str, x: Tensor) -> Tensor:
        if encoder == "resnet":
            return self.resnet(name, x)
        if encoder != "fully_connected":
            for i, stride in enumerate(STRIDES[encoder]):
                x = F.leaky_relu(self.convolve(f"{name}.conv.{i}", x, stride, 1 if encoder == "board" else 0))
            x = x.permute(0, 2, 3, 1)
        return F.leaky_relu(self.hidden(name + ".dense", x.flatten(1)))

    def entities(self, name: str, options: dict[str, Any], x: Tensor) -> Tensor:
        features, observer = [x], x[:, :1]
        for pair in options.get("rotate", []):
            hx, hy = (observer[..., c] for c in options["heading"])
            px, py = x[..., pair["x"]] * pair.get("aspect", 1), x[..., pair["y"]]
            turned = torch.stack([px * hx + py * hy, py * hx - px * hy], -1)
            features.append(turned)
            if pair.get("bearing"):
                features.append(turned / (turned.square().sum(-1, keepdim=True) + 1e-8).sqrt())
        if options.get("observer"):
            features.append(observer.expand_as(x))
        if "types" in options:
            kinds = torch.bucketize(torch.arange(x.shape[1]), torch.tensor(options["types"]), right=True) - 1
            features.append(F.one_hot(kinds).expand(len(x), -1, -1))
        embedded = torch.cat(features, -1)
        for i in range(2):
            embedded = self.activation(self.dense(f"{name}.embed.{i}", embedded))
        present = (x != 0).any(-1, keepdim=True).double()
        weights = (embedded @ self.p[name + ".score.weight"] + (present - 1) * 1e9).softmax(1) * present
        pooled = (weights.transpose(1, 2) @ embedded).flatten(1)
        return torch.cat([pooled, x[:, 0]], 1) if options.get("observer") else pooled

    def memory(self, x: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        weights = {
            "weight_ih_l0": self.p["memory.input.weight"].T,
            "weight_hh_l0": self.p["memory.recurrent.weight"].T,
            "bias_ih_l0": self.p["memory.input.bias"],
            "bias_hh_l0": torch.zeros_like(self.p["memory.input.bias"]),
        }
        lstm = torch.nn.LSTM(x.shape[1], self.spec["memory"] // 2)
        start = state.reshape(1, -1, self.spec["memory"]).chunk(2, -1)
        y, end = torch.func.functional_call(lstm, weights, (x.reshape(-1, start[0].shape[1], x.shape[1]), start))
        return y.flatten(0, 1), torch.cat(end, -1)

    def __call__(self, x: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        inputs, features = self.spec["inputs"], []
        sizes = [math.prod(i["shape"]) for i in inputs]
        for i, (spec, part) in enumerate(zip(inputs, x.reshape(-1, sum(sizes)).split(sizes, 1))):
            part = part.reshape(-1, *spec["shape"])
            if spec["kind"] == "image":
                part = self.image(f"input.{i}", spec.get("encoder", "simple"), part)
            elif spec["kind"] == "entities":
                part = self.entities(f"input.{i}", spec.get("attention", {}), part)
            features.append(part.flatten(1))
        y = torch.cat(features, 1)
        for i in range(self.spec["layers"]):
            y = self.activation(self.hidden(f"body.{i}", y))
        if self.spec.get("memory"):
            y, state = self.memory(y, state)
        return self.dense("head", y) if self.spec["outputs"] else y, state


def run(case: dict[str, Any]) -> dict[str, list[float]]:
    params = torch.tensor(case["Params"], requires_grad=True)
    y, state = Network(case["Spec"], case["Tensors"], params)(torch.tensor(case["X"]), torch.tensor(case["State"]))
    y.flatten().backward(torch.tensor(case["DOut"]))
    return {"Out": y.flatten().tolist(), "State": state.flatten().tolist(), "Grad": params.grad.tolist()}


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    json.dump({name: run(case) for name, case in json.load(sys.stdin).items()}, sys.stdout)
