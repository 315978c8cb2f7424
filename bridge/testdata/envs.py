"""Small environments with known answers. Those for PettingZoo follow its API without importing it."""

import ctypes
import os
import random
import sys
import time

import gymnasium
import numpy as np
from gymnasium import spaces

ACTIONS = spaces.Dict(
    box=spaces.Box(np.float32([-2, 10, 0, -np.inf]), np.float32([4, 20, np.inf, np.inf])),
    pick=spaces.Discrete(3, start=-1),
    rest=spaces.Tuple([spaces.MultiDiscrete([2, 3], start=[5, 0]), spaces.MultiBinary(2), spaces.Box(1, 3, (), int)]),
)


class Mirror(gymnasium.Env):
    """Shows its last action among every kind of observation, and ends on the second step."""

    action_space = ACTIONS
    observation_space = spaces.Dict(
        action=spaces.Box(-np.inf, np.inf, (10,), np.float64),
        cell=spaces.Discrete(3, start=7),
        more=spaces.Tuple([spaces.MultiDiscrete([2, 3]), spaces.MultiBinary(2)]),
        picture=spaces.Box(0, 255, (20, 24, 3), np.uint8),
    )

    def __init__(self, ending="terminated"):
        self.ending = ending

    def observe(self, action):
        picture = np.zeros((20, 24, 3), np.uint8)
        picture[1, 2, 2] = 255
        return {"action": np.array(action), "cell": 7 + self.steps, "more": ([1, 2], [0, 1]), "picture": picture}

    def reset(self, seed=None, options=None):
        self.steps = 0
        mask = {"box": None, "pick": [1, 0, 1], "rest": (([1, 1], [0, 0, 1]), [2, 1], None)}
        return self.observe([0] * 10), {"action_mask": mask}

    def step(self, action):
        assert ACTIONS.contains(action), action
        self.steps += 1
        flat = [*action["box"], action["pick"], *action["rest"][0], *action["rest"][1], action["rest"][2]]
        over = self.steps == 2
        return self.observe(flat), self.steps, over and self.ending == "terminated", over, {}


class Guess(gymnasium.Env):
    """Pays for naming the number shown, ten times. After some steps of a copy it misbehaves, if told how."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012
    observation_space = spaces.Discrete(3)
    action_space = spaces.Discrete(3)

    def __init__(self, pay=1, fault=None, after=0, seeded=True, note=None, render_mode=None):
        self.pay, self.fault, self.left, self.seeded, self.render_mode = pay, fault, after, seeded, render_mode
        if note:
            with open(note, "a") as file:
                print(os.getpid(), file=file)

    def draw(self):
        self.shown = int(self.np_random.integers(3)) if self.seeded else random.randrange(3)
        return self.shown

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return self.draw(), {}

    def step(self, action):
        reward = self.pay * (action == self.shown)
        self.steps += 1
        self.left -= 1
        result = self.draw(), reward, False, self.steps == 10, {}
        return getattr(self, self.fault)(result) if self.fault and self.left < 0 else result

    def render(self):
        return np.full((8, 12, 3), 100 * self.shown, np.uint8)

    def prints(self, result):
        self.fault = None
        os.write(1, b"\0noise from C\n")
        print("noise from Python")
        assert sys.stdin.read() == ""
        return result

    def raises(self, _):
        raise KeyError("no such door")

    def exits(self, _):
        os._exit(3)

    def crashes(self, _):
        ctypes.string_at(0)

    def hangs(self, _):
        time.sleep(1000)

    def nan_reward(self, result):
        return result[0], np.nan, *result[2:]

    def wrong_shape(self, result):
        return [1, 2], *result[1:]

    def outside(self, result):
        return 3, *result[1:]

    def old_api(self, result):
        return result[:4]


gymnasium.register("Guess-v0", Guess)


def nan_observation():
    space = spaces.Box(0, 1, (2,))
    return gymnasium.wrappers.TransformObservation(Guess(), lambda _: np.array([0, np.nan]), space)


def with_text():
    return gymnasium.wrappers.TransformObservation(Guess(), lambda x: x, spaces.Dict(mission=spaces.Text(5)))


class Relay:
    """In parallel: runner_0 ends on step 1, when the unlisted runner_1 joins; the rest time out on step 3."""

    possible_agents = ("runner_0", "coach_0")

    def observation_space(self, agent):
        return spaces.Box(0, 9, (1 if "runner" in agent else 2,))

    def action_space(self, agent):
        return spaces.Discrete(2)

    def observe(self, agents):
        return {agent: np.full(self.observation_space(agent).shape, self.steps) for agent in agents}

    def reset(self, seed=None, options=None):
        self.steps, self.agents = 0, list(self.possible_agents)
        return self.observe(self.agents), {}

    def step(self, actions):
        assert sorted(actions) == sorted(self.agents), actions
        self.steps += 1
        self.agents = ["coach_0", "runner_1"] if self.steps < 3 else []
        seen = self.observe({*actions, *self.agents})
        return seen, dict.fromkeys(actions, 1), {"runner_0": True}, dict.fromkeys(seen, self.steps == 3), {}

    def close(self):
        pass


class Nim:
    """In turn: take one or two of seven stones, and whoever takes the last wins. The first player always can."""

    possible_agents = ("player_0", "player_1")
    agent_iter = None

    def observation_space(self, agent):
        return spaces.Dict(observation=spaces.Discrete(8), action_mask=spaces.MultiBinary(2))

    def action_space(self, agent):
        return spaces.Discrete(2, start=1)

    def reset(self, seed=None, options=None):
        self.stones, self.agents, self.winner = 7, list(self.possible_agents), None
        self.agent_selection = self.agents[0]

    def last(self):
        observation = {"observation": self.stones, "action_mask": np.array([self.stones > 0, self.stones > 1])}
        reward = 0 if self.stones else 1 if self.agent_selection == self.winner else -1
        return observation, reward, self.stones == 0, False, {}

    def step(self, action):
        if action is None:
            self.agents.remove(self.agent_selection)
        else:
            assert action <= self.stones
            self.stones -= action
            self.winner = self.agent_selection
        self.agent_selection = self.possible_agents[self.agent_selection == "player_0"]

    def close(self):
        pass
