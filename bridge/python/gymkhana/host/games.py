"""Makes environments, and steps Gymnasium's and both of PettingZoo's kinds alike."""

from __future__ import annotations

import importlib
import re
from copy import deepcopy
from typing import Any

import gymnasium

from .spaces import MASK, Codec, Refusal

# What an event says of an agent. The first three come with an observation.
DECIDES, TERMINATED, TRUNCATED, EARNED, OVER = range(5)


class Report:
    """What some copies have to say after a reset or a step."""

    def __init__(self, codecs: list[Codec]) -> None:
        # Five numbers for each event: copy, seat, the described agent that it is or is like, what, reward.
        self.events: list[float] = []
        self.observations: list[list[Any]] = [[] for _ in codecs]
        self.masks: list[list[Any]] = [[] for _ in codecs]


class Game:
    """An environment by name and arguments, with its agents and their spaces."""

    def __init__(self, name: str, arguments: dict[str, Any]) -> None:
        self.library, _, self.target = name.partition(":")
        self.arguments = arguments
        self.codecs: list[Codec] = []
        self.kinds: list[int] = []  # by agent: an index of codecs
        env = self.make()
        self.spares = [env]
        self.fps = getattr(env, "metadata", {}).get("render_fps") or 0
        self.copy: type[Single | Parallel | InTurn] = Single
        if self.library == "gym":
            self.agents = [re.sub(r"-v\d+$", "", re.split("[:/]", self.target)[-1])]
            self.add_agent(env.observation_space, env.action_space)
            return
        self.copy = InTurn if hasattr(env, "agent_iter") else Parallel
        if not hasattr(env, "possible_agents"):
            env.reset(seed=0)
        self.agents = list(getattr(env, "possible_agents", None) or env.agents)
        for agent in self.agents:
            self.add_agent(env.observation_space(agent), env.action_space(agent))

    def add_agent(self, *spaces: Any) -> None:
        known = [codec.spaces for codec in self.codecs]
        if spaces not in known:
            known.append(spaces)
            self.codecs.append(Codec(*spaces))
        self.kinds.append(known.index(spaces))

    def describe(self) -> dict[str, Any]:
        agents = [{"name": str(name), "kind": kind} for name, kind in zip(self.agents, self.kinds)]
        return {"agents": agents, "kinds": [codec.describe() for codec in self.codecs], "fps": float(self.fps)}

    def make(self) -> Any:
        env = self.make_gymnasium() if self.library == "gym" else self.make_pettingzoo()
        if isinstance(env, gymnasium.Env) != (self.library == "gym"):
            wanted = "a gymnasium.Env" if self.library == "gym" else "a PettingZoo environment; write gym: for it"
            raise Refusal(f"{self.target} gives a {type(env).__name__}, which is not {wanted}")
        return env

    def make_gymnasium(self) -> Any:
        module, _, name = self.target.rpartition(":")
        if module:
            maker = getattr(importlib.import_module(module), name, None)
            if callable(maker) and name not in gymnasium.registry:
                return maker(**self.arguments)
        # Its checker only warns, where Sensor refuses.
        return gymnasium.make(self.target, **{"disable_env_checker": True, **self.arguments})

    def make_pettingzoo(self) -> Any:
        if "/" in self.target and ":" not in self.target:  # an id in its registry
            pettingzoo = importlib.import_module("pettingzoo")
            kind = "parallel" if self.target in pettingzoo.parallel_registry else "aec"
            return pettingzoo.make(kind, self.target, **self.arguments)
        path, _, name = self.target.partition(":")
        module = importlib.import_module(path)
        names = [name] if name else ["parallel_env", "env", "raw_env"]
        for candidate in names:
            if callable(getattr(module, candidate, None)):
                return getattr(module, candidate)(**self.arguments)
        raise Refusal(f"the module {path} has no function {' or '.join(names)}")


class Single:
    """One copy of a Gymnasium environment."""

    def __init__(self, game: Game, env: Any, index: int) -> None:
        self.env = env
        self.index = index
        self.mask_in_observation = game.codecs[0].mask_in_observation
        try:
            self.action_masks = env.get_wrapper_attr("action_masks")  # as for sb3-contrib's MaskablePPO
        except AttributeError:
            self.action_masks = None

    def reset(self, seed: int, report: Report) -> None:
        result = self.env.reset(seed=seed)
        if not isinstance(result, tuple) or len(result) != 2 or not isinstance(result[1], dict):
            raise Refusal("reset must return (observation, info)")
        self.add(report, DECIDES, result[0], 0, result[1])

    def step(self, actions: dict[int, Any], report: Report) -> None:
        result = self.env.step(actions[0])
        try:
            observation, reward, terminated, truncated, info = result
        except (TypeError, ValueError):
            raise Refusal("step must return (observation, reward, terminated, truncated, info)") from None
        if terminated or truncated:
            self.add(report, TERMINATED if terminated else TRUNCATED, observation, reward, info)
            report.events += (self.index, 0, 0, OVER, 0)
        else:
            self.add(report, DECIDES, observation, reward, info)

    def add(self, report: Report, what: int, observation: Any, reward: Any, info: Any) -> None:
        report.events += (self.index, 0, 0, what, reward)
        report.observations[0].append(observation)
        if self.action_masks:
            report.masks[0].append(self.action_masks())
        else:
            report.masks[0].append(mask_of(observation if self.mask_in_observation else info))


def mask_of(holder: Any) -> Any:
    return holder.get(MASK) if isinstance(holder, dict) else None


def stem(agent: Any) -> str:
    return re.sub(r"[\W_]*\d+$", "", str(agent))


class Several:
    """One copy of a PettingZoo environment, and the seats of its agents."""

    def __init__(self, game: Game, env: Any, index: int) -> None:
        self.game = game
        self.env = env
        self.index = index
        self.clear_seats()

    def clear_seats(self) -> None:
        self.agents = list(self.game.agents)
        self.seats = {agent: (seat, seat) for seat, agent in enumerate(self.agents)}

    def seat(self, agent: Any) -> tuple[int, int]:
        """Returns an agent's seat, and the described agent that it is or is like."""
        if agent not in self.seats:
            stems = [stem(known) for known in self.game.agents]
            if stem(agent) not in stems:
                raise Refusal(f"the agent {agent!r} is like none that the game began with; add it to possible_agents")
            self.seats[agent] = (len(self.agents), stems.index(stem(agent)))
            self.agents.append(agent)
        return self.seats[agent]

    def add(self, report: Report, agent: Any, what: int, observation: Any, reward: Any, info: Any) -> None:
        seat, like = self.seat(agent)
        report.events += (self.index, seat, like, what, reward)
        if what != EARNED:
            kind = self.game.kinds[like]
            report.observations[kind].append(observation)
            report.masks[kind].append(mask_of(observation if self.game.codecs[kind].mask_in_observation else info))

    def end(self, report: Report) -> None:
        report.events += (self.index, 0, 0, OVER, 0)


class Parallel(Several):
    """All agents act at once."""

    def reset(self, seed: int, report: Report) -> None:
        result = self.env.reset(seed=seed)
        if not isinstance(result, tuple) or len(result) != 2:
            raise Refusal("reset must return (observations, infos)")
        self.clear_seats()
        self.playing: dict[Any, Any] = {}  # the last observation of each agent in play
        self.report(report, result[0], {}, {}, {}, result[1])

    def step(self, actions: dict[int, Any], report: Report) -> None:
        result = self.env.step({self.agents[seat]: action for seat, action in actions.items()})
        if not isinstance(result, tuple) or len(result) != 5:
            raise Refusal("step must return (observations, rewards, terminations, truncations, infos)")
        self.report(report, *result)

    def report(self, report: Report, seen: Any, rewards: Any, terminations: Any, truncations: Any, infos: Any) -> None:
        before, self.playing = self.playing, {}
        present = dict.fromkeys(self.env.agents)
        for agent in {**before, **present, **rewards}:
            terminated, truncated = terminations.get(agent), truncations.get(agent)
            if agent in present and not terminated and not truncated:
                if agent not in seen:
                    raise Refusal(f"the agent {agent!r} is in play, but was given no observation")
                what = DECIDES
                self.playing[agent] = seen[agent]
            elif agent in before:
                what = TRUNCATED if truncated and not terminated else TERMINATED
            else:
                what = EARNED
            self.add(report, agent, what, seen.get(agent, before.get(agent)), rewards.get(agent, 0), infos.get(agent))
        if not self.playing:
            self.end(report)


class InTurn(Several):
    """One agent acts at a time."""

    def reset(self, seed: int, report: Report) -> None:
        self.env.reset(seed=seed)
        self.clear_seats()
        self.report(report)

    def step(self, actions: dict[int, Any], report: Report) -> None:
        self.env.step(*actions.values())
        self.report(report)

    def report(self, report: Report) -> None:
        ended = set()
        while self.env.agents:
            agent = self.env.agent_selection
            observation, reward, terminated, truncated, info = self.env.last()
            if not terminated and not truncated:
                self.add(report, agent, DECIDES, observation, reward, info)
                return
            if agent in ended:
                raise Refusal(f"the agent {agent!r} has ended, but step(None) did not remove it from agents")
            ended.add(agent)
            # The next step may write over an array that the environment keeps.
            self.add(report, agent, TERMINATED if terminated else TRUNCATED, deepcopy(observation), reward, info)
            self.env.step(None)
        self.end(report)
