"""Run by `go test -tags e2e ./bridge`, which builds the programs in GYMKHANA_TRAIN and GYMKHANA_EXAMPLES."""

import json
import os
import subprocess
import tempfile
import unittest
import warnings

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env

import gymkhana

TRAIN, EXAMPLES = os.environ["GYMKHANA_TRAIN"], os.environ["GYMKHANA_EXAMPLES"]


def train(program, *arguments):
    return json.loads(subprocess.check_output([program, "--json", *arguments]))


def every_scene():
    return [(scene["name"], program) for program in (TRAIN, EXAMPLES) for scene in train(program, "list")["scenes"]]


def play(env, policy, seed):
    observation, info = env.reset(seed=seed)
    total = 0
    while True:
        observation, reward, terminated, truncated, info = env.step(policy(observation, info.get("action_mask")))
        total += reward
        if terminated or truncated:
            return total, terminated, truncated, info


class Gymnasium(unittest.TestCase):
    def test_check_env_passes_on_every_scene_with_one_agent_a_team(self):
        checked = 0
        for name, program in every_scene():
            with self.subTest(name), warnings.catch_warnings():
                warnings.simplefilter("error", UserWarning)
                try:
                    env = gymkhana.make(name, program=program, render_mode="rgb_array")
                except gymkhana.Error as error:
                    self.assertIn("use parallel_env", str(error))
                    continue
                check_env(env)
                env.close()
                checked += 1
        self.assertGreater(checked, 10)

    def test_time_outs_and_falls_stay_apart(self):
        env = gymkhana.make("cartpole")
        self.assertEqual(play(env, gymkhana.load("cartpole/best"), 1)[:3], (500, False, True))
        self.assertEqual(play(env, lambda *_: 0, 1)[1:3], (True, False))
        self.assertRaises(gymnasium.error.ResetNeeded, env.step, 0)

    def test_each_copy_of_a_vector_plays_as_one_alone_does(self):
        for name, options in (("cartpole", {}), ("fourinarow", {"program": EXAMPLES, "team": 1}), ("flag", {})):
            with self.subTest(name):
                many, one = gymkhana.make_vec(name, 20, **options), gymkhana.make(name, **options)
                many.action_space.seed(1)
                np.testing.assert_equal(many.reset(seed=5)[0][17], one.reset(seed=22)[0])
                ended, episodes = False, 0
                while episodes < 3:
                    actions = many.action_space.sample()
                    got = [part[17] for part in many.step(actions)[:4]]
                    wanted = [one.reset()[0], 0, False, False] if ended else one.step(actions[17])[:4]
                    np.testing.assert_equal(got, list(wanted))
                    ended = got[2] or got[3]
                    episodes += ended

    def test_the_opponent_and_the_team_are_those_asked_for(self):
        best = gymkhana.load("fourinarow/best", program=EXAMPLES)
        for team in (0, 1):
            env = gymkhana.make("fourinarow", program=EXAMPLES, opponent="random", team=team)
            self.assertGreater(sum(play(env, best, seed)[3]["is_success"] for seed in range(20)), 16)
        env = gymkhana.make("fourinarow", program=EXAMPLES, opponent="best")
        env.action_space.seed(1)
        wins = [play(env, lambda _, mask: env.action_space.sample(mask), seed)[3]["is_success"] for seed in range(20)]
        self.assertLess(sum(wins), 4)

    def test_parameters_are_set_when_made_and_on_reset(self):
        near = gymkhana.make("flag-solo", flag_max_position=1).reset(seed=1)[0]
        env = gymkhana.make("flag-solo")
        self.assertFalse(np.array_equal(env.reset(seed=1)[0], near))
        np.testing.assert_equal(env.reset(seed=1, options={"parameters": {"flag_max_position": 1}})[0], near)
        self.assertRaisesRegex(ValueError, "no parameter", env.reset, options={"parameters": {"flag": 1}})

    def test_a_policy_takes_pictures_and_batches(self):
        env, policy = gymkhana.make_vec("pong-pixels", 3), gymkhana.load("pong-pixels/best", deterministic=True)
        observations, _ = env.reset(seed=1)
        for _ in range(30):
            actions = policy(observations)
            self.assertEqual(actions.tolist(), [policy(observation) for observation in observations])
            observations = env.step(actions)[0]
        self.assertTrue(env.observation_space.contains(observations))

    def test_mistakes_are_named_and_reset_recovers(self):
        self.assertRaisesRegex(gymkhana.Error, "cartpole", gymkhana.make, "cartpol")
        self.assertRaisesRegex(gymkhana.Error, "GYMKHANA_TRAIN", gymkhana.make, "cartpole", program="./absent")
        self.assertRaisesRegex(gymkhana.Error, "no seat", gymkhana.make, "cartpole", opponent="random")
        env = gymkhana.make("cartpole")
        first = env.reset(seed=1)[0]
        self.assertRaisesRegex(ValueError, "does not fit", env.step, [0, 1])
        self.assertRaisesRegex(gymkhana.Error, "from 0 to 1, not 2", env.step, 2)
        np.testing.assert_equal(env.reset(seed=1)[0], first)
        process = env.scene.connection.process
        env.close()
        self.assertIsNotNone(process.poll())


class ForeignModels(unittest.TestCase):
    def test_a_model_of_a_python_game_acts_within_that_games_bounds(self):
        with tempfile.TemporaryDirectory() as results:
            brief = ["--method=ppo", "--max-steps=64", "--set=run.evaluation.episodes=1", "--threads=1"]
            run = train(TRAIN, "gym:Pendulum-v1", *brief, "--results-dir", results)
            policy = gymkhana.load(run["model"])
        env = gymnasium.make("Pendulum-v1")
        observation, _ = env.reset(seed=1)
        self.assertEqual(policy.action_space, env.action_space)
        self.assertTrue(env.action_space.contains(policy(observation)))
        self.assertEqual(policy([observation] * 5).shape, (5, 1))


class Several(unittest.TestCase):
    def test_our_model_scores_in_parallel_env_as_in_train_eval(self):
        env, policy = gymkhana.parallel_env("kaz"), gymkhana.load("kaz/best")
        totals = [0] * 5
        for seed in range(5):
            observations, _ = env.reset(seed=seed)
            while env.agents:
                observations, rewards, *_ = env.step({agent: policy(observations[agent]) for agent in env.agents})
                totals[seed] += sum(rewards.values())
        self.assertAlmostEqual(np.median(totals), train(TRAIN, "eval", "kaz", "best")["mean_reward"], delta=2)

    def test_turns_alternate_and_the_winner_is_paid(self):
        env = gymkhana.aec_env("fourinarow", program=EXAMPLES)
        env.reset(seed=1)
        order, returns = [], {}
        for agent in env.agent_iter():
            _, reward, terminated, _, _ = env.last()
            returns[agent] = returns.get(agent, 0) + reward
            if not terminated:
                order.append(agent)
            env.step(None if terminated else int(agent == order[0]))
        self.assertEqual(order, (order[:2] * 4)[:7])
        self.assertEqual([returns[agent] for agent in order[:2]], [1, -1])


if os.environ.get("PETTINGZOO"):
    from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test

    class PettingZoo(unittest.TestCase):
        def test_its_own_tests_pass_on_every_scene(self):
            warnings.simplefilter("ignore")
            for name, program in every_scene():
                with self.subTest(name):
                    parallel_api_test(gymkhana.parallel_env(name, program=program), 1000)
                    api_test(gymkhana.aec_env(name, program=program), 300)
                    parallel_seed_test(lambda: gymkhana.parallel_env(name, program=program), 50)  # noqa: B023
