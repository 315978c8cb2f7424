"""PettingZoo's environments, in which several agents are yours."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from .layout import Layout
from .scene import DECIDES, IDLE, TERMINATED, TRUNCATED, Scene, Table


class NoBase:
    """Stands in for PettingZoo's classes where it is not installed. Only its wrappers ask for them."""


try:
    from pettingzoo import AECEnv as AECBase
    from pettingzoo import ParallelEnv as ParallelBase
except ModuleNotFoundError:
    AECBase = ParallelBase = NoBase


class Agents:
    """One copy of a scene, and the latest news of each agent in it.

    An agent is named BEHAVIOR_N. One that the scene adds in play joins possible_agents then.
    Its info holds "decides", which says whether its next action counts, and "action_mask".
    """

    def __init__(self, scene: str, **options: Any) -> None:
        self.scene = Scene(scene, 1, False, **options)
        self.metadata = self.scene.metadata
        self.render_mode = self.scene.render_mode
        self.possible_agents: list[str] = []
        self.agents: list[str] = []
        self.observation_spaces: dict[str, Any] = {}
        self.action_spaces: dict[str, Any] = {}
        self.names: dict[tuple[int, int], str] = {}  # by slot and behaviour
        self.places: dict[str, tuple[int, Layout]] = {}
        self.founders = [self.name(slot, seat["Behavior"]) for slot, seat in enumerate(self.scene.description["seats"])]

    def name(self, slot: int, behavior: int) -> str:
        if (slot, behavior) not in self.names:
            number = sum(other == behavior for _, other in self.names)
            name = f"{self.scene.description['behaviors'][behavior]['Name'].lower()}_{number}"
            layout = self.scene.layouts[behavior]
            self.names[slot, behavior] = name
            self.places[name] = (slot, layout)
            self.possible_agents.append(name)
            self.observation_spaces[name] = layout.observation_space()
            self.action_spaces[name] = layout.action_space()
        return self.names[slot, behavior]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def begin(self, seed: int | None, options: Mapping[str, Any] | None) -> dict[str, int]:
        return self.take(self.scene.reset([seed], options), self.founders)

    def take(self, table: Table, playing: list[str]) -> dict[str, int]:
        """Returns the state of each agent that was playing, or has joined."""
        self.table = table
        self.actions = self.scene.blank_actions(table)
        # An agent that never decided has no ending of its own.
        states = dict.fromkeys(playing, table.endings[0])
        for slot, state in enumerate(table.states):
            if state != IDLE:
                states[self.name(slot, table.behaviors[slot])] = state
        return states

    def observe(self, agent: str) -> Any:
        slot, layout = self.places[agent]
        return layout.observation(self.table.observations[slot])

    def info(self, agent: str, state: int) -> dict[str, Any]:
        slot, layout = self.places[agent]
        if not layout.branches:
            return {"decides": state == DECIDES}
        return {"decides": state == DECIDES, "action_mask": layout.mask(self.table.allowed[slot])}

    def reward(self, agent: str) -> float:
        return float(self.table.rewards.item(self.places[agent][0]))

    def act(self, agent: str, action: Any) -> None:
        slot, layout = self.places[agent]
        if type(action) is int and layout.width == 1 and layout.branches:  # the usual case, at a tenth of the cost
            self.actions[slot, 0] = action
        else:
            layout.write(action, self.actions[slot])

    def render(self) -> Any:
        return self.scene.render(0)

    def close(self) -> None:
        self.scene.close()


class ParallelEnv(Agents, ParallelBase):  # type: ignore[misc]
    """All agents act at once. One that is not due to decide keeps its last observation, and its action is ignored."""

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> tuple[Any, Any]:
        self.states = self.begin(seed, options)
        self.agents = list(self.states)
        infos = {agent: self.info(agent, state) for agent, state in self.states.items()}
        return {agent: self.observe(agent) for agent in self.agents}, infos

    def step(self, actions: Mapping[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        if not self.agents:
            raise RuntimeError("call reset before the first step, and after an episode has ended")
        for agent, state in self.states.items():
            if state == DECIDES:
                self.act(agent, actions[agent])
        self.states = self.take(self.scene.step(self.actions), self.agents)
        self.agents = []
        observations, rewards, terminations, truncations, infos = {}, {}, {}, {}, {}
        seen, earned = self.table.observations, self.table.rewards.tolist()
        for agent, state in self.states.items():
            if state <= DECIDES:
                self.agents.append(agent)
            slot, layout = self.places[agent]
            observations[agent] = layout.observation(seen[slot])
            rewards[agent] = earned[slot]
            terminations[agent] = state == TERMINATED
            truncations[agent] = state == TRUNCATED
            infos[agent] = self.info(agent, state)
        return observations, rewards, terminations, truncations, infos


class AECEnv(Agents, AECBase):  # type: ignore[misc]
    """Agents act in turn. Those that the scene asks at the same moment act one after the other, unseen by each other."""

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        self.agents = []
        self._cumulative_rewards: dict[str, float] = {}
        self.hear(self.begin(seed, options), rewarded=False)

    def hear(self, states: dict[str, int], rewarded: bool = True) -> None:
        self.agents = list(states)
        self.rewards = {agent: self.reward(agent) if rewarded else 0.0 for agent in states}
        self.terminations = {agent: state == TERMINATED for agent, state in states.items()}
        self.truncations = {agent: state == TRUNCATED for agent, state in states.items()}
        self.infos = {agent: self.info(agent, state) for agent, state in states.items()}
        for agent, reward in self.rewards.items():
            self._cumulative_rewards[agent] = self._cumulative_rewards.get(agent, 0.0) + reward
        # Those that have ended take their leave first.
        self.due = [agent for agent in states if states[agent] > DECIDES]
        self.due += [agent for agent in states if states[agent] == DECIDES]
        self.agent_selection = self.due[0]

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        for _ in range(max_iter):
            if not self.agents:
                return
            yield self.agent_selection

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        agent = self.agent_selection
        observation = self.observe(agent) if observe else None
        ends = self.terminations[agent], self.truncations[agent]
        return observation, self._cumulative_rewards[agent], *ends, self.infos[agent]

    def step(self, action: Any) -> None:
        if not self.agents:
            raise RuntimeError("call reset before the first step, and after an episode has ended")
        agent = self.agent_selection
        if not self.terminations[agent] and not self.truncations[agent]:
            self.act(agent, action)
            self._cumulative_rewards[agent] = 0.0
        elif action is not None:
            raise ValueError(f"{agent} has ended, so its only action is None")
        else:
            self.agents.remove(agent)
            for news in (self.rewards, self._cumulative_rewards, self.terminations, self.truncations, self.infos):
                del news[agent]
        self.due.pop(0)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if self.due:
            self.agent_selection = self.due[0]
        elif self.agents:
            self.hear(self.take(self.scene.step(self.actions), self.agents))
